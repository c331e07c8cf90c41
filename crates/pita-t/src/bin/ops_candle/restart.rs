//! Goes on in a new process after a line that spoils the device.
//!
//! On CUDA, an index out of range fails an assertion in the kernel. From then on every
//! call of that process fails, so the rows that follow would all look broken.

use std::env;
use std::io::{self, Write};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Tells a child how many lines the children before it have printed.
const PRINTED: &str = "TABLE_LINES_PRINTED";
/// The exit code of a child that has spoiled its device.
const SPOILED: i32 = 75;

/// Leaves the work to one child after another, then exits. In a child, it returns.
pub fn delegate() -> io::Result<()> {
    if printed().is_some() {
        return Ok(());
    }
    let mut lines = 0;
    loop {
        let child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(PRINTED, lines.to_string())
            .output()?;
        io::stdout().write_all(&child.stdout)?;
        if child.status.code() != Some(SPOILED) {
            io::stderr().write_all(&child.stderr)?;
            if child.status.success() {
                process::exit(0);
            }
            return Err(io::Error::other(child.status.to_string()));
        }
        // Its stderr is dropped: the driver writes a line for each thread, in any order.
        lines += child.stdout.iter().filter(|&&byte| byte == b'\n').count();
    }
}

/// Prints one line, unless an earlier child has. Ends this child if that spoiled it.
pub fn line(print: impl FnOnce(), spoiled: impl FnOnce() -> bool) {
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let Some(printed) = printed() else { return print() };
    if SEEN.fetch_add(1, Ordering::Relaxed) >= printed {
        print();
        if spoiled() {
            process::exit(SPOILED);
        }
    }
}

fn printed() -> Option<usize> {
    env::var(PRINTED).ok()?.parse().ok()
}
