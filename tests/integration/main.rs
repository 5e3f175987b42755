//! Tests of the built program. They are one binary, so that it is linked once.

#![allow(clippy::unwrap_used, reason = "a test's helper may stop at the first surprise")]

mod chart_depth;
mod chart_ranges;
mod chart_renderers;
mod chart_selectors;
mod command_line;
mod configuration;
mod docs;
mod flux;
mod formats;
mod gaps;
mod input;
mod joined_texts;
mod kustomize;
mod leaks;
mod limits;
mod loose_patches;
mod objects;
mod other_files;
mod own_steps;
mod passes;
mod pins;
mod plan;
mod released;
mod safety;
mod script_readers;
mod scripts;
mod selections;
mod stray_words;
mod style_writer;
mod styles;
#[path = "../support/mod.rs"]
mod support;
mod units;
mod users;
mod walk;
