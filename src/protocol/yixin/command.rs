//! The commands that start with `YX`.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;

use super::database_command::{FileCommand, ListCommand};
use super::dialogue::Step;
use crate::text::words::{count, integer, keyword, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Board,
    Best(usize),
    SearchDefend,
    Balance {
        moves: u32,
        target: i32,
    },
    Dialogue(Step),
    ShowForbidden,
    ShowInfo,
    ClearHash,
    Block,
    Unblock,
    UnblockAll,
    /// Lines follow, up to `done`.
    Database(ListCommand),
    /// A path follows, on a line of its own.
    DatabaseFile(FileCommand),
    SaveDatabase,
    CheckDatabase,
    Ignored,
    /// Lines follow, up to `done`.
    IgnoredWithBody,
    /// One line follows.
    IgnoredWithPath,
}

impl Command {
    /// Whether a list of cells follows it, up to `done`.
    pub fn has_cells(self) -> bool {
        matches!(self, Self::Board | Self::Block | Self::Unblock)
            || matches!(self, Self::Dialogue(step) if step.has_cells())
    }
}

/// Whether a conversation that opens with `text` comes from Yixin-Board.
pub fn is_greeting(text: &str) -> bool {
    let show_detail = (keyword("info"), keyword("show_detail")).map(drop);
    alt((keyword("yxshowinfo"), show_detail)).parse(text).is_ok()
}

/// `None` for an unknown command, and `Some(None)` for one with a bad argument.
pub fn parse(name: &str, rest: &str) -> Option<Option<Command>> {
    let balance = |moves| {
        let target = whole(opt(integer), rest)?.unwrap_or(0).try_into().ok()?;
        Some(Command::Balance { moves, target })
    };
    let best = || whole(integer, rest).filter(|&lines| lines > 0).map(count).map(Command::Best);
    let step = name.bytes().last().map_or(0, |digit| digit.wrapping_sub(b'0'));
    let name = name.strip_prefix("yx")?;
    let with_list = ListCommand::named(name).map(Command::Database);
    if let Some(command) = with_list.or(FileCommand::named(name).map(Command::DatabaseFile)) {
        return Some(Some(command));
    }
    Some(Some(match name {
        "nbest" => return Some(best()),
        "balanceone" => return Some(balance(1)),
        "balancetwo" => return Some(balance(2)),
        "swap2step1" | "swap2step2" | "swap2step3" => Command::Dialogue(Step::Swap2(step)),
        "soosorvstep1" | "soosorvstep2" | "soosorvstep3" | "soosorvstep4" | "soosorvstep5"
        | "soosorvstep6" => {
            // A missing number is refused once the body has been read.
            Command::Dialogue(Step::Soosyrv(step, integer(rest).map_or(0, |(_, it)| count(it))))
        }
        "board" => Command::Board,
        "searchdefend" => Command::SearchDefend,
        "showforbid" => Command::ShowForbidden,
        "showinfo" => Command::ShowInfo,
        "hashclear" => Command::ClearHash,
        "block" => Command::Block,
        "blockundo" => Command::Unblock,
        "blockreset" => Command::UnblockAll,
        "blockpathreset" => Command::Ignored,
        "savedatabase" => Command::SaveDatabase,
        "dbcheck" | "dbfix" => Command::CheckDatabase,
        name if has_body(name) => Command::IgnoredWithBody,
        name if has_path(name) => Command::IgnoredWithPath,
        _ => return None,
    }))
}

fn has_body(name: &str) -> bool {
    matches!(name, "blockpath" | "blockpathundo")
        || name.starts_with("querydatabase")
        || name.starts_with("deletedatabase")
        || name.starts_with("edit") && name.ends_with("database")
}

fn has_path(name: &str) -> bool {
    matches!(name, "hashdump" | "hashload") || name.starts_with("dbto")
}
