//! Helpers for running the program in tests.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Far longer than any test needs. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn spawn(args: &[&str]) -> Child {
    spawn_in(Path::new("."), args)
}

fn spawn_in(folder: &Path, args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Pipes in all of `input`, and closes the pipe.
pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Output {
    run_in(Path::new("."), args, input)
}

/// Like [`run`], in the working directory `folder`.
pub fn run_in(folder: &Path, args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = spawn_in(folder, args);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    thread::scope(|scope| {
        // The program may legitimately exit before it has read everything.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// The output of a run that must succeed with nothing on stderr.
pub fn replies(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(args, input);
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

pub fn is_closing(line: &str) -> bool {
    line == "ok" || line.starts_with("error ")
}

pub fn await_exit(child: &mut Child) -> ExitStatus {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    panic!("the program did not end");
}

/// A running program that the test talks to line by line.
pub struct Live {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(args: &[&str]) -> Self {
        let mut child = spawn(args);
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { stdin: child.stdin.take(), child, lines }
    }

    pub fn send(&mut self, line: &str) {
        self.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next line, or `None` once the output has ended.
    pub fn line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the program hangs");
        line.ok()
    }

    /// The lines up to and including the first that satisfies `last`.
    pub fn until(&mut self, last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| last(line)) {
            lines.push(self.line().unwrap_or_else(|| panic!("the output ended after {lines:?}")));
        }
        lines
    }

    /// Sends a native command, and returns its whole reply.
    pub fn ask(&mut self, command: &str) -> Vec<String> {
        self.send(command);
        self.until(is_closing)
    }

    /// Closes the input, and returns the remaining output. The program must then exit successfully.
    pub fn finish(mut self) -> Vec<String> {
        self.stdin = None;
        let rest = std::iter::from_fn(|| self.line()).collect();
        assert!(await_exit(&mut self.child).success());
        rest
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A temporary working directory for the program.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The exit status, and stdout followed by stderr.
    pub fn run(&self, args: &[&str], input: impl AsRef<[u8]>) -> (i32, String) {
        let Output { status, stdout, stderr } = run_in(self.path(), args, input);
        (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }
}
