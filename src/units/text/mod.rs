//! A text that needs no other: YAML documents, a script, or a template outside a chart.

mod dialect;
mod model;
mod script;
mod stream;

pub use dialect::Syntax;
pub use model::{TextModel, why_frozen};
pub use stream::Documents;
