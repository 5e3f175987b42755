//! Turns a panic into a message.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The error is the panic's message, without any text of the user's.
pub fn catching_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = match panic.downcast_ref::<String>() {
            Some(message) => message.as_str(),
            None => panic.downcast_ref::<&str>().copied().unwrap_or_default(),
        };
        // After a backtick, a panic's message quotes the text that it was about.
        message.split('`').next().unwrap_or_default().to_owned()
    })
}
