//! Takes an object, a part of one, a patch or a path from one version to another. It reports nothing.

pub mod attempt;
pub mod conversion;
pub mod fragment;
pub mod functions;
pub mod kinds;
pub mod object;
pub mod patch;
pub mod pointer;
pub mod rewrite;
pub mod route;
pub mod steps;
