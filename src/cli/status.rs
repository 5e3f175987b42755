//! How a command ends.

use std::io;

use super::args::{Common, FailOn};
use crate::diagnostic::Severity;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    /// An error is left.
    Found = 1,
    /// The job could not be done, or not all of it.
    Failed = 2,
}

impl Status {
    /// The status of a job that was done, given the worst that it found.
    pub(super) fn of_findings(worst: Option<Severity>, flags: &Common) -> Self {
        let threshold = match flags.fail_on {
            FailOn::Warning => Severity::Warning,
            FailOn::Error => Severity::Error,
        };
        if !flags.exit_zero && worst >= Some(threshold) {
            Self::Found
        } else {
            Self::Clean
        }
    }

    /// This status, unless writing the output failed.
    pub(super) fn once_written(self, written: io::Result<()>) -> Result<Self, CommandError> {
        match written {
            Ok(()) => Ok(self),
            Err(error) => Err(CommandError::Output { error, status: self }),
        }
    }
}

pub(super) enum CommandError {
    Message(String),
    /// Writing the output failed; the status is what the run had come to.
    Output {
        error: io::Error,
        status: Status,
    },
}

impl From<String> for CommandError {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for CommandError {
    fn from(message: &str) -> Self {
        Self::Message(message.to_owned())
    }
}
