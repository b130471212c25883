//! Running another program and talking to it line by line. It may hang, flood its output or die.

use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::platform::threads;
use crate::text::lines::{self, Line};

/// Splits a command line into a program and its arguments, with shell quoting.
pub fn split_command(line: &str) -> Result<Vec<String>> {
    // A bare path needs no quotes, even with spaces or backslashes.
    let words =
        if Path::new(line).is_file() { Some(vec![line.to_owned()]) } else { split_words(line) };
    words.filter(|words| !words.is_empty()).context("expected a command, with its quotes closed")
}

/// Like `shlex::split`, but a backslash before a file name is a Windows path separator, not an
/// escape.
fn split_words(line: &str) -> Option<Vec<String>> {
    // Hide such backslashes from `shlex` as NUL, which no argument can contain.
    let starts_name =
        |text: &str| text.starts_with(|next: char| next.is_alphanumeric() || "._-".contains(next));
    let (mut hidden, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('\\') {
        hidden += before;
        let starts_word = hidden.is_empty() || hidden.ends_with([' ', '"']);
        let (written, length) = match after.strip_prefix('\\') {
            Some(server) if starts_word && starts_name(server) => ("\0\0", 1),
            Some(_) => ("\\\\", 1),
            None if starts_name(after) => ("\0", 0),
            None => ("\\", 0),
        };
        hidden += written;
        rest = &after[length..];
    }
    Some(shlex::split(&(hidden + rest))?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Why no line could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// The program has closed its output.
    Ended,
    TimedOut,
}

/// A running program. Dropping it kills the program and all its descendants.
pub struct Child {
    process: process::Child,
    _tree: ProcessTree,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Line>,
}

impl Child {
    pub fn start(command: &mut Command) -> Result<Self> {
        let spawned = ProcessTree::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (tree, mut process) =
            spawned.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let mut stdin = process.stdin.take().expect("it is piped");
        let stdout = process.stdout.take().expect("it is piped");

        // Either pipe may block forever, so each gets its own thread.
        let (input, sent) = mpsc::channel::<Vec<u8>>();
        threads::spawn(move || sent.iter().try_for_each(|line| stdin.write_all(&line)))?;
        let (received, output) = mpsc::sync_channel(256);
        threads::spawn(move || {
            lines::read(stdout, |batch| batch.into_iter().all(|line| received.send(line).is_ok()))
        })?;
        Ok(Self { process, _tree: tree, input: Some(input), output })
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        // A program that has ended is noticed when its reply is read.
        let _ = self.input.as_ref().map(|input| input.send([line.as_ref(), b"\n"].concat()));
    }

    /// The next line. The deadline applies even if lines keep arriving.
    pub fn line(&mut self, deadline: Instant) -> Result<Line, ReadError> {
        let time_left =
            deadline.checked_duration_since(Instant::now()).ok_or(ReadError::TimedOut)?;
        self.output.recv_timeout(time_left).map_err(|error| match error {
            RecvTimeoutError::Timeout => ReadError::TimedOut,
            RecvTimeoutError::Disconnected => ReadError::Ended,
        })
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The exit status, if the program exits before the deadline.
    pub fn wait(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            match self.process.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Kills a program's descendants when dropped, or when we exit in any way. It is a process group
/// led by a watchdog shell, which kills the group when its pipe from us closes. The kernel closes
/// that pipe even on SIGKILL.
#[cfg(unix)]
struct ProcessTree {
    watchdog: process::Child,
}

#[cfg(unix)]
impl ProcessTree {
    fn spawn(command: &mut Command) -> io::Result<(Self, process::Child)> {
        use std::os::unix::process::CommandExt;

        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let tree = Self { watchdog };
        let child = command.process_group(tree.watchdog.id().cast_signed()).spawn()?;
        Ok((tree, child))
    }
}

#[cfg(unix)]
impl Drop for ProcessTree {
    fn drop(&mut self) {
        // `wait` closes the pipe first. It fails only if the watchdog is already gone.
        let _ = self.watchdog.wait();
    }
}

/// Kills a program's descendants when dropped, or when we exit in any way. It is a job object,
/// whose processes Windows ends when its last handle closes.
#[cfg(windows)]
struct ProcessTree {
    _job: win32job::Job,
}

#[cfg(windows)]
impl ProcessTree {
    fn spawn(command: &mut Command) -> io::Result<(Self, process::Child)> {
        use std::os::windows::io::AsRawHandle;

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = command.spawn()?;
        // This fails only for a program that has already ended.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        Ok((Self { _job: job }, child))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_and_shell_escapes_both_work() {
        for (line, words) in [
            (
                r"C:\engines\new.exe --weights .\nets\1.net",
                &[r"C:\engines\new.exe", "--weights", r".\nets\1.net"][..],
            ),
            (
                r#""C:\Program Files\a.exe" '..\b' \\server\c"#,
                &[r"C:\Program Files\a.exe", r"..\b", r"\\server\c"],
            ),
            (r#"my\ engine \"a C:\\b"#, &["my engine", "\"a", r"C:\b"]),
        ] {
            assert_eq!(split_command(line).unwrap(), words);
        }
    }
}
