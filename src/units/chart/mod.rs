//! A Helm chart with its subcharts, as Helm sees it.

mod attempt;
mod folders;
mod readers;
mod schema;
mod tree;
mod unit;
mod validated;
mod values;
mod versions;

pub use folders::{CHART_FILE, ChartFolders};
pub use unit::ChartFiles;
