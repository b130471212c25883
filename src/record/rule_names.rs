//! The names that other programs and RenjuNet give to rules.

use crate::game::Rule;

/// Substrings of titles, separated by `|`. The first matching row wins.
const HINTS: [(&str, Rule); 8] = [
    ("caro-exact|caro exact", Rule::CaroExact),
    ("caro", Rule::Caro),
    (
        "renju|rif|soosyrv|soosõrv|soosorv|yamaguchi|yamasyrv|taraguchi|tarannikov|taranikov|sakata|jonsson|lianhuan|swap-5|central ban|连珠|連珠|有禁|рэндзю",
        Rule::Renju,
    ),
    ("standard|exact", Rule::Standard),
    ("free|fastgame|无禁", Rule::Freestyle),
    // The opening rules of tournament gomoku, where exactly five wins.
    ("gomoku - |swap2|swap 2|swap-2|gomoku pro|long pro|longpro|long-pro", Rule::Standard),
    ("gomoku", Rule::Freestyle),
    ("classic", Rule::Renju),
];

/// The rule suggested by a title such as `Soosyrv-8` or `Standard2`.
pub fn hinted_rule(title: &str) -> Option<Rule> {
    let title = title.to_lowercase();
    let hint = HINTS.iter().find(|(parts, _)| parts.split('|').any(|part| title.contains(part)));
    hint.map(|&(_, rule)| rule)
}

/// The rule closest to a KataGomo settings string, and whether it matches exactly.
pub fn katagomo_rule(text: &str) -> Option<(Rule, bool)> {
    let text = text.to_lowercase();
    let settings = [
        ("basicrulefreestyle", Rule::Freestyle, true),
        ("basicrulestandard", Rule::Standard, true),
        ("basicrulerenju", Rule::Renju, true),
        ("sixwinrule_always", Rule::Caro, true),
        ("sixwinrule_never", Rule::CaroExact, true),
        // Here an overline that is blocked at both ends does not win.
        ("sixwinrule_caro", Rule::Caro, false),
    ];
    let (_, rule, is_same) = settings.into_iter().find(|(setting, ..)| text.contains(setting))?;
    let defaults =
        [("wallblock", "0"), ("vcnrule", "novc"), ("firstpasswin", "0"), ("maxmoves", "0")];
    let is_default = |(key, value): (&str, &str)| {
        text.split_once(key).is_none_or(|(_, rest)| rest.starts_with(value))
    };
    Some((rule, is_same && defaults.into_iter().all(is_default)))
}

/// The rule mentioned in free text such as a game's name. Only whole words count.
pub fn mentioned_rule(text: &str) -> Option<Rule> {
    let text = text.to_lowercase();
    let is_known = |word: &str| {
        matches!(word, "freestyle" | "swap")
            || HINTS[1..3].iter().any(|(parts, _)| parts.split('|').any(|part| part == word))
    };
    let words = Vec::from_iter(text.split(|it: char| !it.is_alphabetic()));
    (words.iter().any(|word| is_known(word))
        || words.contains(&"gomoku") && words.contains(&"standard"))
    .then(|| hinted_rule(&text))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_is_inferred_from_a_title() {
        for (titles, rule) in [
            (
                "Classic|Jonsson|LianHuan|Yamasyrv|Swap-5 free|Soosõrv-8|Taraguchi-10|RIF",
                Rule::Renju,
            ),
            ("Gomoku - Pro|Gomoku - Swap2|Gomoku - Long Pro|Swap2|Standard Gomoku", Rule::Standard),
            ("Gomoku|Classic gomoku|Gomoku - Freestyle|Freestyle Swap2|Fastgame", Rule::Freestyle),
        ] {
            titles
                .split('|')
                .for_each(|title| assert_eq!(hinted_rule(title), Some(rule), "{title}"));
        }
        let names = ["Renju (Soosyrv-8)", "A terrific classic", "Free game"];
        assert_eq!(names.map(mentioned_rule), [Some(Rule::Renju), None, None]);
    }
}
