//! The native commands. To add one, give it an entry in [`COMMANDS`] and describe it in
//! `protocol.md`. If its reply has a new key, add that to `docs/replies.schema.json`.

use std::ops::ControlFlow;
use std::path::Path;

use nom::Parser;
use nom::combinator::opt;
use nom::multi::many0;

use super::arguments::{self, BookCommand, SearchArgs};
use super::error::{Error, ErrorCode, in_range};
use super::replies;
use super::reply::{Reply, Value, field};
use super::session::NativeSession;
use crate::engine;
use crate::game::notation::coords::{self, WrittenCell};
use crate::game::notation::{parse_decision, parse_new_game};
use crate::game::{self, Action, CELL_COUNT, Color, Game, Move};
use crate::protocol::connection::Connection;
use crate::protocol::options::Setting;
use crate::record::{Note, Record};
use crate::search::Observer;
use crate::storage::{self, FileError, Saved};
use crate::text::quoted;
use crate::text::words::{self, integer, whole, word};

/// The number of moves between two `info` lines of `perft`.
const PERFT_REPORT_STEP: u64 = 100_000_000;
/// The number of moves between two checks for `stop` in `perft`.
const PERFT_CHECK_STEP: u64 = 4_000;
/// The number of nodes between two `info` lines of `solve`.
const SOLVE_REPORT_STEP: u64 = 5_000_000;
/// The most games that `games` lists at a time.
const MAX_ENTRIES: usize = 100;

// Lines of help that several commands share.
const CELL: &str =
    "CELL is ROW COL, from 0 0 at the top left, or a name such as d3; see the option coords";
const FILE: &str = "a FILE with spaces in its path goes in \"quotes\"";
const LIMITS: &str = "LIMITS are any of: nodes N, depth N, movetime TIME, btime TIME, wtime TIME, binc TIME, winc TIME, infinite; a TIME is in milliseconds, or has a unit as in 1.5s";

/// A command's help, and the function that runs it.
pub struct Command {
    /// The name, followed by the arguments. If there are none, `run` need not check for them.
    usage: &'static str,
    summary: &'static str,
    /// Further lines for `help NAME`.
    details: &'static [&'static str],
    run: fn(&mut NativeSession, Call) -> Result<Reply, Error>,
}

impl Command {
    /// The command called `name`, which is in lower case.
    pub fn find(name: &str) -> Result<&'static Self, Error> {
        COMMANDS.iter().find(|command| command.name() == name).ok_or_else(|| unknown(name))
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    pub fn execute(
        &'static self,
        arguments: &str,
        session: &mut NativeSession,
        connection: &mut Connection,
    ) -> Result<Reply, Error> {
        if self.usage == self.name() && !words::is_blank(arguments) {
            return Err(self.usage_error());
        }
        (self.run)(session, Call { command: self, arguments, connection })
    }

    fn usage_error(&self) -> Error {
        ErrorCode::Syntax.because(format!("usage: {}", self.usage))
    }
}

/// Whether `text` starts with the name of a native command.
pub fn is_command(text: &str) -> bool {
    let (name, _) = words::split_name(text);
    COMMANDS.iter().any(|command| command.name() == name)
}

/// The error for an unknown command, which suggests a similar one.
fn unknown(name: &str) -> Error {
    let names =
        COMMANDS.iter().map(Command::name).filter(|known| known.len().abs_diff(name.len()) <= 2);
    let distances = names.map(|known| (strsim::osa_distance(known, name), known));
    let nearest = distances.filter(|&(distance, known)| distance <= (known.len() / 2).min(2)).min();
    let advice =
        nearest.map_or("help lists them".to_owned(), |(_, known)| format!("did you mean {known}?"));
    ErrorCode::UnknownCommand.because(format!("{} is not a command; {advice}", quoted(name)))
}

/// One invocation of a command.
struct Call<'a, 'w> {
    command: &'static Command,
    /// The rest of the line after the command's name.
    arguments: &'a str,
    /// For sending progress and watching for `stop`. The reply itself is returned.
    connection: &'a mut Connection<'w>,
}

