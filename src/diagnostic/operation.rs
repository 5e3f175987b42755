//! The steps of a fix. A unit turns them into edits of its files.

use std::ops::Range;

use crate::syntax::shell::WordChange;
use crate::syntax::text::Edit;
use crate::syntax::yaml::{Id, Mark};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A run of the journal of the document's tree.
    ChangeTree(Range<Mark>),
    /// A change to one word of a script.
    EditText(WordChange),
    /// Gives a whole comment above the document's object a new text.
    EditComment(Edit),
    /// Puts this comment in place of the document's object.
    DeleteDocument { comment: String },
    /// Adds a document of this data after the one at hand.
    CreateDocument(serde_json::Value),
    /// Wraps an entry of a template in a test.
    Guard(Guard),
    /// Takes the values that fill a hole of a template along with the object.
    MigrateValues(FilledHole),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// The slot that is only printed if the condition holds.
    pub entry: Id,
    /// A scalar of the view, which one action prints.
    pub subject: String,
    pub condition: Condition,
    /// If the condition does not hold, the entry's value is printed under this key.
    pub otherwise: Option<&'static str>,
}

/// What a guard asks of its subject, once that is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    IsNumber,
    IsNot(&'static str),
}

/// Part of an object that a template takes from the chart's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilledHole {
    pub hole: usize,
    /// The keys from the object down to the hole; `""` for a list item.
    pub path: Vec<String>,
    /// The hole is the whole value there, not some entries among others.
    pub is_whole: bool,
    /// The object's version before any fix.
    pub api: String,
    pub kind: String,
}
