//! The only retry loop: apply a unit's proposals, prove the result, and withdraw the proposal at fault.

mod attempt;
mod blame;
mod rounds;
mod settle;

pub use rounds::{FileSolution, Goal, Solution, solve};
pub use settle::{Settled, settle};
