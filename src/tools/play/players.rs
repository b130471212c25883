//! The players and the scoreboard.

use unicode_width::UnicodeWidthStr;

use crate::game::{Color, Game, Outcome};
use crate::text::{escaped, quoted};

const MAX_NAME: usize = 40;
/// The name of a person who has not given one.
const YOU: &str = "You";

#[derive(Clone, Debug)]
pub enum Player {
    Computer,
    Person(String),
}

impl Player {
    pub fn you() -> Self {
        Self::Person(YOU.to_owned())
    }

    /// Parses `computer` or a person's name.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim() {
            name if name.eq_ignore_ascii_case("computer") => Ok(Self::Computer),
            name if name.contains(char::REPLACEMENT_CHARACTER) => {
                Err("A name must be UTF-8.".into())
            }
            name if (1..=MAX_NAME).contains(&name.chars().count()) => {
                Ok(Self::Person(escaped(name)))
            }
            _ => Err(format!("A name has 1 to {MAX_NAME} characters.")),
        }
    }

    pub fn is_person(&self) -> bool {
        matches!(self, Self::Person(_))
    }

    pub fn has_name(&self) -> bool {
        matches!(self, Self::Person(name) if name != YOU)
    }

    /// The default opponent of this player.
    pub fn usual_opponent(&self) -> Self {
        if self.is_person() { Self::Computer } else { Self::you() }
    }
}

/// The players of black and white. Before a game starts, black is the first seat.
#[derive(Clone)]
pub struct Seats(pub [Player; 2]);

impl Seats {
    pub fn new(players: [Player; 2]) -> Result<Self, String> {
        match &players {
            [Player::Person(black), Player::Person(white)] if is_same_name(black, white) => Err(
                format!("Both players are called {}; they need different names.", quoted(black)),
            ),
            _ => Ok(Self(players)),
        }
    }

    /// The players by their colours in `game`, after its swaps.
    pub fn in_game(&self, game: &Game) -> Self {
        Self(Color::BOTH.map(|color| self.0[game.seat_of(color)].clone()))
    }

    pub fn people(&self) -> usize {
        self.0.iter().filter(|player| player.is_person()).count()
    }

    pub fn name(&self, color: Color) -> &str {
        match &self.0[color] {
            Player::Person(name) => name,
            Player::Computer if self.people() == 0 => ["Black computer", "White computer"][color],
            Player::Computer => "Computer",
        }
    }

    /// Such as `Ann wins` or `You win`.
    pub fn sentence(&self, color: Color, verb: &str) -> String {
        let name = self.name(color);
        format!("{name} {verb}{}", if name == YOU { "" } else { "s" })
    }

    pub fn announcement(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Draw => "The game is a draw.".to_owned(),
            Outcome::Win(winner) if self.name(!winner) == YOU => {
                format!("{}. You lose.", self.sentence(winner, "win"))
            }
            Outcome::Win(winner) => format!("{}!", self.sentence(winner, "win")),
        }
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// Each name with its wins, losses and draws, in the order of first appearance.
#[derive(Default)]
pub struct Scoreboard(Vec<(String, [u64; 3])>);

impl Scoreboard {
    pub fn add(&mut self, seats: &Seats, outcome: Outcome) {
        for color in Color::BOTH {
            let name = seats.name(color);
            let known = self.0.iter().position(|(known, _)| is_same_name(known, name));
            let row = known.unwrap_or_else(|| {
                self.0.push((name.to_owned(), [0; 3]));
                self.0.len() - 1
            });
            let column = match outcome {
                Outcome::Win(winner) => usize::from(winner != color),
                Outcome::Draw => 2,
            };
            self.0[row].1[column] += 1;
        }
    }

    pub fn table(&self) -> String {
        let names = self.0.iter().map(|(name, _)| name.width());
        let width = names.fold("Scoreboard".len(), usize::max);
        let row = |(name, [wins, losses, draws]): &(String, [u64; 3])| {
            let padding = " ".repeat(width - name.width());
            format!("\n{name}{padding} {wins:>5} {losses:>7} {draws:>6}")
        };
        format!("{:width$}  Wins  Losses  Draws", "Scoreboard")
            + &String::from_iter(self.0.iter().map(row))
    }
}
