//! Where the games of a match start.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::engine::{Dice, Engine};
use crate::game::{Game, Rules, notation};
use crate::protocol::{Line, read_lines, words};
use crate::tools::openings::{self, Balance};

/// Quicker than that of `inarow openings`, since it runs before every game.
const BALANCE: Balance = Balance { nodes: 20_000, margin: 100 };

pub enum Book {
    /// Used in order, and then again from the first.
    Listed(Vec<Game>),
    Generated {
        rules: Rules,
        seed: u64,
    },
}

impl Book {
    /// Reads one move string a line, in which `-` is the empty board.
    pub fn read(path: &Path, rules: Rules) -> Result<Self> {
        let (mut games, mut parsed) = (Vec::new(), Ok(()));
        let mut add = |line: Line| -> Result<()> {
            let text = line.text.map_err(|_| anyhow!("the line is too long"));
            let opening = text.and_then(|text| opening(&text, rules));
            games.extend(
                opening.with_context(|| format!("{}, line {}", path.display(), line.number))?,
            );
            Ok(())
        };
        let add_all = |batch: Vec<Line>| {
            parsed = batch.into_iter().try_for_each(&mut add);
            parsed.is_ok()
        };
        File::open(path)
            .and_then(|file| read_lines(file, add_all))
            .with_context(|| path.display().to_string())?;
        parsed?;
        ensure!(!games.is_empty(), "{} holds no opening", path.display());
        Ok(Self::Listed(games))
    }

    pub fn opening(&self, pair: u64) -> Result<Game> {
        match self {
            Self::Listed(games) => Ok(games[(pair % games.len() as u64) as usize].clone()),
            &Self::Generated { rules, seed } => {
                let mut engine = Engine::new();
                engine.set_hash(1)?;
                openings::generate(&mut engine, rules, BALANCE, &mut Dice::for_job(seed, pair))
            }
        }
    }

    /// The same for the same openings, wherever their file lies.
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Listed(games) => {
                let text: Vec<String> =
                    games.iter().map(|game| notation::move_string(game.moves())).collect();
                format!(
                    "{} listed, crc32 {:08x}",
                    games.len(),
                    crc32fast::hash(text.join("\n").as_bytes())
                )
            }
            Self::Generated { seed, .. } => format!("generated, seed {seed}"),
        }
    }
}

fn opening(line: &str, rules: Rules) -> Result<Option<Game>> {
    let names = words::run_together(words::without_comment(line));
    let game = match names.ok_or(notation::MoveStringError::Syntax)?.as_str() {
        "" => return Ok(None),
        "-" => Game::new(rules),
        moves => notation::parse_game(rules, moves)?,
    };
    ensure!(game.outcome().is_none(), "the opening ends the game");
    Ok(Some(game))
}
