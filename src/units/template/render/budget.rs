//! How much one walk may do. Named templates can include each other without end, or each the next many times.

use crate::units::template::functions::MAX_TEXT;

/// A step is an action, a text, a few expressions, or some dozens of bytes that an action prints.
const MAX_STEPS: usize = 1_000_000;
const EXPRESSIONS_IN_A_STEP: usize = 4;
/// Blocks, brackets and includes each have a limit, but their product would overflow the stack.
const MAX_NESTING: usize = 400;
const MAX_INCLUDES: usize = 2000;
const MAX_INCLUDE_DEPTH: usize = 24;

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Steps,
    Includes,
    Depth,
    Nesting,
    Text,
}

impl Limit {
    /// What goes beyond it, as a clause about a template.
    pub fn cause(self) -> String {
        match self {
            Self::Steps => format!("it takes more steps to evaluate than the limit of {MAX_STEPS}"),
            Self::Includes => format!("it has more includes than the limit of {MAX_INCLUDES}"),
            Self::Depth => format!("its includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"),
            Self::Nesting => format!("its blocks, brackets and includes nest deeper than the limit of {MAX_NESTING}"),
            Self::Text => format!("a named template prints more than the limit of {} MiB", MAX_TEXT >> 20),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub steps: usize,
    includes: usize,
    expressions: usize,
    nesting: usize,
}

impl Budget {
    pub fn spend_on_text(&mut self, text: &str) {
        self.steps += text.len() / 64;
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Counts an expression or a body inside the one at hand.
    pub fn descend(&mut self) -> Result<(), Limit> {
        self.expressions += 1;
        self.steps += usize::from(self.expressions.is_multiple_of(EXPRESSIONS_IN_A_STEP));
        if self.nesting == MAX_NESTING {
            Err(Limit::Nesting)
        } else if self.is_spent() {
            Err(Limit::Steps)
        } else {
            self.nesting += 1;
            Ok(())
        }
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// Counts an include from this depth.
    pub fn include(&mut self, depth: usize) -> Result<(), Limit> {
        self.includes += 1;
        if self.includes >= MAX_INCLUDES {
            Err(Limit::Includes)
        } else if depth >= MAX_INCLUDE_DEPTH {
            Err(Limit::Depth)
        } else if self.is_spent() {
            Err(Limit::Steps)
        } else {
            Ok(())
        }
    }
}
