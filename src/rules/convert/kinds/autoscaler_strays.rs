//! What a beta HorizontalPodAutoscaler holds outside its own fields.

use serde_json::{Map, Value};

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::emptied::drop_if_empty;
use crate::syntax::stand_in;
use crate::syntax::yaml::{Id, Place};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &[],
};

const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";
const BEHAVIOR_KEYS: [&str; 8] = [
    "scaleUp",
    "scaleDown",
    "stabilizationWindowSeconds",
    "selectPolicy",
    "policies",
    "type",
    "value",
    "periodSeconds",
];

fn convert(rewrite: &mut Rewrite) -> Attempt {
    if rewrite.is_finishing {
        return Ok(());
    }
    let spec = rewrite.tree.get(rewrite.object, "spec");
    if spec.is_some_and(|spec| rewrite.tree.take(spec, "targetCPUUtilizationPercentage").is_some()) {
        rewrite
            .add_remark("`targetCPUUtilizationPercentage` goes: only v1 has it, so it had no effect; use `metrics`.");
    }
    if rewrite.api == "autoscaling/v2beta1" {
        move_behavior(rewrite, spec)?;
    }
    Ok(())
}

/// v2beta1 had no `behavior`, and read it from an annotation. v2 reads only the field.
fn move_behavior(rewrite: &mut Rewrite, spec: Option<Id>) -> Attempt {
    let tree = &*rewrite.tree;
    let field = tree.at(rewrite.object, "spec.behavior");
    let metadata = tree.get(rewrite.object, "metadata");
    let annotations = metadata.and_then(|metadata| tree.get(metadata, "annotations"));
    let annotation = annotations.and_then(|annotations| tree.get(annotations, BEHAVIOR));
    let (Some(metadata), Some(annotations), Some(annotation)) = (metadata, annotations, annotation) else {
        // A template is apt to write the field only for a version that has it.
        if rewrite.template.is_none() && field.is_some_and(|field| !tree.is_empty(field)) {
            rewrite.add_doubt("v2beta1 dropped `spec.behavior`, which now takes effect.");
        }
        return Ok(());
    };
    let behavior = tree
        .str(annotation)
        .and_then(|json| serde_json::from_str(json).ok())
        .and_then(as_field);
    let has_room = |spec: &Id| field.is_none() && !rewrite.is_partial(*spec) && !tree.is_open(*spec);
    let (Some(behavior @ Value::Object(_)), Some(spec)) = (behavior, spec.filter(has_room)) else {
        return blocked(format!(
            "v2 does not read `{BEHAVIOR}`; say the same in `spec.behavior`."
        ));
    };
    // An empty annotation said nothing, whereas an empty field gets defaults that scale in another way.
    if behavior.as_object().is_some_and(|rules| !rules.is_empty()) {
        rewrite.tree.set(spec, "behavior", &behavior, Place::End);
    }
    rewrite.tree.take(annotations, BEHAVIOR);
    drop_if_empty(rewrite.tree, metadata, "annotations");
    Ok(())
}

/// The server wrote the annotation with Go's names and with nulls, and read it in any case. `None` for an unknown key.
fn as_field(value: Value) -> Option<Value> {
    match value {
        Value::Object(entries) => {
            let mut fields = Map::new();
            for (key, value) in entries.into_iter().filter(|(_, value)| !value.is_null()) {
                let name = BEHAVIOR_KEYS.into_iter().find(|name| name.eq_ignore_ascii_case(&key))?;
                fields.insert(name.to_owned(), as_field(value)?);
            }
            Some(fields.into())
        }
        Value::Array(items) => items.into_iter().map(as_field).collect(),
        Value::String(text) if stand_in::is_dynamic(&text) => None,
        scalar => Some(scalar),
    }
}
