//! The streams of the process. The library writes to nothing else.

use std::io::{self, Read, Write};

use crate::report::terminal::{Colour, printable};

pub struct OutputStream<'o> {
    pub writer: &'o mut dyn Write,
    pub colour: Colour,
    pub is_terminal: bool,
}

pub struct Console<'c> {
    pub input: &'c mut dyn Read,
    pub out: OutputStream<'c>,
    pub err: OutputStream<'c>,
    /// Where to draw a progress line, if someone is watching.
    pub terminal: Option<&'c mut (dyn Write + Send)>,
}

impl Console<'_> {
    pub(super) fn complain(&mut self, message: &str) -> io::Result<()> {
        complain(self.err.writer, message)
    }
}

pub(super) fn complain(out: &mut dyn Write, message: &str) -> io::Result<()> {
    let lines: Vec<_> = message.lines().map(printable).collect();
    writeln!(out, "kubelift: {}", lines.join("\n  "))
}
