//! The lines between a command and its `DONE`.

use anyhow::{Context, Result, bail};

use super::command::{self, Command};
use crate::engine::Owner;
use crate::game::CELL_COUNT;
use crate::protocol::axes::{Pair, pair};
use crate::protocol::inbox::Inbox;
use crate::protocol::yixin::Comment;
use crate::text::quoted;
use crate::text::words::{integer, keyword, whole};

/// Is given the key and the value of each `INFO`, which may arrive even within a body.
pub type OnInfo<'a> = &'a mut dyn FnMut(&str, &str);

/// A line of `X,Y,FIELD`.
pub fn stone(text: &str) -> Result<(Pair, Owner)> {
    match whole((pair, integer), text) {
        Some((cell, 1)) => Ok((cell, Owner::Mover)),
        Some((cell, 2)) => Ok((cell, Owner::Opponent)),
        Some((_, 3)) => bail!("field 3 belongs to the continuous game, which is not supported"),
        _ => bail!("{} is not a cell and then 1 or 2, as in 7,8,1", quoted(text)),
    }
}

/// A line of `X,Y`.
pub fn cell(text: &str) -> Result<Pair> {
    whole(pair, text).with_context(|| format!("{} is not a cell, as in 7,8", quoted(text)))
}

/// Drops a body, which may hold any text, and may begin with a comment on the `command`'s own line.
pub fn skip(command: &str, inbox: &mut Inbox) {
    let mut comment = Comment::default();
    let mut is_last = |text: &str| comment.rest_of(text).is_some_and(is_done);
    if !is_last(command) {
        while inbox.take().is_some_and(|line| !line.text.as_deref().is_ok_and(&mut is_last)) {}
    }
}

/// Reads on past a bad line, so that the whole body gets one error. A command means that `DONE` was
/// left out, and stays in the inbox.
pub fn read<T>(inbox: &mut Inbox, parse: fn(&str) -> Result<T>, on_info: OnInfo) -> Result<Vec<T>> {
    let mut items = Ok(Vec::new());
    loop {
        inbox.wait();
        let line = inbox.peek().context("the input ended before DONE")?.clone();
        let text = line.command();
        if text.is_some_and(|text| text.is_ok_and(interrupts)) {
            bail!("DONE is missing");
        }
        inbox.take();
        let Some(text) = text else { continue };
        match text.ok().and_then(command::parse) {
            Some(Ok(Command::Info { key, value })) => on_info(&key, &value),
            Some(_) => {}
            None if text.is_ok_and(is_done) => return items,
            None => {
                items = items.and_then(|mut items| {
                    if items.len() == CELL_COUNT {
                        bail!("no board has more than {CELL_COUNT} cells");
                    }
                    items.push(parse(text?)?);
                    Ok(items)
                });
            }
        }
    }
}

/// Whether `text` is a command that cannot stand within a body.
pub fn interrupts(text: &str) -> bool {
    !matches!(command::parse(text), None | Some(Ok(Command::Stop | Command::Info { .. })))
}

pub fn is_done(text: &str) -> bool {
    whole(keyword("done"), text).is_some()
}
