//! The menu between games.

use std::convert::Infallible;
use std::path::Path;

use anyhow::Result;
use nom::sequence::preceded;

use super::console::{self, Left};
use super::players::{Player, Seats};
use super::{App, puzzle};
use crate::engine::Level;
use crate::game::{Color, Game, OpeningRule, Rules, RulesError};
use crate::record::Record;
use crate::text::escaped;
use crate::text::words::{self, keyword, whole};

/// The title of each game, and its arguments for `newgame`.
const GAMES: [(&str, &str); 4] = [
    ("Tic-tac-toe", "3 3 3"),
    ("Five in a row on 5x5", "5 5 5"),
    ("Gomoku", "gomoku"),
    ("Renju", "renju"),
];
const SHORT_MENU: &str =
    "1  Play again    0  Exit    review    save FILE    Enter for the whole menu";
const ANY_SIZE: &str = "Rows, columns, how many in a row, and optionally a rule";

const OPENING_RULES: &str = "Swap2, Soosyrv-8, Taraguchi-10, Yamaguchi, RIF, Pro, Long Pro or none";

type NewGame = (Rules, Option<OpeningRule>);

/// An answer to "Which game".
enum Choice {
    /// `None` keeps the current one.
    Game(Option<NewGame>),
    AnySize,
    OpeningRule,
}

