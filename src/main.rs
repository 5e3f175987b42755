use std::io::{self, BufWriter, IsTerminal};
use std::process::ExitCode;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::Parser;
use kubelift::cli::{self, Cli, Colour, Console, OutputStream, Status};

/// Parsing makes many small allocations on every thread, which this allocator serves much faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for the deepest nesting that the limits allow, in a template in a string in a document.
const STACK_SIZE: usize = 8 << 20;
const BUFFER_SIZE: usize = 1 << 16;

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run_and_exit);
    let status = match thread {
        Ok(thread) => thread.join().unwrap_or(Status::Failed),
        // Only very deep nesting needs the larger stack.
        Err(_) => run(),
    };
    ExitCode::from(status as u8)
}

/// Ending the process from here saves taking this thread down and waking the first.
fn run_and_exit() -> Status {
    std::process::exit(run() as i32)
}

fn run() -> Status {
    let cli = Cli::parse();
    // A panic is caught, and reported with the file that caused it.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    // If this fails, the default pool serves, with smaller stacks.
    let _ = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_SIZE)
        .use_current_thread()
        .build_global();
    let out_colour = colour_of(&io::stdout());
    let err_colour = colour_of(&io::stderr());
    let mut out = BufWriter::with_capacity(BUFFER_SIZE, passing_through(io::stdout(), out_colour));
    let mut err = BufWriter::with_capacity(BUFFER_SIZE, passing_through(io::stderr(), err_colour));
    let mut terminal = io::stderr();
    let is_watched = terminal.is_terminal();
    let mut console = Console {
        input: &mut io::stdin(),
        out: OutputStream {
            writer: &mut out,
            colour: out_colour,
            is_terminal: io::stdout().is_terminal(),
        },
        err: OutputStream {
            writer: &mut err,
            colour: err_colour,
            is_terminal: is_watched,
        },
        terminal: if is_watched { Some(&mut terminal) } else { None },
    };
    cli::run(cli, &mut console)
}

fn colour_of(stream: &impl RawStream) -> Colour {
    match AutoStream::choice(stream) {
        ColorChoice::Never => Colour::Off,
        _ => Colour::On,
    }
}

/// Files' bytes pass through untouched; only asking for colour has Windows switch its terminal to it.
fn passing_through<S: RawStream>(stream: S, colour: Colour) -> AutoStream<S> {
    match colour {
        Colour::On => AutoStream::new(stream, ColorChoice::Always),
        Colour::Off => AutoStream::new(stream, ColorChoice::AlwaysAnsi),
    }
}
