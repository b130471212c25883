//! The WebSocket of one tab. Text messages carry the native protocol. Binary messages carry files:
//! to the engine for the next `load`, and to the page from a `save`.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use tokio::sync::mpsc as replies;

use crate::engine::Engine;
use crate::platform::{files, threads};
use crate::protocol::{Conversation, Dialect, Host, Input, Storage};
use crate::text::lines::MAX_LINE;

pub const MAX_MESSAGE: usize = (files::MAX_MEGABYTES as usize) << 20;
/// Larger than the line limit, so that an overlong line gets an error reply instead of a
/// disconnect.
const MAX_TEXT: usize = 4 * MAX_LINE;
/// A page with this many unprocessed messages is disconnected.
const MAX_WAITING: usize = 64;

struct Tab {
    commands: Mutex<Receiver<String>>,
    replies: replies::Sender<Message>,
    upload: Mutex<Option<Vec<u8>>>,
}

impl Tab {
    fn reply(&self, message: Message) {
        // A closed tab is reported by `is_stopped`.
        let _ = self.replies.blocking_send(message);
    }
}

impl Host for Tab {
    fn write(&self, text: &str) {
        self.reply(Message::text(text));
    }

    fn receive(&self, timeout: Duration) -> Input {
        match self.commands.lock().expect("no holder panics").recv_timeout(timeout) {
            Ok(text) => Input::Lines(text),
            Err(RecvTimeoutError::Timeout) => Input::Nothing,
            Err(RecvTimeoutError::Disconnected) => Input::End,
        }
    }

    fn is_stopped(&self) -> bool {
        self.replies.is_closed()
    }

    fn read_file(&self, _: &str) -> Option<Vec<u8>> {
        self.upload.lock().expect("no holder panics").take()
    }

    fn write_file(&self, _: &str, bytes: Vec<u8>) {
        self.reply(Message::binary(bytes));
    }
}

/// Returns when either side closes, which also stops any search.
pub async fn run(mut socket: WebSocket, engine: Engine) {
    let ((commands, received), (sender, mut replies)) =
        (mpsc::sync_channel(MAX_WAITING), replies::channel(MAX_WAITING));
    let tab =
        Arc::new(Tab { commands: Mutex::new(received), replies: sender, upload: Mutex::default() });
    // A weak reference, so that the reply channel closes when the conversation ends.
    let uploads = Arc::downgrade(&tab);
    if threads::spawn(move || converse(&tab, engine)).is_err() {
        return;
    }
    loop {
        let goes_on = tokio::select! {
            reply = replies.recv() => match reply {
                Some(reply) => socket.send(reply).await.is_ok(),
                None => false,
            },
            message = socket.recv() => match (message, uploads.upgrade()) {
                (Some(Ok(Message::Text(text))), _) => text.len() <= MAX_TEXT && commands.try_send(text.as_str().to_owned()).is_ok(),
                (Some(Ok(Message::Binary(bytes))), Some(tab)) => {
                    *tab.upload.lock().expect("no holder panics") = Some(bytes.into());
                    true
                }
                (message, _) => matches!(message, Some(Ok(Message::Ping(_) | Message::Pong(_)))),
            },
        };
        if !goes_on {
            return;
        }
    }
}

fn converse(tab: &Arc<Tab>, engine: Engine) {
    let mut conversation =
        Conversation::new(engine, Some(Dialect::Native), Storage::Host, tab.clone());
    while !conversation.has_ended() {
        match tab.receive(Duration::MAX) {
            Input::Lines(text) => conversation.send(&text),
            Input::Nothing | Input::End => return,
        }
    }
}