impl<'a> Call<'a, '_> {
    /// Parses all of the arguments, or fails with the command's usage.
    fn parse<T>(
        &self,
        parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    ) -> Result<T, Error> {
        whole(parser, self.arguments).ok_or_else(|| self.command.usage_error())
    }
}

/// All commands, in the order of `help`.
static COMMANDS: &[Command] = &[
    Command {
        usage: "newgame ROWS COLS K [RULE] | tictactoe | gomoku | RULE",
        summary: "start a game",
        details: &[
            "sides are 1 to 32; RULE is freestyle, standard, renju, caro or caro-exact",
            "add opening swap2, soosyrv-8, taraguchi-10, yamaguchi, rif, pro or long-pro to use that opening rule",
        ],
        run: new_game,
    },
    Command {
        usage: "move CELL",
        summary: "play a move",
        details: &[CELL],
        run: |session, call| play(session, &[call.parse(arguments::one_move)?]),
    },
    Command {
        usage: "moves CELL...",
        summary: "play several moves, all or none",
        details: &[CELL, "names may run together, as in h8i9j10; pass may stand for a cell"],
        run: |session, call| play(session, &call.parse(arguments::move_list)?),
    },
    Command {
        usage: "pass",
        summary: "pass the turn; two passes in a row draw the game",
        details: &["in renju, black must pass when every empty cell is forbidden"],
        run: |session, _| play(session, &[None]),
    },
    Command {
        usage: "choose black|white",
        summary: "take a colour, where the opening rule allows a swap",
        details: &[],
        run: decision,
    },
    Command {
        usage: "declare N",
        summary: "name the number of fifth moves, under soosyrv-8",
        details: &[],
        run: decision,
    },
    Command {
        usage: "offer CELL...",
        summary: "offer fifth moves, no two of them symmetric",
        details: &[CELL],
        run: decision,
    },
    Command {
        usage: "select CELL",
        summary: "keep one of the fifth moves offered",
        details: &[CELL],
        run: decision,
    },
    Command {
        usage: "go [LIMITS] [level LEVEL] [only|except CELL...]",
        summary: "let the engine choose a move and play it",
        details: &[LIMITS, "level applies to this move only"],
        run: go,
    },
    Command {
        usage: "analyze [LIMITS] [multipv N] [only|except CELL...]",
        summary: "show the best moves without playing",
        details: &[LIMITS],
        run: analyze,
    },
    Command {
        usage: "defend [LIMITS]",
        summary: "list the moves that are not proven to lose, and those that are",
        details: &[LIMITS],
        run: defend,
    },
    Command {
        usage: "solve [fours [shortest]|threats] [all] [LIMITS] [proof FILE] [checkpoint FILE]",
        summary: "prove who wins with perfect play",
        details: &[
            "fours and threats look only for a win by continuous fours or threats; all also gives the value of every move",
            "shortest gives a pv with the fewest fours",
            "proof writes a certificate for inarow verify; checkpoint saves the progress for a later run",
            LIMITS,
            FILE,
        ],
        run: solve,
    },
    Command {
        usage: "undo [N]",
        summary: "take back the last move, or N moves",
        details: &[],
        run: undo,
    },
    Command {
        usage: "redo [N]",
        summary: "go forward one move, or N, along the branch last visited",
        details: &[],
        run: redo,
    },
    Command {
        usage: "variations",
        summary: "list the known moves from here, the main one first",
        details: &[],
        run: variations,
    },
    Command {
        usage: "comment [\"TEXT\"...]",
        summary: "set the position's comment, or print it",
        details: &["each TEXT is one line; double a quote to include it"],
        run: comment,
    },
    Command {
        usage: "label CELL \"TEXT\"",
        summary: "label a cell of this position; \"\" removes the label",
        details: &[CELL],
        run: label,
    },
    Command {
        usage: "tree",
        summary: "list the game tree, depth first",
        details: &[],
        run: |session, _| Ok(replies::tree(session.record()?, session.style.coords)),
    },
    Command {
        usage: "promote",
        summary: "make the line to this position the main one",
        details: &[],
        run: promote,
    },
    Command {
        usage: "delete",
        summary: "take back the last move, and delete it and all that follows it",
        details: &[],
        run: delete,
    },
    Command {
        usage: "record",
        summary: "give the names, the labels, and the actions before and after this position",
        details: &[],
        run: |session, _| {
            Ok(replies::record(session.record()?, session.origin.as_ref(), session.style.coords))
        },
    },
    Command {
        usage: "setup DIAGRAM [black|white] | black CELL... white CELL... [turn black|white]",
        summary: "set up any position, and the side to move",
        details: &[
            "DIAGRAM is the rows from the top, joined by /, of x (black), o (white) and . (empty)",
        ],
        run: set_up,
    },
    Command { usage: "show [compact]", summary: "draw the board", details: &[], run: show },
    Command {
        usage: "status",
        summary: "describe the game for a program",
        details: &[],
        run: |session, _| Ok(replies::status(session.engine.game()?)),
    },
    Command { usage: "legal", summary: "list the legal moves", details: &[], run: legal },
    Command {
        usage: "forbidden",
        summary: "list the cells that renju forbids to black",
        details: &[],
        run: forbidden,
    },
    Command {
        usage: "eval",
        summary: "give the evaluation and the policy, without a search",
        details: &[],
        run: |session, _| Ok(replies::evaluation(session.engine.evaluate()?)),
    },
    Command { usage: "threats", summary: "list both sides' threats", details: &[], run: threats },
    Command {
        usage: "perft DEPTH",
        summary: "count the move sequences of that length",
        details: &[],
        run: perft,
    },
    Command {
        usage: "load FILE [RULE] [number N] [moves N] [encoding NAME]",
        summary: "read a game from an SGF, RenLib, PGN, RenjuNet, Piskvork, Yixin or move string file",
        details: &[
            FILE,
            "number N picks one of several games, and moves N stops after that many moves",
            "encoding NAME, such as gbk or windows-1251, is for files that do not declare one",
        ],
        run: load,
    },
    Command {
        usage: "games FILE [RULE] [number N] [encoding NAME] [\"TEXT\"]",
        summary: "list a file's games, 100 at a time",
        details: &[
            FILE,
            "number N starts at that game, and TEXT lists only the games whose players, event or date contain it",
        ],
        run: games,
    },
    Command {
        usage: "save FILE",
        summary: "write the game as .sgf, .lib, .psq, .txt (a move string), .pgn (PlayOK), .rif, .sav or .pos",
        details: &[
            FILE,
            "saving to the loaded file replaces this game and keeps the file's other games",
        ],
        run: save,
    },
    Command {
        usage: "review [LIMITS] [from N]",
        summary: "score each move played, and grade the mistakes",
        details: &[LIMITS],
        run: review,
    },
    Command {
        usage: "book [games | load ID | forget [all]]",
        summary: "list what the book knows of this position",
        details: &[
            "set book FILE opens or creates a book, in which analyze, solve and review store what they find",
            "games lists the games that reached this position, and load starts one of them",
            "forget drops what searches found here; with all, also the comment, labels, claim and games",
        ],
        run: book,
    },
    Command {
        usage: "strategy",
        summary: "say what the certificate of the option strategy proves",
        details: &[],
        run: strategy,
    },
    Command {
        usage: "set NAME VALUE",
        summary: "change an option",
        details: &[
            "NAME is level, seed, coords, stones, threads, hash, info, format, winrate, variety, ponder, branches, book, remember or strategy",
        ],
        run: set,
    },
    Command {
        usage: "options",
        summary: "list the options and their values",
        details: &[],
        run: |session, _| Ok(replies::options(&session.engine, session.style)),
    },
    Command {
        usage: "id",
        summary: "name the engine and its version",
        details: &[],
        run: |_, _| Ok(replies::id()),
    },
    Command {
        usage: "help [COMMAND]",
        summary: "list the commands, or explain one",
        details: &[],
        run: help,
    },
    Command {
        usage: "isready",
        summary: "answer readyok",
        details: &[],
        run: |_, _| Ok(Reply::default().with("readyok", Value::Flag)),
    },
    Command {
        usage: "stop",
        summary: "stop the searches requested so far",
        details: &[],
        run: |_, _| Ok(Reply::default()),
    },
    Command { usage: "quit", summary: "exit", details: &[], run: |_, _| Ok(Reply::default()) },
];

