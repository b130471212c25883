//! The opening book of a match.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use nom::multi::many1;

use crate::engine::{Engine, Rng, Seed};
use crate::game::{Cell, Game, MoveError, Rules, notation};
use crate::platform::files;
use crate::text::lines::MAX_LINE;
use crate::text::{self, words};
use crate::tools::openings::{self, Balance};

/// Cheaper than the default of `inarow openings`, since it runs before every game.
const BALANCE: Balance = Balance { nodes: 20_000, margin: 100 };

/// The most openings in a file.
const MAX_OPENINGS: usize = 1_000_000;

pub enum Book {
    /// The openings are used in order, and repeat if there are too few.
    Listed {
        rules: Rules,
        openings: Vec<Vec<Cell>>,
    },
    Generated {
        rules: Rules,
        seed: u64,
    },
    /// The engines play the opening under an opening rule. Each pair of games has its own seed.
    Played {
        start: Box<Game>,
        seed: u64,
    },
}

impl Book {
    /// Reads one opening a line: a move string, Gomocup's offsets, or `-` for the empty board.
    pub fn read(path: &Path, rules: Rules) -> Result<Self> {
        let name = path.display();
        let bytes =
            File::open(path).and_then(files::read_to_end).with_context(|| name.to_string())?;
        let bytes = text::without_bom(&bytes);
        let lines = text::split_lines(&bytes).map(String::from_utf8_lossy).zip(1u64..);
        let lines = lines.filter(|(line, _)| !words::is_blank(words::without_comment(line)));
        ensure!(
            lines.clone().nth(MAX_OPENINGS).is_none(),
            "{name} holds more than {MAX_OPENINGS} openings"
        );
        let parse = |(line, number): (Cow<str>, u64)| {
            opening(&line, rules).with_context(|| format!("{name}, line {number}"))
        };
        let openings: Vec<_> = lines.map(parse).collect::<Result<_>>()?;
        ensure!(!openings.is_empty(), "{name} holds no opening");
        Ok(Self::Listed { rules, openings })
    }

    pub fn opening(&self, pair: u64) -> Result<Game> {
        match self {
            Self::Listed { rules, openings } => {
                let mut game = Game::new(*rules);
                let moves = &openings[(pair % openings.len() as u64) as usize];
                moves.iter().try_for_each(|&cell| game.play(cell))?;
                Ok(game)
            }
            Self::Played { start, .. } => Ok(Game::clone(start)),
            &Self::Generated { rules, seed } => {
                let mut engine = Engine::new();
                engine.set_hash(1)?;
                openings::generate(&mut engine, rules, BALANCE, &mut Rng::for_job(seed, pair))
            }
        }
    }

    /// The seed for the engines, if they play the opening themselves.
    pub fn seed(&self, pair: u64) -> Option<Seed> {
        let Self::Played { seed, .. } = self else { return None };
        Some(Rng::for_job(*seed, pair).seed())
    }

    /// Identifies the openings by content, independently of the file's path.
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Listed { openings, .. } => {
                let text: Vec<String> =
                    openings.iter().map(|moves| notation::move_string(moves)).collect();
                format!(
                    "{} listed, crc32 {:08x}",
                    openings.len(),
                    crc32fast::hash(text.join("\n").as_bytes())
                )
            }
            Self::Generated { seed, .. } => format!("generated, seed {seed}"),
            Self::Played { seed, .. } => format!("played, seed {seed}"),
        }
    }
}

fn opening(line: &str, rules: Rules) -> Result<Vec<Cell>> {
    ensure!(line.len() <= MAX_LINE, "the line is too long");
    let line = words::without_comment(line);
    let offsets = words::whole(many1((words::integer, words::integer)), line);
    let game = match (offsets, words::run_together(line).as_deref()) {
        (Some(offsets), _) => from_offsets(&offsets, rules)?,
        (None, Some("-")) => Game::new(rules),
        (None, Some(moves)) if notation::parse_move_string(moves).is_some() => {
            notation::parse_game(rules, moves)?
        }
        _ => bail!("expected cell names such as h8i9j10, or pairs of offsets such as 0,0, 1,-1"),
    };
    ensure!(game.outcome().is_none(), "the opening ends the game");
    Ok(game.moves().to_vec())
}

/// Gomocup's notation: each move is a column offset and a row offset from the centre.
fn from_offsets(offsets: &[(i128, i128)], rules: Rules) -> Result<Game> {
    let (mut game, centre) = (Game::new(rules), rules.centre());
    let line = |middle: usize, offset: i128| offset.saturating_add(middle as i128).try_into().ok();
    for (&(right, down), number) in offsets.iter().zip(1..) {
        let point = line(centre.row(), down).zip(line(centre.col(), right));
        let cell = point.and_then(|(row, col)| rules.cell(row, col)).ok_or(MoveError::OffBoard);
        cell.and_then(|cell| game.play(cell))
            .map_err(|cause| notation::MoveStringError::Unplayable { number, cause })?;
    }
    Ok(game)
}
