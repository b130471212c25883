//! The settings that all games of a match share. They form the header of the results file.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::tools::child;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub engines: [EngineConfig; 2],
    /// As after `newgame`.
    pub game: String,
    pub control: TimeControl,
    /// Identifies the openings; see `Book::fingerprint`.
    pub openings: String,
}

impl Settings {
    pub fn has_opening_rule(&self) -> bool {
        self.game.parse().is_ok_and(|game: Game| game.opening_rule().is_some())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Native,
    Gomocup,
    Ugi,
}

/// One of the two engines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    pub protocol: Protocol,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Names and values, set in the protocol's own way.
    pub options: Vec<(String, String)>,
}

impl EngineConfig {
    /// Parses a command with an optional `protocol:` prefix. The engine is named after its program.
    pub fn parse(text: &str) -> Result<Self> {
        let prefixes = [
            ("native:", Protocol::Native),
            ("gomocup:", Protocol::Gomocup),
            ("ugi:", Protocol::Ugi),
        ];
        let prefixed = prefixes
            .iter()
            .find_map(|&(prefix, protocol)| Some((protocol, text.strip_prefix(prefix)?)));
        let command = child::split_command(prefixed.map_or(text, |(_, rest)| rest))?;
        let name = Path::new(command[0].rsplit('\\').next().unwrap_or_default())
            .file_stem()
            .context("the command names no program")?
            .to_string_lossy()
            .into_owned();
        let usual = if name.starts_with("pbrain-") { Protocol::Gomocup } else { Protocol::Native };
        ensure!(!text.contains(['\n', '\r']), "the command must be one line");
        Ok(Self {
            name,
            protocol: prefixed.map_or(usual, |(protocol, _)| protocol),
            command,
            options: Vec::new(),
        })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        command
    }
}

/// What each engine may spend. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub clock: Option<u64>,
    pub increment: u64,
    pub movetime: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// A game with this many stones is called drawn.
    pub draw_after: Option<usize>,
    /// How far a move may overrun its time without forfeiting.
    pub grace: u64,
    /// How long an answer may take when no other time limit applies.
    pub timeout: u64,
}

impl TimeControl {
    /// The limits other than the clock, in the syntax shared by the native protocol and UGI.
    pub fn fixed_limits(&self) -> String {
        let limits = [
            ("movetime", self.movetime),
            ("nodes", self.nodes),
            ("depth", self.depth.map(u64::from)),
        ];
        limits.iter().filter_map(|(name, value)| Some(format!(" {name} {}", (*value)?))).collect()
    }
}
