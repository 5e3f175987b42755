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
        if rewrite.lacks(rewrite.object, key)?
            || rewrite.known_texts_at(rewrite.object, key).iter().any(String::is_empty)
        {
            return blocked(format!("A new v1 Event must have `{key}`."));
        }
    }
    let types = rewrite.known_texts_at(rewrite.object, "type");
    if types.iter().any(|own| !matches!(own.as_str(), "Normal" | "Warning")) {
        return blocked("The `type` of a new v1 Event must be Normal or Warning.");
    }
    Ok(())
}