// Playing.

fn new_game(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    session.start(Record::new(call.parse(parse_new_game)??), None);
    Ok(Reply::default())
}

/// Plays `moves`, in which `None` is a pass.
fn play(session: &mut NativeSession, moves: &[Option<WrittenCell>]) -> Result<Reply, Error> {
    let mut cells = session.locate(&Vec::from_iter(moves.iter().flatten().copied()))?.into_iter();
    let located = |cell: &Option<_>| {
        cell.and_then(|_| cells.next()).map_or(Action::Move(Move::Pass), Action::from)
    };
    session.act(&Vec::from_iter(moves.iter().map(located)))
}

/// `choose`, `declare`, `offer` and `select`.
fn decision(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let line = format!("{} {}", call.command.name(), call.arguments);
    let written = whole(parse_decision, &line).ok_or_else(|| call.command.usage_error())?;
    let action = written.locate(|cell| Ok::<_, Error>(session.locate(&[cell])?[0]))?;
    session.act(&[action])
}

fn set_up(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (stones, turn) = call.parse(arguments::setup)?;
    let (stones, rules) = (stones?, session.engine.game()?.rules());
    let position =
        stones.position(rules, turn, session.style.coords, |written| session.locate(written))?;
    let game =
        Game::from_position(position).map_err(|error| ErrorCode::BadPosition.because(error))?;
    session.engine.set_game(game.clone());
    session.set_record(Record::new(game), None);
    Ok(Reply::default())
}

