//! `serde` support. A value that has a text notation is serialised as that text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::{Action, Cell, Color, Game, Move, OpeningRule, Position, Rule, Rules};

macro_rules! as_text {
    ($($type:ty => $text:expr),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&$text(self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )+};
}

as_text!(
    Action => Action::to_string,
    OpeningRule => OpeningRule::to_string,
    Cell => Cell::to_string,
    Color => Color::to_string,
    Move => Move::to_string,
    Position => Position::to_string,
    Rule => Rule::to_string,
    Rules => |rules: &Rules| rules.arguments()
);

/// A game is stored as its start and its moves. Loading replays the moves, which validates them.
#[derive(Serialize, Deserialize)]
struct StoredGame {
    start: Position,
    /// The opening rule and the actions taken under it. Their stones are also in `moves`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opening: Option<(OpeningRule, Vec<Action>)>,
    moves: Vec<Move>,
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let opening = self.opening_rule().map(|rule| (rule, self.opening_actions().collect()));
        StoredGame { start: self.start().clone(), opening, moves: self.history().to_vec() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredGame { start, opening, moves } = StoredGame::deserialize(deserializer)?;
        let mut game = match &opening {
            Some((rule, _)) => {
                Self::with_opening(start.rules(), *rule).map_err(D::Error::custom)?
            }
            None => Self::from_position(start).map_err(D::Error::custom)?,
        };
        opening
            .iter()
            .flat_map(|(_, actions)| actions)
            .try_for_each(|action| game.act(action))
            .map_err(D::Error::custom)?;
        moves
            .into_iter()
            .skip(game.history().len())
            .try_for_each(|played| game.make(played))
            .map_err(D::Error::custom)?;
        Ok(game)
    }
}
