//! Questions and answers, on a terminal or through pipes.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::Result;

use crate::protocol::{self, Dialect, Inbox, Log};
use crate::text;
use crate::tools::editor::{Editor, Typed};
use crate::tools::output::{stdout, styled_stdout};

/// The input has ended, or the user asked to quit. This is an error so that `?` unwinds every menu.
#[derive(Debug, thiserror::Error)]
#[error("goodbye")]
pub struct Left;

pub enum Console {
    /// The queue holds the remaining lines of a multi-line paste.
    Terminal(Editor, VecDeque<String>),
    Piped(Inbox),
}

impl Console {
    pub fn new() -> io::Result<Self> {
        Ok(match Editor::open() {
            Some(editor) => Self::Terminal(editor, VecDeque::new()),
            None => {
                Self::Piped(protocol::listen(io::stdin(), Some(Dialect::Native), Log::default())?.0)
            }
        })
    }

    /// The columns and lines of the terminal, if the output goes to one.
    pub fn screen(&self) -> Option<(usize, usize)> {
        let size = terminal_size::terminal_size_of(io::stdout());
        let size = size.map(|(width, height)| (width.0.into(), height.0.into()));
        io::stdout().is_terminal().then(|| size.unwrap_or((80, 24)))
    }

    /// Prints a line, stripping colours where they are not supported or wanted.
    pub fn say(&mut self, text: impl Display) -> Result<()> {
        Ok(writeln!(styled_stdout(), "{text}")?)
    }

    /// The next line typed, trimmed and safe to print.
    pub fn ask(&mut self, question: &str) -> Result<String> {
        let line = match self {
            Self::Terminal(editor, pasted) => {
                if pasted.is_empty() {
                    let Typed::Line(text) = editor.read(&format!("{question}: ")) else {
                        return Err(Left.into());
                    };
                    pasted.extend(text.lines().map(String::from));
                }
                pasted.pop_front().unwrap_or_default()
            }
            Self::Piped(inbox) => {
                writeln!(stdout(), "{question}:")?;
                inbox.take().ok_or(Left)?.text.unwrap_or_else(|too_long| format!("({too_long})"))
            }
        };
        Ok(text::escaped(line.replace(['\t', '\u{1a}'], " ").trim()))
    }

    /// Asks until `parse` accepts the answer, printing each error.
    pub fn ask_for<T>(
        &mut self,
        question: &str,
        mut parse: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<T> {
        loop {
            match parse(&self.ask(question)?) {
                Ok(value) => return Ok(value),
                Err(objection) => self.say(objection)?,
            }
        }
    }
}