// Searching.

fn go(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let args = call.parse(SearchArgs::parser(&["only", "except", "level"]))??;
    let game = session.engine.game()?;
    let (limits, is_opening) = (session.limits(&args, game.actor())?, game.stage().is_some());
    let (engine, mut observer) = session.observed(call.connection, &limits, session.style.info)?;
    let usual = engine.level();
    engine.set_level(args.level.unwrap_or(usual));
    let action = engine.decide(&limits, &mut observer);
    engine.set_level(usual);
    let action = action?;
    observer.await_end();
    let coords = session.style.coords;
    let reply = Reply::default()
        .with_some("action", is_opening.then(|| Value::Text(action.command(coords))))
        .with_some("bestmove", action.played().map(|it| replies::best_move(it, coords)));
    Ok(reply.and(session.act(&[action])?))
}

fn analyze(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let args = call.parse(SearchArgs::parser(&["only", "except", "multipv"]))??;
    let limits = session.limits(&args, session.engine.game()?.actor())?;
    let (engine, mut observer) = session.observed(call.connection, &limits, true)?;
    let line = engine.analyze(&limits, &mut observer)?;
    let best = line.moves(&observer.root)[0];
    observer.await_end();
    Ok(Reply::default().with("bestmove", replies::best_move(best, session.style.coords)))
}

fn defend(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let args = call.parse(SearchArgs::parser(&[]))??;
    let limits = session.limits(&args, session.engine.game()?.actor())?;
    let (engine, mut observer) = session.observed(call.connection, &limits, false)?;
    let defence = engine.defend(&limits, &mut observer)?;
    observer.await_end();
    Ok(replies::defence(defence))
}

fn solve(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (request, args) = call.parse(arguments::solve)??;
    let limits = session.limits(&args, session.engine.game()?.position().turn())?;
    if let Some(path) =
        request.proof.as_ref().or(request.checkpoint.as_ref()).filter(|_| session.files.is_some())
    {
        return Err(FileError::new(
            path,
            "proofs and checkpoints are not available in this session",
        )
        .into());
    }
    let (engine, mut observer) = session.observed(call.connection, &limits, false)?;
    let mut reported = 0;
    let solution = request.run(engine, &limits, &mut |nodes| {
        if nodes >= reported + SOLVE_REPORT_STEP {
            reported += SOLVE_REPORT_STEP;
            observer.send_progress(replies::node_count(reported));
        }
        !observer.should_stop()
    })?;
    Ok(replies::solution(&solution, session.engine.game()?.position(), session.style.coords))
}

