//! Yixin-Board's dialogues for Swap2 and Soosõrv. Each step restates the stones and asks for one turn.

use anyhow::{Result, ensure};

use crate::game::{Action, Cell, Color, Game, MAX_DECLARED, OpeningRule, Rules};
use crate::protocol::axes::Axes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// From 1 to 3. The stones are those of the last `YXBOARD`.
    Swap2(u8),
    /// From 1 to 6, with the number of fifth moves in steps 4 and 5.
    Soosyrv(u8, usize),
}

impl Step {
    /// Whether the stones follow the command.
    pub fn has_cells(self) -> bool {
        matches!(self, Self::Soosyrv(2.., _))
    }

    /// The game in which the engine must act. Which seat has which colour makes no difference here.
    pub fn game(self, rules: Rules, cells: &[Cell]) -> Result<Game> {
        let (rule, count) = match self {
            Self::Swap2(step) => (OpeningRule::Swap2, [0, 3, 5][usize::from(step) - 1]),
            Self::Soosyrv(step, _) => {
                (OpeningRule::Soosyrv8, [0, 3, 3, 4, 4, 4][usize::from(step) - 1])
            }
        };
        let cells = if count == 0 { &[] } else { cells };
        let has_offers = matches!(self, Self::Soosyrv(6, _));
        let expected = if has_offers { count + 1..=count + MAX_DECLARED } else { count..=count };
        ensure!(
            expected.contains(&cells.len()),
            "this step takes {count} stones{}",
            if has_offers { " and the offers" } else { "" }
        );

        let mut game = Game::with_opening(rules, rule)?;
        let (stones, offers) = cells.split_at(count);
        let Self::Soosyrv(step @ 3.., declared) = self else {
            return Ok(stones.iter().try_for_each(|&cell| game.play(cell)).map(|()| game)?);
        };
        stones[..3].iter().try_for_each(|&cell| game.play(cell))?;
        game.act(&Action::Choose(Color::White))?;
        if step >= 4 {
            game.play(stones[3])?;
            // Yixin-Board lets its user offer symmetric moves, and would hang after an error.
            let offers = game.position().distinct(offers);
            game.act(&Action::Declare(if has_offers { offers.len() } else { declared }))?;
            [Action::Choose(Color::Black), Action::Offer(offers)][..usize::from(step) - 4]
                .iter()
                .try_for_each(|action| game.act(action))?;
        }
        Ok(game)
    }

    /// The number of actions in the answer. Swap2's second step has one more if it starts with a
    /// stone.
    pub fn action_count(self) -> usize {
        match self {
            Self::Swap2(1) | Self::Soosyrv(1, _) => 3,
            Self::Soosyrv(3, _) => 2,
            _ => 1,
        }
    }

    /// The lines that announce `actions`.
    pub fn reply(self, actions: &[Action], axes: Axes) -> Vec<String> {
        let written = |cell: Cell| axes.write(&[cell]).replace(',', " ");
        let swap =
            |number: u8, swaps| vec![format!("SWAP{number} {}", if swaps { "YES" } else { "NO" })];
        let lines = match (self, actions) {
            (Self::Swap2(step), [Action::Choose(color)]) => swap(step - 1, *color == Color::Black),
            (Self::Soosyrv(2, _), [Action::Choose(color)]) => swap(1, *color == Color::Black),
            (Self::Soosyrv(..), [Action::Choose(color)]) => swap(2, *color == Color::White),
            (_, [fourth, Action::Declare(count)]) => Vec::from_iter(
                fourth.stone().map(|cell| format!("MOVE4 {} {count}", written(cell))),
            ),
            (_, [Action::Offer(offers)]) => {
                let offers = offers.iter().map(|&cell| written(cell));
                ["REFRESH".to_owned()]
                    .into_iter()
                    .chain(offers)
                    .chain(["DONE".to_owned()])
                    .map(|text| format!("MOVE5 {text}"))
                    .collect()
            }
            (_, [Action::Select(cell)]) => vec![format!("MOVE5C {}", written(*cell))],
            (_, stones) => {
                let numbered = stones
                    .iter()
                    .filter_map(Action::stone)
                    .zip(if self == Self::Swap2(2) { 4.. } else { 1.. });
                numbered.map(|(cell, number)| format!("MOVE{number} {}", written(cell))).collect()
            }
        };
        let name = if matches!(self, Self::Swap2(_)) { "SWAP2" } else { "SOOSORV" };
        lines.iter().map(|line| format!("MESSAGE {name} {line}")).collect()
    }
}
