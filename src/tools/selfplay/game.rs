//! One self-play game, and the body of its record.

use nom::multi::length_count;
use nom::number::complete::{le_i16, le_u16, le_u32, le_u64, u8 as byte};
use nom::{IResult, Parser};

use crate::game::{CELL_COUNT, Cell, Color, Game, Outcome, Rule, Rules};
use crate::search::Score;

/// A win in N plies is stored as this less N, and a loss as the negative.
const WIN: i32 = 30_000;
/// In the order of their numbers in a file.
pub const RULES: [Rule; 5] =
    [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroExact];
const OUTCOMES: [Outcome; 3] =
    [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];

/// The inputs that determine a game, and so identify it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub rules: Rules,
    pub nodes: u32,
    pub seed: u64,
    pub number: u64,
}

/// The search's result in a position, and the move played there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveRecord {
    pub best: Cell,
    pub played: Cell,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub origin: Origin,
    pub opening: Vec<Cell>,
    pub records: Vec<MoveRecord>,
    pub outcome: Outcome,
}

impl PlayedGame {
    /// The game in the body of a record, if its moves are legal.
    pub fn decode(body: &[u8]) -> Option<Self> {
        decode(body).ok().map(|(_, game)| game).filter(is_legal)
    }

    /// The body of its record.
    pub fn encode(&self) -> Vec<u8> {
        let Origin { rules, nodes, seed, number } = self.origin;
        let rule =
            RULES.iter().position(|&rule| rule == rules.rule()).expect("every rule is listed");
        let outcome = OUTCOMES
            .iter()
            .position(|&outcome| outcome == self.outcome)
            .expect("every outcome is listed");
        let mut words = vec![self.opening.len() as u16];
        words.extend(self.opening.iter().map(|cell| cell.index() as u16));
        words.push(self.records.len() as u16);
        for MoveRecord { best, played, score } in &self.records {
            words.extend([best.index() as u16, played.index() as u16, packed(*score) as u16]);
        }
        let mut body = [rules.rows(), rules.cols(), rules.k(), rule, outcome]
            .map(|small| small as u8)
            .to_vec();
        body.extend(
            [&nodes.to_le_bytes()[..], &seed.to_le_bytes(), &number.to_le_bytes()].concat(),
        );
        body.extend(words.into_iter().flat_map(u16::to_le_bytes));
        body
    }
}

/// The score as one number.
pub fn packed(score: Score) -> i16 {
    (match score {
        Score::Cp(centipawns) => centipawns,
        Score::Win(plies) => WIN - plies as i32,
        Score::Loss(plies) => plies as i32 - WIN,
    }) as i16
}

fn decode(body: &[u8]) -> IResult<&[u8], PlayedGame> {
    let small = || byte.map(usize::from);
    let cell = || {
        le_u16.map_opt(|index| {
            (usize::from(index) < CELL_COUNT).then(|| Cell::from_index(index.into()))
        })
    };
    let score = le_i16.map(|stored| match i32::from(stored) {
        stored if stored > WIN / 2 => Score::Win(WIN.abs_diff(stored)),
        stored if stored < -WIN / 2 => Score::Loss(WIN.abs_diff(-stored)),
        centipawns => Score::Cp(centipawns),
    });
    let rules = (small(), small(), small(), small())
        .map_opt(|(rows, cols, k, rule)| Rules::new(rows, cols, k, *RULES.get(rule)?).ok());
    let outcome = small().map_opt(|index| OUTCOMES.get(index).copied());
    let record =
        (cell(), cell(), score).map(|(best, played, score)| MoveRecord { best, played, score });
    let fields = (
        rules,
        outcome,
        le_u32,
        le_u64,
        le_u64,
        length_count(le_u16, cell()),
        length_count(le_u16, record),
    );
    let game = |(rules, outcome, nodes, seed, number, opening, records)| PlayedGame {
        origin: Origin { rules, nodes, seed, number },
        opening,
        records,
        outcome,
    };
    fields.map(game).parse(body)
}

fn is_legal(played: &PlayedGame) -> bool {
    let mut game = Game::new(played.origin.rules);
    let mut moves =
        played.opening.iter().copied().chain(played.records.iter().map(|record| record.played));
    moves.all(|cell| game.play(cell).is_ok())
}
