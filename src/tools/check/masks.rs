//! The lines that blessing writes for a reply, with wildcards for what may change.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::conversation::SEARCHES;
use super::pattern::{ANY_LINES, ANY_TEXT};
use super::transcript::Command;
use crate::protocol::Dialect;

/// Reports that depend on the clock, and so differ from run to run.
static TIMED: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^info depth .* nps |^\{"info":.*"nps":|^MESSAGE depth .* n/ms [1-9]|^info move "#)
});
/// A report on one line of a search.
static REPORT: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^(info depth |\{"info":\{"depth":|MESSAGE depth )"#));
static LATER_RANK: LazyLock<Regex> = LazyLock::new(|| regex(r#"multipv(":| )([2-9]|1\d)"#));
static UNFINISHED: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^reason (limit|memory)|"reason":"(limit|memory)""#));

/// A proven score keeps only its winner, since a later release may find a shorter or different
/// line.
static PROOFS: LazyLock<Masks> = LazyLock::new(|| {
    Masks::new(&[
        (r"^info .*(score (?:win|loss) ).*(multipv \d+ ).*", "info [..]$1[..]$2[..]"),
        (r"^info depth .*(score (?:win|loss) ).*", "info [..]$1[..]"),
        (r"^info depth .*(multipv \d+ ).*(score mate -?).*", "info [..]$1[..]$2[..]"),
        (r"^info depth .*(score mate -?).*", "info [..]$1[..]"),
        (
            r#"^\{"info":.*("score":\{"(?:win|loss)":).*("multipv":\d+,).*"#,
            r#"{"info":{[..]$1[..]$2[..]}}"#,
        ),
        (r#"^\{"info":\{"depth".*("score":\{"(?:win|loss)":).*"#, r#"{"info":{[..]$1[..]}}"#),
        (r"^MESSAGE depth \S+( multipv \d+)?( ev [+-]M).*", "MESSAGE depth [..]$1$2[..]"),
    ])
});

/// A later release may solve what this one could not within the limit.
static UNKNOWNS: LazyLock<Masks> = LazyLock::new(|| {
    Masks::new(&[
        (r"^(value|cell \S+) unknown$", "$1 [..]"),
        (r"^reason .*", "..."),
        (r#""value":"unknown"(,"reason":"\w+")?"#, r#""value":[..]"#),
    ])
});

/// A move or a decision, in each dialect.
static MOVES: LazyLock<Masks> = LazyLock::new(|| {
    Masks::new(&[
        (r"^(bestmove|action|play) [\w@ ,]*(\d|pass|black|white)$", "$1 [..]"),
        (r#"("bestmove":|"action":)(\[\d+,\d+\]|"[\w ,]+")"#, "$1[..]"),
        (r"^(\d+,\d+ ?)+$", "[..],[..]"),
        (r"^SWAP$", "[..]"),
        (r"^(MESSAGE (?:SWAP2|SOOSORV) \w+) ([\d ]+|YES|NO)$", "$1 [..]"),
        (r"^(=\d*) [A-Z]+\d+$", "$1 [..]"),
    ])
});

/// The first line of the replies to GTP's `version` and `list_commands`.
static FIRST_ANSWER: LazyLock<Masks> = LazyLock::new(|| Masks::new(&[(r"^(=\d*) .*", "$1 [..]")]));

static UNPROMISED: LazyLock<Masks> = LazyLock::new(|| {
    Masks::new(&[
        // Wording.
        (r"^(error \S+|ERROR|UNKNOWN|info string error:) .+", "$1 [..]"),
        (r"^(\?\d* (?:unknown command|illegal move)?).*", "$1[..]"),
        (r#"^(\{"ok":false.*?,"message":).*"#, "$1[..]}"),
        (r"^help .*", "..."),
        (r#""help":.*"#, r#""help":[..]}"#),
        // Versions, and the values of an option.
        (r"^(id name .* version )\S+", "$1[..]"),
        (r"^(id name \S+ )\d\S*$", "$1[..]"),
        (r#"(^name=.* version=|"version":)"[^"]*""#, r#"$1"[..]""#),
        (r"^(option name .*?) var .*", "$1 var [..]"),
        // Progress.
        (r#"^(info nodes |\{"info":\{"nodes":|MESSAGE REALTIME |INFO ).*"#, "..."),
        // The evaluation.
        (r"^eval .*", "eval cp [..] winrate [..]"),
        (r"^(policy \S+) .*", "$1 [..]"),
        (r#"("cp":)-?\d+(,"winrate":)[\d.]+"#, "$1[..]$2[..]"),
        (r#"("probability":)[\d.]+"#, "$1[..]"),
        // Lines of play.
        (r"^(pv|threat \w+ fours) .*", "$1 [..]"),
        (r#"("pv":|"kind":"fours","cells":)\[(?:[^\[\]]|\[[\d,]*\])*\]"#, "$1[..]"),
        // A review keeps its proven scores, and the marks that follow from two proofs.
        (r"^(move \d+ \S+ score (?:win |loss )?).*?( threw-\w+)?$", "$1[..]$2"),
        (
            r#"("score":\{(?:"win":|"loss":)?)[^}]*\},"best":[^}]*?(,"mark":"threw-\w+")?\}"#,
            "$1[..]$2}",
        ),
        (r"^note \d+ (inaccuracy|mistake|blunder) .*", "..."),
        (r#""note":.*,"summary":"#, r#""note":[..],"summary":"#),
        (r"^(summary \w+ moves \d+ ).*", "$1[..]"),
        (r#""inaccuracies":[^}]*"#, "[..]"),
    ])
});

/// The one or two patterns that blessing writes for each of `lines`. With `is_exact`, only reports
/// that depend on the clock are masked.
pub fn patterns(
    lines: &[String],
    command: &Command,
    choice: Choice,
    is_exact: bool,
) -> Vec<Vec<String>> {
    let is_first_rank = |line: &String| REPORT.is_match(line) && !LATER_RANK.is_match(line);
    let final_reports = lines.iter().rposition(is_first_rank).unwrap_or_default();
    let is_unfinished = lines.iter().any(|line| UNFINISHED.is_match(line));
    let any_lines = || ANY_LINES.to_owned();
    let masked = |(index, line): (usize, &String)| {
        let mut line = literal(line);
        if TIMED.is_match(&line) {
            return vec![any_lines()];
        } else if is_exact {
            return vec![line];
        } else if REPORT.is_match(&line) {
            let proof = Some(PROOFS.apply(&line))
                .filter(|it| choice != Choice::Chance && index >= final_reports && *it != line);
            return [any_lines()].into_iter().chain(proof).collect();
        }
        if choice == Choice::Chance {
            line = MOVES.apply(&line);
        }
        if is_unfinished {
            line = UNKNOWNS.apply(&line);
        }
        if command.dialect == Dialect::Gtp && command.is_one_of("version list_commands") {
            line = FIRST_ANSWER.apply(&line);
        }
        vec![UNPROMISED.apply(&line)]
    };
    lines.iter().enumerate().map(masked).collect()
}

pub fn pins_move(pattern: &str) -> bool {
    MOVES.apply(pattern) != pattern
}

/// Escapes a line that would otherwise be read as a command, a comment or `...`.
fn literal(line: &str) -> String {
    let reads_as_syntax = line.starts_with(['>', '#']) || line == ANY_LINES;
    if reads_as_syntax { format!("{ANY_TEXT}{line}") } else { line.to_owned() }
}

/// Regex replacements, applied in order.
struct Masks(Vec<(Regex, &'static str)>);

impl Masks {
    fn new(rules: &[(&str, &'static str)]) -> Self {
        Self(rules.iter().map(|&(found, written)| (regex(found), written)).collect())
    }

    fn apply(&self, line: &str) -> String {
        let replace = |line: String, (found, written): &(Regex, &str)| {
            found.replace_all(&line, *written).into_owned()
        };
        self.0.iter().fold(line.to_owned(), replace)
    }
}

fn regex(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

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
pub fn choices(commands: &[Command], flags: &[String]) -> Vec<Choice> {
    let mut settings = Vec::from_iter(flags.iter().flat_map(|it| it.trim_matches('-').split('=')));
    // Carried over between commands, since an interrupted search prints its move under a later one.
    let mut choice = Choice::Fixed;
    let mut choices = Vec::new();
    for command in commands {
        let words = command.words.iter().map(String::as_str).filter(|&word| word != "value");
        if command.is_one_of(SETTERS) {
            settings.extend(words);
        } else if command.is_one_of(SEARCHES) || command.is_one_of(PLAYS) {
            choice =
                choice_of_search(command, &Vec::from_iter(settings.iter().copied().chain(words)));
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
fn choice_of_search(command: &Command, words: &[&str]) -> Choice {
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
