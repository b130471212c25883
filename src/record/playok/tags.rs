//! What PlayOK's tags mean.

/// The tags that are facts about the whole game, each with its SGF property.
pub const FACTS: [(&str, &str); 5] =
    [("Event", "EV"), ("Site", "PC"), ("Date", "DT"), ("Round", "RO"), ("TimeControl", "TM")];
/// The tags of the first and the second seat's ratings.
pub const RATING_TAGS: [&str; 2] = ["BlackElo", "WhiteElo"];
/// The SGF properties of black's and white's.
pub const RATING_PROPERTIES: [&str; 2] = ["BR", "WR"];
/// The SGF properties that the format holds.
pub const HELD: &[&str] = &["EV", "PC", "DT", "RO", "TM", "BR", "WR", "RE"];

/// The first numbers of `GameType`.
pub const PLAIN: usize = 60;
pub const SWAP2: usize = 61;
