//! What the tags mean.

use crate::record::result::Ending;

/// The tags that are facts about the whole game, each with its SGF property.
pub const FACTS: [(&str, &str); 5] =
    [("Event", "EV"), ("Site", "PC"), ("Date", "DT"), ("Round", "RO"), ("TimeControl", "TM")];
/// PlayOK's tags for the names and ratings of the first and second seat. Cute Chess swaps them.
pub const NAMES: [&str; 2] = ["Black", "White"];
pub const RATINGS: [&str; 2] = ["BlackElo", "WhiteElo"];
/// The SGF properties of black's and white's ratings.
pub const RATING_PROPERTIES: [&str; 2] = ["BR", "WR"];
/// The tags derived from the moves. They are not stored, since editing the game would make them
/// wrong.
pub const OF_MOVES: [&str; 6] = ["Result", "GameType", "Variant", "FEN", "SetUp", "PlyCount"];

pub const TERMINATION: &str = "Termination";
/// The values of the `Termination` tag. The first one listed for each ending is the one we write.
pub const ENDINGS: [(&str, Ending); 6] = [
    ("resignation", Ending::Resignation),
    ("time forfeit", Ending::Time),
    ("rules infraction", Ending::Foul),
    ("abandoned", Ending::Forfeit),
    ("illegal move", Ending::Forfeit),
    ("stalled connection", Ending::Forfeit),
];

/// The kinds of game in the `GameType` tag.
pub const PLAIN: usize = 60;
pub const SWAP2: usize = 61;

/// Converts the value of the tag `name` for its SGF property, if that can represent it.
pub fn to_sgf(name: &str, value: &str) -> Option<String> {
    match name {
        // PGN has `2024.03.??` where SGF has `2024-03`.
        "Date" => {
            let known =
                Vec::from_iter(value.split(['.', '-', '/']).take_while(|part| !part.contains('?')));
            let is_date = known
                .iter()
                .zip([4, 2, 2, 0])
                .all(|(part, digits)| part.len() == digits && is_number(part));
            is_date.then(|| known.join("-"))
        }
        "TimeControl" => is_number(value).then(|| value.to_owned()),
        _ => Some(value.to_owned()),
    }
}

/// The reverse of [`to_sgf`].
pub fn from_sgf(name: &str, value: &str) -> Option<String> {
    match (name, to_sgf(name, value)?) {
        ("Date", date) if date == value.replace('.', "-") => {
            Some(Vec::from_iter(date.split('-').chain(["??"; 2]).take(3)).join("."))
        }
        (_, same) => Some(same).filter(|same| same == value),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
