//! Ignores output that a later release added, so that older transcripts keep passing.
//!
//! An addition is a kind of line, a key or a listed word that appears neither in the transcript nor
//! in the tables below. The tables describe the protocol as first released: do not extend them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::value::RawValue;

use super::transcript::Command;
use crate::protocol::Dialect;

/// Native commands, and the kinds of line that they print, which are also their JSON keys. The
/// `info` of `solve` and the `note` of `review` are left out, since they depend on the engine's
/// strength.
const KINDS: &[(&str, &str)] = &[
    ("newgame setup undo load set stop quit", ""),
    ("move moves pass redo choose declare offer select", "line result"),
    ("go", "info readyok action bestmove line result"),
    ("analyze", "info readyok bestmove"),
    ("solve", "readyok cell value reason bestmove pv proof"),
    ("review", "readyok move summary"),
    ("status", "game board moves turn result opening offers offered seats"),
    ("record", "newgame setup black white played next label line more"),
    ("save", "omitted"),
    ("show", "show"),
    ("legal", "legal"),
    ("forbidden", "forbidden"),
    ("perft", "nodes"),
    ("eval", "eval policy"),
    ("threats", "threat"),
    ("variations", "variation"),
    ("comment", "comment"),
    ("options", "option"),
    ("id", "id"),
    ("help", "help"),
    ("isready", "readyok"),
];
const CLOSING_KINDS: &str = "ok error message";
const UGI_KINDS: &str = "id option ugiok uciok readyok info bestmove response";
/// What may follow Gomocup's `MESSAGE`.
const MESSAGES: &str = "depth REALTIME INFO SWAP2 SOOSORV";
/// The keys inside a line or a JSON member.
const KEYS: &str = "depth score cp win loss mate nodes time nps multipv winrate pv pass \
    rows cols k rule name seat may black white cell cells probability color kind value unwritten text \
    number best mark grade drop moves inaccuracies mistakes blunders marks version protocol \
    level seed coords stones threads hash info format variety ponder branches";
const OMISSIONS: &str = "names variations comments properties rule opening";

/// Removes the additions from `lines`, the reply to `commands`. The transcript expects `expected`.
pub fn removed(lines: &[&str], commands: &[&Command], expected: &[&str]) -> Vec<String> {
    let vocabulary = Vocabulary { commands, expected };
    lines.iter().filter_map(|line| vocabulary.known_part(line)).collect()
}

struct Vocabulary<'a> {
    /// More than one if a search was interrupted.
    commands: &'a [&'a Command],
    expected: &'a [&'a str],
}

