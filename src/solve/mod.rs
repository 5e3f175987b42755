//! The only retry loop: apply a unit's proposals, prove the result, and withdraw the proposal at fault.

mod blame;
mod rounds;
mod settle;
mod ties;

pub use rounds::{FileSolution, Solution, solve};
pub use settle::{Settled, settle};