fn review(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let args = call.parse(SearchArgs::parser(&["from"]))??;
    let limits = [&session.limits(&args, Color::Black)?, &session.limits(&args, Color::White)?];
    let (engine, mut observer) = session.observed(call.connection, limits[0], false)?;
    let reviews = engine.review_by_color(limits, args.from.unwrap_or(1), &mut observer)?;
    Ok(replies::review(&reviews, session.style))
}

fn perft(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let depth = in_range("depth", call.parse(integer)?, 0..=CELL_COUNT)?;
    let Connection { inbox, outbox } = call.connection;
    let count = game::perft(session.engine.game()?, depth, |moves| {
        if moves % PERFT_CHECK_STEP != 0 {
            return ControlFlow::Continue(());
        }
        if moves % PERFT_REPORT_STEP == 0 {
            outbox.send(replies::node_count(moves).progress(session.style));
        }
        match outbox.is_closed() || inbox.holds_stop() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    Ok(Reply::default().with_some("nodes", count))
}

// Looking at the position.

fn show(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let layout = call.parse(arguments::layout)?;
    Ok(replies::show(session.engine.game()?, layout, session.style))
}

fn legal(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    Ok(Reply::default().with("legal", Value::list(session.engine.game()?.legal_moves())))
}

fn forbidden(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    Ok(Reply::default().with("forbidden", Value::list(session.engine.game()?.forbidden_moves())))
}

fn threats(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    Ok(replies::threats(session.engine.threats()?, session.engine.game()?.position()))
}

// The game tree.

fn undo(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    session.engine.undo(arguments::move_count(call.parse(opt(integer))?)?)?;
    Ok(Reply::default())
}

fn redo(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let count = arguments::move_count(call.parse(opt(integer))?)?;
    let moves = session.record()?.continuation(count);
    match moves.len() {
        known if known == count => session.act(&moves),
        0 => Err(ErrorCode::NothingToRedo.because("no move is known from here")),
        known => Err(ErrorCode::NothingToRedo.because(format!("the line ends after {known} more"))),
    }
}

fn variations(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    let actions = session.record()?.variations();
    let values = actions.iter().map(|action| replies::variation(action, session.style.coords));
    Ok(Reply::default().with_each(field, "variation", values))
}

fn promote(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    session.record_mut()?.promote();
    Ok(Reply::default())
}

fn delete(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    session.engine.undo(1)?;
    session.record_mut()?.delete();
    Ok(Reply::default())
}

fn comment(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let lines = call.parse(many0(words::quoted_text))?;
    let (old, new) = (session.record()?.comment(), lines.join("\n"));
    if lines.is_empty() {
        return Ok(Reply::default().with("comment", Value::Text(old)));
    }
    if let Some(book) = session.engine.book_to_write() {
        book.edit_comment(session.engine.game()?, &old, &new)?;
    }
    session.record_mut()?.set_comment(&new);
    Ok(Reply::default())
}

fn label(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (cell, text) = call.parse((coords::cell, words::quoted_text))?;
    let cell = session.locate(&[cell])?[0];
    if let Some(book) = session.engine.book_to_write() {
        let old = session.record()?.labels().into_iter().find(|&(other, _)| other == cell);
        book.edit_label(session.engine.game()?, cell, &old.unzip().1.unwrap_or_default(), &text)?;
    }
    session.record_mut()?.set_label(cell, &text);
    Ok(Reply::default())
}

// Files and the book.

fn load(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (path, selection) = call.parse((words::path, arguments::selection))?;
    let (path, selection) = (Path::new(path), selection?);
    let (record, origin) = session.open(path, selection)?.read(selection.game.unwrap_or(1))?;
    let others = (record.has_next && selection.game.is_none()).then(|| {
        format!("this is the first of {} games; 'number N' picks another", origin.game_count())
    });
    let reply = replies::notes(others.into_iter().chain(record.notes.iter().map(Note::to_string)));
    session.start(record, Some(origin));
    Ok(reply)
}

fn games(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (path, selection, text) =
        call.parse((words::path, arguments::selection, opt(words::quoted_text)))?;
    let (path, selection, text) = (Path::new(path), selection?, text.unwrap_or_default());
    let (origin, text) = (session.open(path, selection)?, text.to_lowercase());
    let numbers = selection.game.unwrap_or(1)..=origin.game_count();
    let mut entries = numbers.filter_map(|number| replies::entry(&origin, number, &text));
    Ok(Reply::default()
        .with("games", origin.game_count())
        .with_each(field, "entry", entries.by_ref().take(MAX_ENTRIES))
        .with_some("more", entries.next().map(|_| Value::Flag)))
}

fn save(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let path = Path::new(call.parse(words::path)?);
    let record = session.record.as_ref().ok_or(engine::Error::NoGame)?;
    let from_bottom = session.style.coords.counts_from_bottom();
    let Some(host) = &session.files else {
        return Ok(replies::omissions(storage::save_record(
            path,
            record,
            from_bottom,
            session.origin.as_mut(),
        )?));
    };
    let in_place = match session.origin.as_ref().filter(|origin| origin.path() == path) {
        Some(origin) => origin.replace(record)?,
        None => None,
    };
    let Saved { bytes, omissions } =
        in_place.map_or_else(|| storage::encode_record(path, record, from_bottom), Ok)?;
    host.write_file(&path.to_string_lossy(), bytes);
    Ok(replies::omissions(omissions))
}

fn book(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let command = call.parse(arguments::book_command)??;
    let no_book = || ErrorCode::BadOption.because("no book is open; use set book FILE");
    let (book, reply) = (session.engine.book().ok_or_else(no_book)?, Reply::default());
    let position = session.engine.game().map(Game::position);
    Ok(match command {
        BookCommand::Moves => replies::knowledge(book.lookup(position.clone()?)?, position?.turn()),
        BookCommand::Games => reply.with_each(
            field,
            "game",
            book.games(position?)?.into_iter().map(replies::book_game),
        ),
        BookCommand::Forget => book.forget(position?).map(|()| reply)?,
        BookCommand::ForgetAll => book.forget_all(position?).map(|()| reply)?,
        BookCommand::Load(id) => {
            let record = book.game(id)?;
            let notes = replies::notes(&record.notes);
            session.start(record, None);
            notes
        }
    })
}

fn strategy(session: &mut NativeSession, _: Call) -> Result<Reply, Error> {
    let missing = || ErrorCode::BadOption.because("no strategy is open; use set strategy FILE");
    Ok(replies::proven(session.engine.strategy().ok_or_else(missing)?.claim()))
}

// The session.

fn set(session: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let (name, value) = call.parse(arguments::setting)?;
    let setting = Setting::parse(&name, &value)?;
    if let Setting::Book(Some(path)) | Setting::Strategy(Some(path)) = &setting
        && session.files.is_some()
    {
        let files = if name == "book" { "books" } else { "certificates" };
        let cause = format!("{files} are not available in this session");
        return Err(FileError::new(path, cause).into());
    }
    setting.apply(&mut session.engine, &mut session.style)?;
    Ok(Reply::default())
}

fn help(_: &mut NativeSession, call: Call) -> Result<Reply, Error> {
    let headline =
        |command: &Command| Value::Text(format!("{}: {}", command.usage, command.summary));
    let lines = match call.parse(opt(word))? {
        None => Vec::from_iter(COMMANDS.iter().map(headline)),
        Some(name) => {
            let command = Command::find(&name)?;
            [headline(command)].into_iter().chain(command.details.iter().map(Value::text)).collect()
        }
    };
    Ok(Reply::default().with_each(field, "help", lines))
}
