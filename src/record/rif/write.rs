//! Writing a database.

use std::collections::HashMap;

use quick_xml::escape::escape;

use crate::game::{Outcome, Rule, notation};
use crate::record::contents::Record;
use crate::record::facts;
use crate::record::tree::GameTree;

pub const UNKNOWN_RULE: &str = "Unknown";

pub fn can_hold(name: &str, value: &str) -> bool {
    let is_plain = |it: char| !it.is_control() || it == '\n' && name == "GC";
    ["EV", "RO", "GC"].contains(&name) && value.chars().all(is_plain)
}

/// The rule's id and name. We use RenjuNet's ids where they exist, since some readers ignore the
/// name.
pub fn rule_name(rule: Option<Rule>) -> (usize, &'static str) {
    match rule {
        Some(Rule::Renju) => (1, "Renju"),
        Some(Rule::Standard) => (7, "Gomoku - Standard"),
        None => (100, UNKNOWN_RULE),
        Some(Rule::Freestyle) => (101, "Gomoku - Freestyle"),
        Some(Rule::Caro) => (102, "Caro"),
        Some(Rule::CaroExact) => (103, "Caro exact"),
    }
}

#[derive(Default)]
pub struct Database {
    rules: Table,
    players: Table,
    tournaments: Table,
    games: Vec<String>,
}

impl Database {
    pub fn add(&mut self, record: &Record, tree: &GameTree) {
        let (Record { game, names, .. }, (rule_id, rule)) =
            (record, rule_name(record.known_rule()));
        self.rules.0.insert(rule.to_owned(), rule_id);
        let fact = |name| facts::get(tree, name).unwrap_or_default();
        let [black, white] = names.clone().map(|name| self.players.id(name.unwrap_or_default()));
        let tournament = self.tournaments.id(fact("EV"));
        let result = match record.result_of_line(tree).map(|result| result.outcome) {
            Some(Outcome::Win(winner)) => ["1", "0"][winner],
            Some(Outcome::Draw) => "0.5",
            None => "",
        };
        let moves =
            Vec::from_iter(game.moves().iter().map(|&cell| notation::name_from_bottom(cell, 15)))
                .join(" ");
        let (id, round, info) =
            (self.games.len() + 1, xml_text(&fact("RO")), xml_text(&fact("GC")));
        self.games.push(format!(
            "<game id=\"{id}\" rule=\"{rule_id}\" black=\"{black}\" white=\"{white}\" tournament=\"{tournament}\" \
             round=\"{round}\" bresult=\"{result}\">\n<move>{moves}</move>\n<info>{info}</info>\n</game>\n"
        ));
    }

    pub fn text(&self) -> String {
        let tables = [
            self.rules.text("rule"),
            self.players.text("player"),
            self.tournaments.text("tournament"),
        ];
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<database>\n{}<games>\n{}</games>\n</database>\n",
            tables.concat(),
            self.games.concat()
        )
    }
}

/// Ids by name.
#[derive(Default)]
struct Table(HashMap<String, usize>);

impl Table {
    fn id(&mut self, name: String) -> usize {
        let next = self.0.len() + 1;
        *self.0.entry(name).or_insert(next)
    }

    fn text(&self, element: &str) -> String {
        let mut rows = Vec::from_iter(self.0.iter().map(|(name, id)| (id, xml_text(name))));
        rows.sort();
        let rows =
            rows.iter().map(|(id, name)| format!("<{element} id=\"{id}\" name=\"{name}\" />\n"));
        format!("<{element}s>\n{}</{element}s>\n", String::from_iter(rows))
    }
}

/// XML has no way to write most control characters.
fn xml_text(text: &str) -> String {
    escape(text.replace(|it: char| it.is_control() && it != '\n', " ")).into_owned()
}
