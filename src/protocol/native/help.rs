//! The list of commands, for `help` and for error messages.

use super::error::{Error, ErrorCode};
use crate::text::quoted;

#[derive(Debug, PartialEq, Eq)]
pub struct Topic {
    /// Starts with the command's name.
    pub usage: &'static str,
    pub summary: &'static str,
    pub details: &'static [&'static str],
}

const CELL: &str =
    "CELL is ROW COL, from 0 0 at the top left, or a name such as d3; see the option coords";
const FILE: &str = "a FILE with spaces in its path goes in \"quotes\"";
const LIMITS: &str = "LIMITS, in any mix: nodes N, depth N, movetime TIME, btime TIME, wtime TIME, binc TIME, winc TIME, infinite; a TIME is milliseconds, or such as 1.5s";

const fn topic(
    usage: &'static str,
    summary: &'static str,
    details: &'static [&'static str],
) -> Topic {
    Topic { usage, summary, details }
}

pub const TOPICS: &[Topic] = &[
    topic(
        "newgame ROWS COLS K [RULE] | tictactoe | gomoku | RULE",
        "start a game",
        &[
            "sides are 1 to 32; RULE is freestyle, standard, renju, caro or caro-exact",
            "add opening swap2, soosyrv-8, taraguchi-10, yamaguchi, rif, pro or long-pro to begin under that rule",
        ],
    ),
    topic("move CELL", "play a move", &[CELL]),
    topic(
        "moves CELL...",
        "play several moves, all or none",
        &[CELL, "names may run together, as in h8i9j10; pass may stand for a cell"],
    ),
    topic(
        "pass",
        "leave the board as it is; two passes in a row draw",
        &["in renju, black must pass when every empty cell is forbidden"],
    ),
    topic("choose black|white", "take a colour, where the opening rule allows a swap", &[]),
    topic("declare N", "name the number of fifth moves, under soosyrv-8", &[]),
    topic("offer CELL...", "offer fifth moves, of which no two are symmetric", &[CELL]),
    topic("select CELL", "keep one of the fifth moves offered", &[CELL]),
    topic(
        "go [LIMITS] [level LEVEL] [only|except CELL...]",
        "let the engine choose a move and play it",
        &[LIMITS, "level holds for this move alone"],
    ),
    topic(
        "analyze [LIMITS] [multipv N] [only|except CELL...]",
        "show the best moves without playing",
        &[LIMITS],
    ),
    topic(
        "defend [LIMITS]",
        "list the moves that are not proven to lose, and those that are",
        &[LIMITS],
    ),
    topic(
        "solve [fours [shortest]|threats] [all] [LIMITS] [proof FILE] [checkpoint FILE]",
        "prove who wins with perfect play",
        &[
            "fours and threats look only for a win by those; all also gives the value of every move",
            "shortest gives a pv with the fewest fours",
            "proof writes a certificate for inarow verify; checkpoint keeps the work for a later run",
            LIMITS,
            FILE,
        ],
    ),
    topic("undo [N]", "take back the last move, or N moves", &[]),
    topic("redo [N]", "go forward one move, or N, along the branch last visited", &[]),
    topic("variations", "list the known moves from here, the main one first", &[]),
    topic(
        "comment [\"TEXT\"...]",
        "set the position's comment, or print it",
        &["each TEXT is a line, within which two quotes stand for one"],
    ),
    topic(
        "label CELL \"TEXT\"",
        "label a cell of this position; \"\" takes the label away",
        &[CELL],
    ),
    topic("tree", "list the game tree, depth first", &[]),
    topic("promote", "make the line to this position the main one", &[]),
    topic("delete", "take back the last move, and delete it and all that follows it", &[]),
    topic(
        "record",
        "give the names, the labels, and the actions before and after this position",
        &[],
    ),
    topic(
        "setup DIAGRAM [black|white] | black CELL... white CELL... [turn black|white]",
        "place any stones, and say who moves",
        &["DIAGRAM is the rows from the top, joined by /, of x (black), o (white) and . (empty)"],
    ),
    topic("show [compact]", "draw the board", &[]),
    topic("status", "describe the game for a program", &[]),
    topic("legal", "list the legal moves", &[]),
    topic("forbidden", "list the cells that renju forbids to black", &[]),
    topic("eval", "give the evaluation and the policy, without a search", &[]),
    topic("threats", "list both sides' threats", &[]),
    topic("perft DEPTH", "count the move sequences of that length", &[]),
    topic(
        "load FILE [RULE] [number N] [moves N] [encoding NAME]",
        "read a game from an SGF, RenLib, PGN, RenjuNet, Piskvork, Yixin or move string file",
        &[
            FILE,
            "number N picks one of several games, and moves N stops after that many moves",
            "encoding NAME reads text that declares no encoding, such as gbk or windows-1251",
        ],
    ),
    topic(
        "games FILE [RULE] [number N] [encoding NAME] [\"TEXT\"]",
        "list a file's games, 100 at a time",
        &[
            FILE,
            "number N starts at that game, and TEXT picks those with it in a name, the event or the date",
        ],
    ),
    topic(
        "save FILE",
        "write the game as .sgf, .lib, .psq, .txt (a move string), .pgn (PlayOK), .rif, .sav or .pos",
        &[FILE, "in the file that was loaded it replaces that game, and keeps the others"],
    ),
    topic("review [LIMITS] [from N]", "score each move played, and grade the mistakes", &[LIMITS]),
    topic(
        "book [games | load ID | forget [all]]",
        "list what the book knows of this position",
        &[
            "set book FILE opens or creates a book, in which analyze, solve and review store what they find",
            "games lists the games that reached this position, and load starts one of them",
            "forget drops what searches found here; with all, also the comment, labels, claim and games",
        ],
    ),
    topic(
        "set NAME VALUE",
        "change an option",
        &[
            "NAME is level, seed, coords, stones, threads, hash, info, format, winrate, variety, ponder, branches, book or remember",
        ],
    ),
    topic("options", "list the options and their values", &[]),
    topic("id", "name the engine and its version", &[]),
    topic("help [COMMAND]", "list the commands, or explain one", &[]),
    topic("isready", "answer readyok", &[]),
    topic("stop", "end the searches asked for so far", &[]),
    topic("quit", "leave", &[]),
];

impl Topic {
    /// The topic of the command `name`, which is in lower case.
    pub fn find(name: &str) -> Result<&'static Self, Error> {
        TOPICS.iter().find(|topic| topic.name() == name).ok_or_else(|| unknown(name))
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn misuse(&self) -> Error {
        ErrorCode::Syntax.because(format!("usage: {}", self.usage))
    }
}

fn unknown(name: &str) -> Error {
    let names =
        TOPICS.iter().map(Topic::name).filter(|known| known.len().abs_diff(name.len()) <= 2);
    let distances = names.map(|known| (strsim::osa_distance(known, name), known));
    let nearest = distances.filter(|&(distance, known)| distance <= (known.len() / 2).min(2)).min();
    let advice =
        nearest.map_or("help lists them".to_owned(), |(_, known)| format!("did you mean {known}?"));
    ErrorCode::UnknownCommand.because(format!("{} is not a command; {advice}", quoted(name)))
}
