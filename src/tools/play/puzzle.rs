//! Puzzles: forced wins found in the engine's own games, checked by the solver, and played against
//! a person.

use anyhow::Result;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};

use super::console::{Input, Left};
use super::{App, game, view};
use crate::engine::{Engine, Rng};
use crate::game::{Cell, Game, Outcome, Rule, Rules};
use crate::record::Record;
use crate::search::Limits;
use crate::solve::{SolveScope, SolveTask, Unsolved};
use crate::text::words::{integer, keyword, whole};
use crate::tools::openings::{self, Balance};

/// The nodes per move in the games that are searched for a puzzle.
const GAME_NODES: u64 = 1_500;
const OPENINGS: Balance = Balance { nodes: 1_000, margin: 300 };
/// A position that needs more solver nodes than this is skipped.
const SOLVER_NODES: u64 = 20_000;
/// Limits a failed search for a puzzle to a few seconds, on any board.
const MAX_MOVES_PLAYED: usize = 5_000;

/// A win by fours (VCF) or threats (VCT) in `moves` moves of the winner, including the winning
/// stone.
#[derive(Clone, Copy)]
pub struct Goal {
    scope: SolveScope,
    moves: u32,
}

impl Goal {
    fn plies(self) -> u32 {
        2 * self.moves - 1
    }

    /// The moves that achieve the goal in the engine's position.
    fn solutions(self, engine: &mut Engine) -> Result<Vec<Cell>> {
        let task = SolveTask { scope: self.scope, every_move: true, ..SolveTask::default() };
        let moves =
            engine.solve(task, &Limits { depth: Some(self.plies()), ..Limits::default() })?.moves;
        let win = Ok(Outcome::Win(engine.game()?.position().turn()));
        Ok(moves.into_iter().filter(|&(_, value)| value == win).map(|(cell, _)| cell).collect())
    }

    /// A shortest winning line, with both sides' moves, up to the winning stone.
    fn line(self, engine: &mut Engine) -> Result<Vec<Cell>> {
        let task = SolveTask { scope: self.scope, shortest: true, ..SolveTask::default() };
        Ok(engine.solve(task, &Limits { depth: Some(self.plies()), ..Limits::default() })?.pv)
    }

    /// Whether the engine's position has a win of exactly this length. A puzzle about threats must
    /// also have no win by fours.
    fn fits(self, engine: &mut Engine) -> Result<bool> {
        let mut solve = |scope, depth: Option<u32>| {
            let task = SolveTask { scope, shortest: depth.is_some(), ..SolveTask::default() };
            engine.solve(task, &Limits { depth, nodes: Some(SOLVER_NODES), ..Limits::default() })
        };
        Ok((self.scope == SolveScope::Fours
            || solve(SolveScope::Fours, None)?.value == Err(Unsolved::Exhausted))
            && solve(self.scope, Some(self.plies()))?.pv.len() == self.plies() as usize)
    }