impl Vocabulary<'_> {
    fn known_part(&self, line: &str) -> Option<String> {
        let words: Vec<&str> = line.split(' ').collect();
        let last = self.commands.last()?;
        let is_known = match (last.dialect, &words[..]) {
            (Dialect::Native, _) if line.starts_with('{') => return self.known_object(line),
            (Dialect::Native, ["omitted", listed @ ..]) => {
                let known = self.known_omissions(listed)?;
                return Some(format!("omitted {}", known.join(" ")));
            }
            (Dialect::Native, ["option", name, ..]) => self.knows(KEYS, name),
            // The rows of a drawing start with a number or a space.
            (Dialect::Native, [kind, ..]) if line.starts_with(char::is_lowercase) => {
                self.gives(kind) || self.names_kind(kind)
            }
            (Dialect::Ugi, ["option", "name", name, ..]) => self.names(name),
            (Dialect::Ugi, ["info", "string", first, ..]) => self.knows("error:", first),
            (Dialect::Ugi, [kind, ..]) => lists(UGI_KINDS, kind) || self.names_kind(kind),
            (Dialect::Gomocup | Dialect::Yixin, ["MESSAGE" | "DEBUG", kind, ..]) => {
                self.knows(MESSAGES, kind)
            }
            (Dialect::Gtp, [name]) if last.is_one_of("list_commands") => self.names_kind(name),
            _ => true,
        };
        is_known.then(|| self.known_info(line))
    }

    /// Removes added keys from an `info` line. Other lines are unchanged.
    fn known_info(&self, line: &str) -> String {
        static KEY_AND_NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r" ([a-z]+) -?[\d.]+\b").expect("it is valid"));
        if !line.starts_with("info depth ") {
            return line.to_owned();
        }
        let known = |found: &Captures| match self.knows(KEYS, &found[1]) {
            true => found[0].to_owned(),
            false => String::new(),
        };
        KEY_AND_NUMBER.replace_all(line, known).into_owned()
    }

    fn known_omissions<'a>(&self, listed: &[&'a str]) -> Option<Vec<&'a str>> {
        let known = listed.iter().filter(|word| self.knows(OMISSIONS, word.trim_matches('"')));
        Some(Vec::from_iter(known.copied())).filter(|known| !known.is_empty())
    }

    /// `None` if the whole object is an addition.
    fn known_object(&self, line: &str) -> Option<String> {
        Some(self.known_json(line, &|key| self.gives(key))).filter(|known| known != "{}")
    }

    /// Edits the JSON as text, since a transcript pins the order of keys and the digits of numbers.
    fn known_json(&self, json: &str, is_original: &dyn Fn(&str) -> bool) -> String {
        let inner = |value: &RawValue| self.known_json(value.get(), &|key| lists(KEYS, key));
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json) {
            return format!("[{}]", Vec::from_iter(items.into_iter().map(inner)).join(","));
        }
        let Ok(members) = serde_json::from_str::<BTreeMap<&str, &RawValue>>(json) else {
            return json.to_owned();
        };
        let mut members = Vec::from_iter(members);
        members.sort_by_key(|(_, value)| value.get().as_ptr());
        let known = members.into_iter().filter_map(|(key, value)| {
            let label = format!("\"{key}\":");
            let value = match key {
                "omitted" => {
                    let listed = Vec::from_iter(value.get().trim_matches(['[', ']']).split(','));
                    format!("[{}]", self.known_omissions(&listed)?.join(","))
                }
                _ => inner(value),
            };
            let is_named = self.expected.iter().any(|line| line.contains(&label));
            (is_named || is_original(key)).then(|| label + &value)
        });
        format!("{{{}}}", Vec::from_iter(known).join(","))
    }

    /// Whether the command printed this kind of line in the first release. For commands added
    /// since, every line counts.
    fn gives(&self, kind: &str) -> bool {
        let gives = |command: &&Command| {
            let entry = KINDS.iter().find(|(names, _)| command.is_one_of(names));
            entry.is_none_or(|(_, kinds)| lists(kinds, kind))
        };
        lists(CLOSING_KINDS, kind) || self.commands.iter().any(gives)
    }

    fn knows(&self, originals: &str, word: &str) -> bool {
        lists(originals, word) || self.names(word)
    }

    fn names(&self, word: &str) -> bool {
        self.expected.iter().any(|line| words(line).any(|each| each == word))
    }

    fn names_kind(&self, kind: &str) -> bool {
        self.expected.iter().any(|line| words(line).next() == Some(kind))
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

fn words(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split([' ', '[', ']', '"'])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What remains of `reply` for a transcript that expects `expected`.
    fn left(dialect: Dialect, command: &str, reply: &str, expected: &str) -> String {
        let (lines, expected) = (Vec::from_iter(reply.lines()), Vec::from_iter(expected.lines()));
        removed(&lines, &[&Command::new(dialect, command)], &expected).join("\n")
    }

    #[test]
    fn additions_are_removed_unless_the_transcript_has_them() {
        use Dialect::*;
        for (dialect, command, new, old) in [
            (Native, "load a", "note two moves are lost\nok", "ok"),
            (Native, "load a", r#"{"ok":true,"note":["a \"b\":"]}"#, r#"{"ok":true}"#),
            (Native, "record", "result draw\nplayed move a1\nok", "played move a1\nok"),
            (Native, "save a", "omitted clocks rule\nok", "omitted rule\nok"),
            (Native, "save a", "omitted clocks\nok", "ok"),
            (Native, "save a", r#"{"ok":true,"omitted":["clocks"]}"#, r#"{"ok":true}"#),
            (Native, "save a", r#"{"omitted":["rule","clocks"]}"#, r#"{"omitted":["rule"]}"#),
            (Native, "options", "option book on\noption hash 1", "option hash 1"),
            (Native, "go", "info depth 1 reach 9 nodes 5 pv 1,1", "info depth 1 nodes 5 pv 1,1"),
            (
                Native,
                "go",
                "{\"hint\":1}\n{\"info\":{\"winrate\":0.500,\"reach\":9,\"depth\":1}}",
                r#"{"info":{"winrate":0.500,"depth":1}}"#,
            ),
            (
                Native,
                "eval",
                r#"{"policy":[{"cell":[0,1],"n":2}]}"#,
                r#"{"policy":[{"cell":[0,1]}]}"#,
            ),
            (Ugi, "ugi", "option name Book type check\ncopyright us\nugiok", "ugiok"),
            (Ugi, "go", "info string thinking\nbestmove a1", "bestmove a1"),
            (Gomocup, "BEGIN", "MESSAGE book move\nDEBUG a b\n7,7", "7,7"),
            (Gtp, "1 list_commands", "=1 boardsize\nloadsgf\nname", "=1 boardsize\nname"),
        ] {
            assert_eq!(left(dialect, command, new, old), old);
            assert_eq!(left(dialect, command, new, new), new);
        }
    }

    #[test]
    fn output_from_the_first_release_is_kept() {
        use Dialect::*;
        for (dialect, command, reply) in [
            (Native, "move a1", "line a1\nresult black wins\nok"),
            (Native, "move a1", r#"{"ok":true,"line":["a1"],"result":"black wins"}"#),
            (Native, "undo", r#"{"ok":false,"error":"no-game","message":"none"}"#),
            (Native, "show", "  a\n1 *\n1x1, 1 in a row, freestyle: black wins"),
            (Native, "save a", "omitted rule"),
            (Native, "resign", "result white wins"),
            (Ugi, "position", "info string error: no position"),
            (Yixin, "yxswap2step2", "MESSAGE SWAP2 SWAP1 YES\nERROR no"),
            (Gtp, "gogui-rules_board", "= X.\nOO"),
        ] {
            assert_eq!(left(dialect, command, reply, ""), reply);
        }
    }
}
