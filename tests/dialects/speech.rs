//! Asking for a move in each dialect.

use inarow::{Cell, Game, Rule, Rules};

use crate::program::replies;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Gomocup,
    Yixin,
    Ugi,
    Gtp,
}

pub const ALL: [Dialect; 4] = [Dialect::Gomocup, Dialect::Yixin, Dialect::Ugi, Dialect::Gtp];

impl Dialect {
    /// The commands that start `game`, play its moves, and ask for a move within `nodes`. GTP can
    /// set neither a node limit nor the rules.
    pub fn request(self, game: &Game, nodes: u64) -> String {
        let rules = game.rules();
        let (rows, cols, k, rule) = (rules.rows(), rules.cols(), rules.k(), rules.rule());
        let moves = game.moves().iter().map(|&cell| self.write(cell, rules)).zip(0..);
        let count = game.moves().len();
        match self {
            Self::Gomocup | Self::Yixin => {
                let greeting = if self == Self::Yixin { "info show_detail 0\n" } else { "" };
                let mask = [0, 1, 4, 8, 9][Rule::ALL.iter().position(|&it| it == rule).unwrap()];
                let stones: String =
                    moves.map(|(cell, at)| format!("{cell},{}\n", 1 + (count - at) % 2)).collect();
                format!(
                    "{greeting}START {cols} {rows}\nINFO rule {mask}\nINFO k {k}\n\
                     INFO max_node {nodes}\nBOARD\n{stones}DONE\n"
                )
            }
            Self::Ugi => {
                let moves: String = moves.map(|(cell, _)| format!(" {cell}")).collect();
                format!(
                    "setoption name Rows value {rows}\nsetoption name Cols value {cols}\n\
                     setoption name K value {k}\nsetoption name Rule value {rule}\n\
                     uginewgame\nposition startpos moves{moves}\ngo nodes {nodes}\n"
                )
            }
            Self::Gtp => {
                let color = |at: usize| ["b", "w"][at % 2];
                let plays: String =
                    moves.map(|(cell, at)| format!("play {} {cell}\n", color(at))).collect();
                format!("clear_board\n{plays}genmove {}\n", color(count))
            }
        }
    }

    /// The lines in reply to `input` that are not blank.
    pub fn run(self, rules: Rules, flags: &[&str], input: &str) -> Vec<String> {
        let game =
            format!("--game={} {} {} {}", rules.rows(), rules.cols(), rules.k(), rules.rule());
        let flags = [flags, (self == Self::Gtp).then_some(game.as_str()).as_slice()].concat();
        replies(&flags, input).lines().filter(|line| !line.is_empty()).map(String::from).collect()
    }

    /// The move that the engine makes in `game` after a short search, which must be legal.
    pub fn answer(self, game: &Game, flags: &[&str]) -> Cell {
        let clock = if self == Self::Gtp { "time_settings 0 1 25\n" } else { "" };
        let lines = self.run(game.rules(), flags, &format!("{clock}{}", self.request(game, 3000)));
        assert!(!lines.iter().any(|line| self.is_error(line)), "{self:?}: {lines:?}");
        let last = lines.last().unwrap();
        let text = last.trim_start_matches("bestmove ").trim_start_matches("= ");
        let found =
            game.legal_moves().into_iter().find(|&cell| self.write(cell, game.rules()) == text);
        found.unwrap_or_else(|| panic!("{self:?}: {last} is not a legal move"))
    }

    pub fn is_error(self, line: &str) -> bool {
        line.starts_with(match self {
            Self::Gomocup | Self::Yixin => "ERROR ",
            Self::Ugi => "info string error",
            Self::Gtp => "? ",
        })
    }

    fn write(self, cell: Cell, rules: Rules) -> String {
        let (row, col) = (cell.row(), cell.col());
        let name = |letters: &str| {
            let letter = |at: usize| &letters[at..=at];
            let laps = (col / letters.len()).checked_sub(1).map_or("", letter);
            format!("{laps}{}{}", letter(col % letters.len()), rules.rows() - row)
        };
        match self {
            Self::Gomocup => format!("{col},{row}"),
            Self::Yixin => format!("{row},{col}"),
            Self::Ugi => name("abcdefghijklmnopqrstuvwxyz"),
            Self::Gtp => name("ABCDEFGHJKLMNOPQRSTUVWXYZ"),
        }
    }
}

/// The cell with this name, where row 1 is at the top.
pub fn cell(name: &str) -> Cell {
    let row = name[1..].parse::<usize>().unwrap() - 1;
    Cell::new(row, usize::from(name.as_bytes()[0] - b'a')).unwrap()
}

/// A 15x15 game with the moves in `names`.
pub fn gomoku(rule: Rule, names: &str) -> Game {
    let mut game = Game::new(Rules::gomoku(rule));
    names.split_whitespace().for_each(|name| game.play(cell(name)).unwrap());
    game
}