    /// Plays games until the winner of one has such a win, and leaves `engine` at that position.
    fn find(self, engine: &mut Engine, rules: Rules, rng: &mut Rng) -> Result<bool> {
        let mut played = 0;
        while played < MAX_MOVES_PLAYED {
            let game = play_out(engine, rules, rng)?;
            played += game.moves().len();
            let Some(Outcome::Win(winner)) = game.outcome() else { continue };
            for _ in 0..game.moves().len().min(6 * self.moves as usize) {
                engine.undo(1)?;
                if engine.game()?.position().turn() == winner && self.fits(engine)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn play_out(engine: &mut Engine, rules: Rules, rng: &mut Rng) -> Result<Game> {
    let opening = openings::generate(engine, rules, OPENINGS, rng)?;
    engine.set_game(opening);
    while engine.game()?.outcome().is_none() {
        let action = engine.decide(&Limits::default().nodes(GAME_NODES), &mut ())?;
        engine.act(&[action])?;
    }
    Ok(engine.game()?.clone())
}

pub const QUESTION: &str = "Win by fours or threats, and in how many moves (Enter for fours 4)";
const HELP: &str = "Type your move; or hint, resign to see the answer, save FILE, quit.";
const MAX_MOVES: u32 = 8;
const DEFENCE_NODES: u64 = 100_000;

/// Parses a goal such as `threats 5`.
pub fn parse_goal(text: &str) -> Result<Goal, String> {
    let scope = alt((
        value(SolveScope::Fours, keyword("fours")),
        value(SolveScope::Threats, keyword("threats")),
    ));
    let (scope, moves) = whole(
        (opt(scope), opt(integer))
            .map(|(scope, moves)| (scope.unwrap_or(SolveScope::Fours), moves.unwrap_or(4))),
        text,
    )
    .ok_or("Type fours or threats, and a number, as in: threats 5")?;
    // A win in two moves starts with a four.
    let least = if scope == SolveScope::Fours { 2 } else { 3 };
    let moves = u32::try_from(moves).ok().filter(|moves| (least..=MAX_MOVES).contains(moves));
    Ok(Goal {
        scope,
        moves: moves.ok_or(format!("Such a puzzle has {least} to {MAX_MOVES} moves."))?,
    })
}

impl App<'_> {
    pub(super) fn set_puzzle(&mut self, goal: Goal) -> Result<()> {
        // Games of three in a row are too short for puzzles.
        let rules = if self.rules.k() < 4 { Rules::gomoku(Rule::Freestyle) } else { self.rules };
        let style = self.style.on(rules);
        self.console.say("Looking for a puzzle...")?;
        let mut setter = Engine::new();
        setter.set_hash(2)?;
        let rng = self.puzzle_rng.get_or_insert_with(|| Rng::new(self.engine.seed()));
        if !goal.find(&mut setter, rules, rng)? {
            return self.console.say(format_args!("I found no such puzzle in {rules}."));
        }
        let turn = setter.game()?.position().turn();
        let (symbol, kind) = (
            self.style.stones.symbols()[turn],
            if goal.scope == SolveScope::Fours { "fours" } else { "threats" },
        );
        self.console.say(format_args!(
            "\n{rules}: {turn} ({symbol}) wins by {kind} in {} moves.\n{HELP}",
            goal.moves
        ))?;
        for moves in (1..=goal.moves).rev() {
            if !self.puzzle_turn(&mut setter, Goal { moves, ..goal })? {
                return Ok(());
            }
            if setter.game()?.outcome().is_some() {
                break;
            }
            let reply = setter.decide(&Limits::default().nodes(DEFENCE_NODES), &mut ())?;
            let named = reply.stone().map_or("a pass".to_owned(), |cell| style.coords.spaced(cell));
            self.console.say(format_args!("Right. The reply is {named}."))?;
            setter.act(&[reply])?;
        }
        let board = view::board(setter.game()?, style, self.console.screen());
        self.console.say(format_args!("\n{board}\n\nSolved!"))
    }

    /// Asks until the person has played a move that reaches `goal`, or has given up.
    fn puzzle_turn(&mut self, setter: &mut Engine, goal: Goal) -> Result<bool> {
        let (solutions, game, coords) = (
            goal.solutions(setter)?,
            setter.game()?.clone(),
            self.style.coords.on(setter.game()?.rules()),
        );
        let hint = Vec::from_iter(solutions.iter().map(|&cell| coords.spaced(cell))).join(" or ");
        let board = view::board(&game, self.style.on(game.rules()), self.console.screen());
        self.console.say(format_args!("\n{board}\n"))?;
        loop {
            let reply = match self.console.ask_for(&format!("Win in {}", goal.moves), |line| {
                Input::parse(line, &game, coords)
            })? {
                Input::Act(action) => match action.stone() {
                    Some(cell) if solutions.contains(&cell) => {
                        return Ok(setter.play(&[cell]).map(|()| true)?);
                    }
                    _ => format!(
                        "{} does not win quickly enough that way. Try again.",
                        view::describe(&action, coords).1
                    ),
                },
                Input::Hint => format!("Hint: {hint}."),
                Input::Resign => {
                    let turn = game.position().turn();
                    let line =
                        goal.line(setter)?.into_iter().zip([turn, !turn].into_iter().cycle());
                    let line = line.map(|(cell, color)| format!("{color} {}", coords.spaced(cell)));
                    let answer = Vec::from_iter(line).join(", ");
                    self.console.say(format_args!("The answer is {answer}."))?;
                    return Ok(false);
                }
                Input::Save(path) => game::save(&path, &Record::new(game.clone()), coords, None),
                Input::Quit => return Err(Left.into()),
                Input::Nothing => continue,
                Input::Undo | Input::Help => HELP.to_owned(),
            };
            self.console.say(reply)?;
        }
    }
}
