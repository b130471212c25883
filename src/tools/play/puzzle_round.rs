//! Setting a person a puzzle.

use anyhow::Result;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value};

use super::app::App;
use super::console::Left;
use super::input::Input;
use super::puzzle::Goal;
use super::{files, view, wording};
use crate::engine::{Engine, Rng};
use crate::game::{Rule, Rules};
use crate::record::Record;
use crate::search::Limits;
use crate::solve::SolveScope;
use crate::text::words::{integer, keyword, whole};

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
                        wording::describe(&action, coords).1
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
                Input::Save(path) => files::save(&path, &Record::new(game.clone()), coords, None),
                Input::Quit => return Err(Left.into()),
                Input::Nothing => continue,
                Input::Undo | Input::Help => HELP.to_owned(),
            };
            self.console.say(reply)?;
        }
    }
}
