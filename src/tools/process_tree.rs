//! Starting a program so that all its descendants end with it, or with us, however we end.

use std::io;
use std::process::{Child, Command};

/// Kills a program's descendants when dropped, or when we exit in any way. It is a process group
/// led by a watchdog shell, which kills the group when its pipe from us closes. The kernel closes
/// that pipe even on SIGKILL.
#[cfg(unix)]
pub struct ProcessTree {
    watchdog: Child,
}

#[cfg(unix)]
impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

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
pub struct ProcessTree {
    _job: win32job::Job,
}

#[cfg(windows)]
impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use std::os::windows::io::AsRawHandle;

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = command.spawn()?;
        // This fails only for a program that has already ended.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        Ok((Self { _job: job }, child))
    }
}
