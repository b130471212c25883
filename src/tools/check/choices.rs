//! What decides the move in each reply, and so how long a transcript can count on it.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::command::Command;
use super::framing::SEARCHES;

/// What determines the move in a reply, and so whether a transcript can rely on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The move is the same in every release.
    Fixed,
    /// A stronger release may choose another move.
    Strength,
    /// The next run may choose another move.
    Chance,
}

/// The commands whose moves the level chooses.
const PLAYS: &str = "go begin turn done genmove reg_genmove lz-genmove_analyze";
const SETTERS: &str = "set setoption info time_settings time_left";
const CLOCKS: &str = "movetime btime wtime p1time p2time infinite timeout_turn timeout_match time_left time_settings";

static ONE_CELL_ONLY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" only ([a-z]+\d+|\d+ \d+)($| [a-z]+( |$))").expect("it is valid")
});

/// The `Choice` for each of `commands`. `flags` are the engine's command-line arguments.
pub fn of_each(commands: &[Command], flags: &[String]) -> Vec<Choice> {
    let mut settings = Vec::from_iter(flags.iter().flat_map(|it| it.trim_matches('-').split('=')));
    // Carried over between commands, since an interrupted search prints its move under a later one.
    let mut choice = Choice::Fixed;
    let mut choices = Vec::new();
    for command in commands {
        let words = command.words.iter().map(String::as_str).filter(|&word| word != "value");
        if command.is_one_of(SETTERS) {
            settings.extend(words);
        } else if command.is_one_of(SEARCHES) || command.is_one_of(PLAYS) {
            choice = of_search(command, &Vec::from_iter(settings.iter().copied().chain(words)));
        } else if command.is_one_of("play gogui-*") {
            choice = Choice::Fixed;
        } else if choice == Choice::Strength && command.is_stop {
            choice = Choice::Chance;
        }
        choices.push(choice);
    }
    choices
}

/// `words` holds all settings so far, followed by the command's own words.
fn of_search(command: &Command, words: &[&str]) -> Choice {
    let value = |name| words.windows(2).rfind(|pair| pair[0] == name).map(|pair| pair[1]);
    let is_simple =
        command.is_one_of(PLAYS) && matches!(value("level"), Some("random" | "neighbour"));
    let is_racing = CLOCKS.split(' ').any(|clock| words.contains(&clock))
        || value("threads").or(value("thread_num")).is_some_and(|count| count != "1")
        || matches!(value("ponder").or(value("pondering")), Some("on" | "1"));
    if ONE_CELL_ONLY.is_match(&command.words.join(" ")) {
        Choice::Fixed
    } else if is_racing && !is_simple || value("seed") == Some("random") {
        Choice::Chance
    } else if is_simple {
        Choice::Fixed
    } else {
        Choice::Strength
    }
}
