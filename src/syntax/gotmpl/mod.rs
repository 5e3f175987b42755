//! Go templates, as far as Helm charts use them: syntax, and Helm's version constraints.

mod expr;
mod parse;
pub mod semver;

pub use expr::Expr;
pub use parse::{Arm, ArmKind, Block, Node, SyntaxError, Template};
