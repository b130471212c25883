//! The native protocol, as `protocol.md` describes it. The commands are in `commands`.

mod arguments;
mod commands;
mod error;
pub mod replies;
pub mod reply;
mod session;

use std::mem;

use self::commands::Command;
pub use self::commands::is_command;
use self::error::Error;
pub use self::error::ErrorCode;
use self::reply::Reply;
pub use self::session::NativeSession;
use super::connection::{Connection, Session};
use super::options::Format;
use crate::engine::Engine;
use crate::text::lines::{Line, MAX_LINE};
use crate::text::words;

impl Session for NativeSession {
    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(parsed) = parse(line).transpose() else { return };
        let executed = parsed.and_then(|(command, arguments)| {
            Ok((command.name(), command.execute(arguments, self, connection)?))
        });
        let succeeded = executed.as_ref().ok().map(|&(name, _)| name);
        match executed {
            Ok((_, reply)) => send(reply, self, connection),
            Err(error) => connection.outbox.refuse(error.render(self.style.format)),
        }
        for _ in 0..mem::take(&mut self.early_replies) {
            send(Reply::default(), self, connection);
        }
        // Commands change only the engine's game, and the record follows it here.
        if let (Ok(game), Some(record)) = (self.engine.game(), &mut self.record)
            && !record.tree.is_at(game)
        {
            record.follow(game, self.style.branches);
            self.awaits_reply = succeeded == Some("go");
        }
        if succeeded == Some("quit") {
            connection.outbox.close();
        }
    }

    fn idle(&mut self, connection: &mut Connection) {
        if self.style.ponder && self.awaits_reply {
            connection.ponder(&mut self.engine);
        }
    }
}

/// The command on `line` and its arguments; `None` for a blank line or a comment.
fn parse(line: &Line) -> Result<Option<(&'static Command, &str)>, Error> {
    let too_long =
        |_| ErrorCode::TooLong.because(format!("a line may have at most {MAX_LINE} bytes"));
    let text = words::without_comment(line.text.as_ref().map_err(too_long)?);
    if words::is_blank(text) {
        return Ok(None);
    }
    if text.contains('\0') {
        return Err(ErrorCode::Encoding
            .because("the line contains NUL bytes and may be UTF-16; save the file as UTF-8"));
    }
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(ErrorCode::Encoding.because("the line is not UTF-8; save the file as UTF-8"));
    }
    let (name, arguments) = words::split_name(text);
    Ok(Some((Command::find(&name)?, arguments)))
}

fn send(reply: Reply, session: &NativeSession, connection: &mut Connection) {
    reply.render(session.style).iter().for_each(|line| connection.outbox.send(line));
    if session.style.format == Format::Text {
        connection.outbox.send("ok");
    }
}
