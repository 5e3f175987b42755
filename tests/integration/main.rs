//! Tests of the built program. They are one binary, so that it is linked once.

#![allow(clippy::unwrap_used, reason = "a test's helper may stop at the first surprise")]

mod command_line;
mod configuration;
mod docs;
mod fixtures;
mod formats;
mod fuzz;
mod input;
mod limits;
mod safety;
mod styles;
mod support;
mod units;
