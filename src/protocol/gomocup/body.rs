//! The lines between a command and its `DONE`.

use anyhow::{Context, Result, bail};

use super::command::{is_command, is_stop};
use crate::engine::Owner;
use crate::game::CELL_COUNT;
use crate::protocol::axes::{Pair, pair};
use crate::protocol::inbox::Inbox;
use crate::text::quoted;
use crate::text::words::{integer, keyword, whole};

/// Lines of `X,Y,FIELD`.
pub fn stones(inbox: &mut Inbox) -> Result<Vec<(Pair, Owner)>> {
    read(inbox, |text| match whole((pair, integer), text) {
        Some((cell, 1)) => Ok((cell, Owner::Mover)),
        Some((cell, 2)) => Ok((cell, Owner::Opponent)),
        Some((_, 3)) => bail!("field 3 belongs to the continuous game, which is not supported"),
        _ => bail!("{} is not a cell and then 1 or 2, as in 7,8,1", quoted(text)),
    })
}

/// Lines of `X,Y`.
pub fn cells(inbox: &mut Inbox) -> Result<Vec<Pair>> {
    read(inbox, |text| {
        whole(pair, text).with_context(|| format!("{} is not a cell, as in 7,8", quoted(text)))
    })
}

/// Drops a body, which may hold any text.
pub fn skip(inbox: &mut Inbox) {
    while inbox.take().is_some_and(|line| !line.text.as_deref().is_ok_and(is_done)) {}
}

/// Reads on past a bad line, so that the whole body gets one error. A command means that `DONE` was
/// left out, and stays in the inbox.
fn read<T>(inbox: &mut Inbox, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Ok(Vec::new());
    loop {
        inbox.wait();
        let line = inbox.peek().context("the input ended before DONE")?.clone();
        let text = line.command().filter(|text| !text.is_ok_and(is_stop));
        if text.is_some_and(|text| text.is_ok_and(is_command)) {
            bail!("DONE is missing");
        }
        inbox.take();
        match text {
            None => {}
            Some(Ok(text)) if is_done(text) => return items,
            Some(text) => {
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

fn is_done(text: &str) -> bool {
    whole(keyword("done"), text).is_some()
}
