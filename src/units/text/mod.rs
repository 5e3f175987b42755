//! A text that needs no other: YAML documents, a script, or a template outside a chart.

mod ahead;
mod dialect;
mod expanded;
mod filters;
mod here_documents;
mod known_values;
mod model;
mod places;
mod script;
mod stream;
mod surroundings;
mod templated;
mod unit;
mod versions;

pub use crate::syntax::language::Syntax;
pub use model::TextModel;
pub use stream::Documents;
pub use unit::TextUnit;
