//! Parsing GTP commands.

use std::time::Duration;

use anyhow::{Context, Result};
use nom::branch::alt;
use nom::combinator::{opt, success, value};
use nom::multi::many0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::board::vertex;
use crate::game::Color;
use crate::game::notation::Point;
use crate::search::time;
use crate::text::words::{count, integer, keyword, split_name, whole, word};

/// The reply to `list_commands`.
pub const NAMES: [&str; 28] = [
    "boardsize",
    "clear_board",
    "final_score",
    "genmove",
    "gogui-interrupt",
    "gogui-rules_board",
    "gogui-rules_board_gfx",
    "gogui-rules_board_size",
    "gogui-rules_final_result",
    "gogui-rules_game_id",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "known_command",
    "komi",
    "list_commands",
    "lz-analyze",
    "lz-genmove_analyze",
    "name",
    "play",
    "protocol_version",
    "quit",
    "rectangular_boardsize",
    "reg_genmove",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
];

#[derive(Clone)]
pub enum Command {
    /// A command that always has this reply, and does nothing.
    Constant(&'static str),
    IsKnown(String),
    List,
    Quit,
    BoardSize {
        width: usize,
        height: Option<usize>,
    },
    Clear,
    /// The point is `None` for a pass.
    Play(Color, Option<Point>),
    Generate {
        color: Color,
        plays: bool,
    },
    Komi,
    Analyze(Analysis),
    /// A move, with reports on its search.
    GenerateAnalyzed(Analysis),
    Undo,
    TimeSettings {
        main: i128,
        period: i128,
        stones: i128,
    },
    TimeLeft {
        color: Color,
        time: i128,
        stones: i128,
    },
    Show,
    FinalScore,
    Size,
    Stones,
    Shading,
    LegalMoves,
    SideToMove,
    FinalResult,
}

/// The arguments of `lz-analyze`.
#[derive(Clone)]
pub struct Analysis {
    pub color: Option<Color>,
    /// The time between reports; `None` for no reports.
    pub interval: Option<Duration>,
    /// The `allow` (true) and `avoid` (false) clauses, each with its player and points. They
    /// restrict only the first move.
    pub restrictions: Vec<(bool, Color, Vec<Option<Point>>)>,
}

/// The id that the reply must repeat, which may be empty, and the rest of the line.
pub fn split_id(text: &str) -> (String, &str) {
    let (first, rest) = split_name(text);
    let is_id = first.bytes().all(|byte| byte.is_ascii_digit());
    if is_id { (first, rest) } else { (String::new(), text) }
}

/// The protocol prescribes the wording of the errors.
pub fn parse(text: &str) -> Result<Command> {
    use Command::*;
    let (name, rest) = split_name(text);
    let bare = |command| whole(success(command), rest);
    let generate = |plays| whole(color, rest).map(|color| Generate { color, plays });
    let command = match name.as_str() {
        "protocol_version" => bare(Constant("2")),
        "name" => bare(Constant("inarow")),
        "version" => bare(Constant(env!("CARGO_PKG_VERSION"))),
        "known_command" => whole(word, rest).map(IsKnown),
        "list_commands" => bare(List),
        "quit" => bare(Quit),
        "boardsize" | "rectangular_boardsize" => whole((integer, opt(integer)), rest)
            .map(|(width, height)| BoardSize { width: count(width), height: height.map(count) }),
        "clear_board" => bare(Clear),
        "komi" => rest.trim().parse::<f64>().ok().map(|_| Komi),
        "lz-analyze" => whole(analysis, rest).map(Analyze),
        "lz-genmove_analyze" => whole(analysis, rest).map(GenerateAnalyzed),
        "play" => whole((color, vertex), rest).map(|(color, point)| Play(color, point)),
        "genmove" => generate(true),
        "reg_genmove" => generate(false),
        "undo" => bare(Undo),
        "time_settings" => whole((integer, integer, integer), rest)
            .map(|(main, period, stones)| TimeSettings { main, period, stones }),
        "time_left" => whole((color, integer, integer), rest)
            .map(|(color, time, stones)| TimeLeft { color, time, stones }),
        "showboard" => bare(Show),
        "final_score" => bare(FinalScore),
        "gogui-interrupt" => bare(Constant("")),
        "gogui-rules_game_id" => bare(Constant("Inarow")),
        "gogui-rules_board_size" => bare(Size),
        "gogui-rules_board" => bare(Stones),
        "gogui-rules_board_gfx" => bare(Shading),
        "gogui-rules_legal_moves" => bare(LegalMoves),
        "gogui-rules_side_to_move" => bare(SideToMove),
        "gogui-rules_final_result" => bare(FinalResult),
        _ => anyhow::bail!("unknown command"),
    };
    command.context("syntax error")
}

pub fn is_command(text: &str) -> bool {
    NAMES.contains(&split_name(split_id(text).1).0.as_str())
}

/// GoGui stops a program that lists `gogui-interrupt` with this comment.
pub fn is_interrupt(text: &str) -> bool {
    text.trim() == "# interrupt"
}

fn analysis(input: &str) -> IResult<&str, Analysis> {
    let centiseconds = integer.map(|count| time::milliseconds(count.saturating_mul(10)));
    let interval = opt(preceded(opt(keyword("interval")), centiseconds));
    let kind = alt((value(true, keyword("allow")), value(false, keyword("avoid"))));
    let restriction = (kind, color, many0(vertex), integer)
        .map(|(allows, color, points, _)| (allows, color, points));
    let parts = (opt(color), interval, many0(restriction));
    parts
        .map(|(color, interval, restrictions)| Analysis {
            color,
            interval: interval.filter(|it| !it.is_zero()),
            restrictions,
        })
        .parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    let named = |name: String| match name.as_str() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        _ => None,
    };
    word.map_opt(named).parse(input)
}
