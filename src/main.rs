use std::io::{self, BufWriter, IsTerminal};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::Parser;
use kubelift::cli::{self, Cli, Console, Output};

/// Parsing makes many small allocations on every thread, which this allocator serves much faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for the deepest nesting that the limits allow, in a template in a string in a document.
const STACK: usize = 8 << 20;

fn run() -> ExitCode {
    let cli = Cli::parse();
    // A panic while analysing is caught and reported with the file that caused it.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    // If this fails, the default pool serves, with smaller stacks.
    let _ = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK)
        .use_current_thread()
        .build_global();
    let coloured = [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())]
        .map(|choice| choice != ColorChoice::Never);
    // Files' bytes pass through untouched; only asking for colour has Windows switch its terminal to it.
    let choice = |coloured| {
        if coloured {
            ColorChoice::Always
        } else {
            ColorChoice::AlwaysAnsi
        }
    };
    let mut out = BufWriter::with_capacity(1 << 16, AutoStream::new(io::stdout(), choice(coloured[0])));
    let mut err = BufWriter::with_capacity(1 << 16, AutoStream::new(io::stderr(), choice(coloured[1])));
    let mut terminal = io::stderr();
    let mut console = Console {
        input: &mut io::stdin(),
        out: Output {
            writer: &mut out,
            coloured: coloured[0],
        },
        err: Output {
            writer: &mut err,
            coloured: coloured[1],
        },
        terminal: if terminal.is_terminal() {
            Some(&mut terminal)
        } else {
            None
        },
    };
    ExitCode::from(cli::run(cli, &mut console) as u8)
}

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(run);
    thread
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or(ExitCode::from(cli::Status::Failed as u8))
}
