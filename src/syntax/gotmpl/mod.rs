//! Go templates, as far as Helm charts use them: syntax, and Helm's version constraints.

mod expr;
mod lex;
mod parse;
pub mod semver;
mod tree;

pub use expr::Expr;
pub use parse::{SyntaxError, parse};
pub use tree::{Arm, Assignment, Block, Define, Node, Print, Template, Test, TestKind, each_expr};
