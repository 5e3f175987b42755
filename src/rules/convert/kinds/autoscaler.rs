//! HorizontalPodAutoscaler metrics from autoscaling/v2beta1 to the shape that v2beta2 and v2 share.

use serde_json::json;

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::Sight;
use crate::syntax::yaml::{Id, Place, Tree};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[
        Term::Key("targetAverageUtilization"),
        Term::Key("targetAverageValue"),
        Term::Key("targetValue"),
        Term::Key("metricName"),
        Term::Key("metricSelector"),
        Term::Key("selector"),
        Term::Key("object"),
    ],
    new_fields: &["spec.metrics[].*.target.type", "spec.metrics[].*.metric"],
    lists: &["metrics"],
};

struct TargetField {
    old: &'static str,
    /// Its key under `target`.
    new: &'static str,
    implied_type: &'static str,
}

const UTILIZATION: TargetField = TargetField {
    old: "targetAverageUtilization",
    new: "averageUtilization",
    implied_type: "Utilization",
};
const AVERAGE: TargetField = TargetField {
    old: "targetAverageValue",
    new: "averageValue",
    implied_type: "AverageValue",
};
const OBJECT_AVERAGE: TargetField = TargetField {
    old: "averageValue",
    ..AVERAGE
};
const VALUE: TargetField = TargetField {
    old: "targetValue",
    new: "value",
    implied_type: "Value",
};

struct MetricSource {
    key: &'static str,
    /// Where two are set, the first decides the type, as in the server's conversion.
    targets: &'static [TargetField],
}

const SOURCES: [MetricSource; 5] = [
    MetricSource {
        key: "resource",
        targets: &[UTILIZATION, AVERAGE],
    },
    MetricSource {
        key: "containerResource",
        targets: &[UTILIZATION, AVERAGE],
    },
    MetricSource {
        key: "pods",
        targets: &[AVERAGE],
    },
    MetricSource {
        key: "object",
        targets: &[OBJECT_AVERAGE, VALUE],
    },
    MetricSource {
        key: "external",
        targets: &[VALUE, AVERAGE],
    },
];

fn convert(rewrite: &mut Rewrite) -> Attempt {
    for metric in rewrite.each("spec.metrics[]")? {
        for source in &SOURCES {
            if let Some(node) = rewrite.field(metric, source.key)? {
                convert_source(rewrite, node, source)?;
            }
        }
    }
    // An exported object carries readings in the old shape. The server writes them anew.
    if !rewrite.is_finishing
        && let Some(status) = rewrite.tree.get(rewrite.object, "status")
    {
        rewrite.tree.take(status, "currentMetrics");
    }
    Ok(())
}

fn convert_source(rewrite: &mut Rewrite, node: Id, source: &MetricSource) -> Attempt {
    if source.key == "object" && rewrite.tree.at(node, "target.kind").is_some() {
        rewrite.relocate(node, &["target"], &["describedObject"])?;
    }
    rewrite.relocate(node, &["metricName"], &["metric", "name"])?;
    rewrite.relocate(node, &["selector"], &["metric", "selector"])?;
    rewrite.relocate(node, &["metricSelector"], &["metric", "selector"])?;
    let deciding = source
        .targets
        .iter()
        .find(|field| rewrite.tree.get(node, field.old).is_some());
    let disputed = deciding.filter(|field| has_another_target(rewrite.tree, node, field));
    if let Some(TargetField { old, .. }) = deciding.filter(|field| may_yield_to_another(rewrite, node, source, field)) {
        rewrite.add_doubt(format!(
            "If `{old}` renders empty, the target's `type` must be that of the other field."
        ));
    }
    for field in source.targets {
        rewrite.relocate(node, &[field.old], &["target", field.new])?;
    }
    if let Some(TargetField { old, .. }) = disputed {
        return blocked(format!(
            "`{old}` and `target` ask for different things; keep one of them."
        ));
    }
    // The old shape had no `type`, so nothing out of sight can hold the one that goes with a field that moved.
    if let Some(field) = deciding
        && let Some(target) = rewrite.tree.get(node, "target")
        && rewrite.tree.get(target, "type").is_none()
    {
        rewrite
            .tree
            .set(target, "type", &json!(field.implied_type), Place::Index(0));
    }
    Ok(())
}

/// Whether the field that decides the type may render empty, and leave that to another.
fn may_yield_to_another(rewrite: &Rewrite, node: Id, source: &MetricSource, deciding: &TargetField) -> bool {
    let tree = &*rewrite.tree;
    let is_rival = |field: &TargetField| field.old != deciding.old && tree.get(node, field.old).is_some();
    tree.get(node, deciding.old).is_some_and(|value| tree.is_dynamic(value)) && source.targets.iter().any(is_rival)
}

/// Whether a metric source has a `target` of the new shape that is not of this field's type.
fn has_another_target(tree: &Tree, source: Id, field: &TargetField) -> bool {
    let Some(target) = tree.get(source, "target") else {
        return false;
    };
    let is_dynamic = tree.get(target, "type").is_some_and(|value| tree.is_dynamic(value));
    let has_other_type = tree
        .str_at(target, "type")
        .is_some_and(|name| name != field.implied_type);
    let mut others = [UTILIZATION, AVERAGE, VALUE]
        .into_iter()
        .filter(|other| other.new != field.new);
    has_other_type && !is_dynamic || others.any(|other| tree.get(target, other.new).is_some())
}
