//! Event to events.k8s.io/v1.

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &[],
};

const REQUIRED: [&str; 6] = [
    "eventTime",
    "type",
    "action",
    "reason",
    "reportingController",
    "reportingInstance",
];

fn convert(rewrite: &mut Rewrite) -> Attempt {
    if rewrite.is_finishing {
        return Ok(());
    }
    for key in REQUIRED {
        if rewrite.lacks(rewrite.object, key)? || rewrite.literal_at(rewrite.object, key) == Some("") {
            return blocked(format!("A new v1 Event must have `{key}`."));
        }
    }
    match rewrite.literal_at(rewrite.object, "type") {
        None | Some("Normal" | "Warning") => Ok(()),
        Some(_) => blocked("The `type` of a new v1 Event must be Normal or Warning."),
    }
}
