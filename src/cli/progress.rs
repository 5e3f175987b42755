//! A progress line on the terminal, for a run that turns out to be long.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, and once it has taken a while, shows `counter` until it ends.
pub fn showing<T>(
    terminal: Option<&mut (dyn Write + Send + '_)>,
    label: &str,
    counter: &AtomicUsize,
    work: impl FnOnce() -> T,
) -> T {
    let Some(terminal) = terminal else { return work() };
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = PATIENCE;
            // A terminal that has gone away is no reason to stop the work.
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let _ =
                    write!(terminal, "\r{label}: {}", counter.load(Ordering::Relaxed)).and_then(|()| terminal.flush());
                wait = TICK;
            }
            let _ = write!(terminal, "{}", if wait == TICK { "\r\x1b[K" } else { "" });
        });
        let _running = running;
        work()
    })
}
