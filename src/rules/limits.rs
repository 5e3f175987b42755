//! The best that a fix can be, by where it is made.

use crate::diagnostic::Applicability::{Manual, Unsafe};
use crate::diagnostic::Reason;

pub const RESTARTS_PODS: Reason = Reason::fixed(Unsafe, "Applying the fix restarts the pods.");
pub const REPLACES_MACHINES: Reason = Reason::fixed(Unsafe, "Applying the fix replaces machines.");
pub const UNKNOWN_READER: Reason = Reason::fixed(
    Unsafe,
    "It is nested in a document whose reader may expect the old version.",
);
pub const IMMUTABLE_FIELD: Reason = Reason::fixed(Manual, "That field is immutable.");
pub const IMMUTABLE_JOB: Reason = Reason::fixed(
    Manual,
    "A Job's pod template is immutable: change it when the Job is next created.",
);
pub const IMMUTABLE_POD: Reason = Reason::fixed(
    Manual,
    "A Pod's spec is immutable: change it when the Pod is next created.",
);
