//! The native protocol, one command at a time.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use inarow::{Conversation, Dialect, Engine, Host, Storage};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often a search looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// As on a program's main thread.
const STACK_BYTES: usize = 8 << 20;

struct Output {
    lines: Sender<String>,
    is_stopped: AtomicBool,
}

impl Host for Output {
    fn write(&self, text: &str) {
        // The receiver lives as long as the conversation.
        let _ = self.lines.send(text.to_owned());
    }

    fn receive(&self, timeout: Duration) -> inarow::Input {
        thread::sleep(timeout);
        inarow::Input::Nothing
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

/// A conversation whose replies are JSON.
#[pyclass(frozen, module = "inarow._native")]
pub struct Session {
    state: Mutex<(Conversation, Receiver<String>)>,
    output: Arc<Output>,
}

#[pymethods]
impl Session {
    #[new]
    fn new() -> Self {
        let (lines, received) = mpsc::channel();
        let output = Arc::new(Output { lines, is_stopped: AtomicBool::new(false) });
        let mut conversation =
            Conversation::new(Engine::new(), Some(Dialect::Native), Storage::Disk, output.clone());
        conversation.send("set format json");
        received.try_iter().for_each(drop);
        Self { state: Mutex::new((conversation, received)), output }
    }

    /// The closing line of a command that takes no time.
    fn ask(&self, py: Python, command: &str) -> PyResult<String> {
        py.detach(|| {
            self.with_state(|conversation, lines| {
                conversation.send(command);
                Ok(lines.try_iter().last().unwrap_or_default())
            })
        })
    }

    /// Calls `on_line` with each line of the reply. An exception from that or from a signal handler
    /// stops the search, and is raised once `on_line` has been given the closing line.
    fn search(&self, py: Python, command: &str, on_line: Py<PyAny>) -> PyResult<()> {
        py.detach(|| {
            self.with_state(|conversation, lines| {
                self.output.is_stopped.store(false, Relaxed);
                // Python runs its signal handlers on this thread, so the search needs another.
                thread::scope(|scope| {
                    let search = thread::Builder::new()
                        .stack_size(STACK_BYTES)
                        .spawn_scoped(scope, || conversation.send(command))?;
                    let mut outcome = Ok(());
                    loop {
                        let had_finished = search.is_finished();
                        let line = lines.recv_timeout(SIGNAL_INTERVAL).ok();
                        let is_closing =
                            line.as_ref().is_some_and(|line| line.starts_with(r#"{"ok":"#));
                        let ends = is_closing || line.is_none() && had_finished;
                        if outcome.is_ok() || is_closing {
                            let step =
                                Python::attach(|py| {
                                    let signals = py.check_signals();
                                    signals.and(line.map_or(Ok(()), |line| {
                                        on_line.call1(py, (line,)).map(drop)
                                    }))
                                });
                            outcome = outcome.and(step);
                        }
                        if ends {
                            return outcome;
                        }
                        self.output.is_stopped.fetch_or(outcome.is_err(), Relaxed);
                    }
                })
            })
        })
    }

    /// Ends a search that another thread, or a progress callback, is waiting on.
    fn stop(&self) {
        self.output.is_stopped.store(true, Relaxed);
    }

    /// The row, the column and the unrounded probability of each move; none if `eval` would fail.
    fn policy(&self) -> PyResult<Vec<(usize, usize, f64)>> {
        self.with_state(|conversation, _| {
            let policy = conversation
                .engine()
                .evaluate()
                .map(|evaluation| evaluation.policy)
                .unwrap_or_default();
            Ok(policy
                .into_iter()
                .map(|(cell, probability)| (cell.row(), cell.col(), probability))
                .collect())
        })
    }
}

impl Session {
    /// It does not wait its turn, since a callback that asked again would wait for ever.
    fn with_state<T>(
        &self,
        work: impl FnOnce(&mut Conversation, &Receiver<String>) -> PyResult<T>,
    ) -> PyResult<T> {
        let mut state = self
            .state
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("the engine is busy with another call"))?;
        let (conversation, lines) = &mut *state;
        work(conversation, lines)
    }
}