impl App<'_> {
    /// Runs the menu until the user leaves, first playing the game in `saved` if there is one.
    pub(super) fn menu(&mut self, saved: Option<&Path>) -> Result<Infallible> {
        let mut shows_menu = true;
        if let Some(path) = saved {
            let record = self.load(path)?;
            shows_menu = self.play(record)?;
        }
        loop {
            if shows_menu {
                self.console.say(self.entries()?)?;
            }
            shows_menu = self.choose()?;
        }
    }

    fn entries(&self) -> Result<String> {
        let game = self.next_game()?;
        let level = match self.is_unbeatable(&game) {
            true => "perfect, which cannot be beaten".to_owned(),
            false => self.engine.level().to_string(),
        };
        let [black, white] = Color::BOTH.map(|color| self.player(&self.seats, color));
        let entries = [
            format!("1  Play           {black} against {white}"),
            format!("2  Change game    {}", self.title()),
            format!("3  Change level   {level}"),
            format!("4  Who starts     {}", self.seats.name(game.position().turn())),
            format!("5  Two players    {}", if self.seats.people() == 2 { "on" } else { "off" }),
            "6  Sign in".to_owned(),
            "7  Scoreboard".to_owned(),
            "8  Load a game".to_owned(),
            "9  Puzzle".to_owned(),
            "0  Exit".to_owned(),
        ];
        Ok(format!("\n{}", entries.join("\n")))
    }

    /// Handles one choice, and returns whether to show the menu again.
    fn choose(&mut self) -> Result<bool> {
        let line = self.console.ask("Your choice")?;
        let line = words::without_comment(&line);
        match word(line).as_str() {
            "0" | "exit" | "quit" => return Err(Left.into()),
            "1" | "play" => {
                let game = self.next_game()?;
                self.origin = None;
                return self.play(Record::new(game));
            }
            "2" => self.change_game()?,
            "3" => self.change_level()?,
            "4" => self.seats.0.reverse(),
            "5" => self.switch_two_players()?,
            "6" => self.sign_in(self.seats.0.clone())?,
            "7" => self.console.say(format_args!("\n{}", self.scoreboard.table()))?,
            "8" | "load" => {
                let path = self.console.ask("Which file")?;
                return if path.is_empty() {
                    Ok(true)
                } else {
                    self.resume(whole(words::path, &path).unwrap_or(&path))
                };
            }
            "9" | "puzzle" => {
                let goal = self.console.ask_for(puzzle::QUESTION, puzzle::parse_goal)?;
                self.set_puzzle(goal)?;
                return self.keep_in_sight();
            }
            "review" => return self.review().and_then(|()| self.keep_in_sight()),
            _ if words::is_blank(line) => {}
            _ => {
                if let Some(path) = whole(preceded(keyword("load"), words::path), line) {
                    return self.resume(path);
                }
                let wrong = "That is not on the menu. Choose 0 to 9, or review or save FILE for the last game.";
                let saved = whole(console::save_command, line).map(|path| self.save(&path));
                self.console.say(saved.as_deref().unwrap_or(wrong))?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn resume(&mut self, path: &str) -> Result<bool> {
        match self.load(Path::new(path)) {
            Ok(record) => self.play(record),
            Err(error) => {
                self.console.say(escaped(&format!("Cannot load {error}."))).map(|()| false)
            }
        }
    }

    fn play(&mut self, record: Record) -> Result<bool> {
        self.say_notes(&record)?;
        self.play_game(record)?;
        self.keep_in_sight()
    }

    /// On a terminal the full menu would scroll the last output away, so a one-line menu is shown
    /// instead. Returns whether to show the full menu.
    fn keep_in_sight(&mut self) -> Result<bool> {
        match self.console.screen() {
            Some(_) => self.console.say(SHORT_MENU).map(|()| false),
            None => Ok(true),
        }
    }

    fn change_game(&mut self) -> Result<()> {
        self.console.say("")?;
        let titles = GAMES.iter().map(|(title, _)| *title).chain(["Any size", "Opening rule"]);
        for (title, number) in titles.zip(1..).chain([("Back", 0)]) {
            self.console.say(format_args!("{number}  {title}"))?;
        }
        let choice =
            self.console.ask_for("Which game", |line| match word(line).parse::<usize>() {
                Ok(number @ 1..=4) => new_game(GAMES[number - 1].1).map(Choice::Game),
                Ok(5) => Ok(Choice::AnySize),
                Ok(6) => Ok(Choice::OpeningRule),
                Ok(0) => Ok(Choice::Game(None)),
                Ok(_) => Err("That is not on the menu. Choose 0 to 6.".to_owned()),
                Err(_) => new_game(line).map(Choice::Game),
            })?;
        let rules = self.rules.arguments();
        let chosen = match choice {
            Choice::Game(game) => game,
            Choice::AnySize => self.console.ask_for(ANY_SIZE, new_game)?,
            Choice::OpeningRule => {
                self.console.ask_for(OPENING_RULES, |line| match word(line).as_str() {
                    "" if line.is_empty() => Ok(None),
                    "none" => new_game(&rules),
                    _ => new_game(&format!("{rules} opening {}", line.replace(' ', "-"))),
                })?
            }
        };
        if let Some(game) = chosen {
            ((self.rules, self.opening), self.start) = (game, None);
        }
        Ok(())
    }

    fn change_level(&mut self) -> Result<()> {
        let (current, has_strategy) = (self.engine.level(), self.engine.strategy().is_some());
        let (strongest, extra) =
            if has_strategy { ("max, or perfect", "perfect, ") } else { ("or max", "") };
        let question = format!("Level, from 1 (easy) to 10, {strongest}");
        let level = self.console.ask_for(&question, |line| {
            if has_strategy && word(line) == "perfect" {
                return Ok(None);
            }
            let level = if line.is_empty() { Some(current) } else { Level::from_name(&word(line)) };
            level.map(Some).ok_or(format!("The levels are {extra}{}.", Level::NAMES))
        })?;
        match level {
            Some(level) => self.engine.set_level(level),
            None => self.choose_perfect()?,
        }
        Ok(())
    }

    fn switch_two_players(&mut self) -> Result<()> {
        if self.seats.people() == 2 {
            self.seats.0[Color::White] = Player::Computer;
            return Ok(());
        }
        self.sign_in(Color::BOTH.map(|color| match &self.seats.0[color] {
            player if player.has_name() => player.clone(),
            _ => Player::Person(["Black", "White"][color].to_owned()),
        }))
    }

    /// Asks for the name of each person among `players`, or for both names if both are computers.
    fn sign_in(&mut self, mut players: [Player; 2]) -> Result<()> {
        let has_person = players.iter().any(Player::is_person);
        let shown = Seats(players.clone());
        loop {
            for color in Color::BOTH.into_iter().filter(|&it| shown.0[it].is_person() == has_person)
            {
                let symbol = self.style.stones.symbols()[color];
                let question = format!("Who plays {symbol} (Enter for {})", shown.name(color));
                players[color] = self.console.ask_for(&question, |line| match line {
                    "" => Ok(shown.0[color].clone()),
                    name => Player::parse(name),
                })?;
            }
            match Seats::new(players.clone()) {
                Ok(seats) => break self.seats = seats,
                Err(objection) => self.console.say(objection)?,
            }
        }
        Ok(())
    }
}

/// The line as a single word, or an empty string if it is not one.
fn word(line: &str) -> String {
    whole(words::word, line).unwrap_or_default()
}

/// The game that `line` names, unless it is empty.
fn new_game(line: &str) -> Result<Option<NewGame>, String> {
    if line.is_empty() {
        return Ok(None);
    }
    line.parse().map(|game: Game| Some((game.rules(), game.opening_rule()))).map_err(|error| {
        match error {
            RulesError::Syntax => {
                "Type three numbers and optionally a rule: 6 7 4, or 9 9 5 caro.".to_owned()
            }
            _ => format!("That cannot be played: {error}."),
        }
    })
}
