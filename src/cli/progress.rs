//! A progress line on the terminal, for a run that turns out to be long.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::console::Console;

const FIRST_DRAW: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

/// Runs `work`, and once it has taken a while, shows the counter that it is given until it ends.
pub fn showing<T>(console: &mut Console, label: &str, work: impl FnOnce(&AtomicUsize) -> T) -> T {
    let counter = &AtomicUsize::new(0);
    let Some(terminal) = console.terminal.as_deref_mut() else {
        return work(counter);
    };
    let (running, ended) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || draw_until(&ended, terminal, label, counter));
        // Dropping this ends the drawing, even if `work` panics.
        let _running = running;
        work(counter)
    })
}

/// Errors are ignored: a terminal that has gone away is no reason to stop the work.
fn draw_until(ended: &Receiver<()>, terminal: &mut dyn Write, label: &str, counter: &AtomicUsize) {
    let is_running_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(FIRST_DRAW) {
        return;
    }
    loop {
        let _ = write!(terminal, "\r{label}: {}", counter.load(Ordering::Relaxed));
        let _ = terminal.flush();
        if !is_running_after(REDRAW) {
            break;
        }
    }
    let _ = write!(terminal, "\r\x1b[K");
}
