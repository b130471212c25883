//! Lines typed on a terminal, with editing and history.

use std::io::{self, ErrorKind, IsTerminal};

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

pub enum Typed {
    /// Input that is not valid text becomes U+FFFD.
    Line(String),
    /// Ctrl-D, or the terminal was closed.
    End,
    /// Ctrl-C.
    Interrupt,
}

pub struct Editor(Box<DefaultEditor>);

impl Editor {
    /// `None` unless both input and output are a terminal.
    pub fn open() -> Option<Self> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return None;
        }
        let config = Config::builder().auto_add_history(true).build();
        DefaultEditor::with_config(config).ok().map(Box::new).map(Self)
    }

    pub fn read(&mut self, prompt: &str) -> Typed {
        match self.0.readline(prompt) {
            Ok(line) => Typed::Line(line),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                Typed::Line(char::REPLACEMENT_CHARACTER.into())
            }
            Err(ReadlineError::Interrupted) => Typed::Interrupt,
            Err(_) => Typed::End,
        }
    }
}
