//! HorizontalPodAutoscaler metrics from autoscaling/v2beta1 to the shape that v2beta2 and v2 share.

use serde_json::json;

use super::rewrite::{Attempt, Rewrite};
use crate::syntax::yaml::{Id, Place};

/// An old target field, its new name, and the type that it implies.
type Target = (&'static str, &'static str, &'static str);

const UTILIZATION: Target = ("targetAverageUtilization", "averageUtilization", "Utilization");
const AVERAGE: Target = ("targetAverageValue", "averageValue", "AverageValue");
const OBJECT_AVERAGE: Target = ("averageValue", "averageValue", "AverageValue");
const VALUE: Target = ("targetValue", "value", "Value");

/// Each source with its targets. Where two are set, the first decides the type, as in the server's conversion.
const SOURCES: [(&str, &[Target]); 5] = [
    ("resource", &[UTILIZATION, AVERAGE]),
    ("containerResource", &[UTILIZATION, AVERAGE]),
    ("pods", &[AVERAGE]),
    ("object", &[OBJECT_AVERAGE, VALUE]),
    ("external", &[VALUE, AVERAGE]),
];

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    for metric in rw.each("spec.metrics[]")? {
        for (name, targets) in SOURCES {
            if let Some(source) = rw.field(metric, name)? {
                convert(rw, source, name, targets)?;
            }
        }
    }
    // An exported object carries readings in the old shape. The server writes them anew.
    if let Some(status) = rw.tree.get(rw.object, "status").filter(|_| !rw.finishing) {
        rw.tree.take(status, "currentMetrics");
    }
    Ok(())
}

fn convert(rw: &mut Rewrite, source: Id, name: &str, targets: &[Target]) -> Attempt {
    if name == "object" && rw.tree.at(source, "target.kind").is_some() {
        rw.relocate(source, &["target"], &["describedObject"])?;
    }
    for (old, new) in [
        ("metricName", "name"),
        ("selector", "selector"),
        ("metricSelector", "selector"),
    ] {
        rw.relocate(source, &[old], &["metric", new])?;
    }
    let implied = targets.iter().find(|(old, ..)| rw.tree.get(source, old).is_some());
    for (old, new, _) in targets {
        rw.relocate(source, &[old], &["target", new])?;
    }
    // The old shape had no `type`, so nothing out of sight can hold the one that goes with a field that moved.
    if let Some(((.., kind), target)) = implied.zip(rw.tree.get(source, "target"))
        && rw.tree.get(target, "type").is_none()
    {
        rw.tree.set(target, "type", &json!(kind), Place::Index(0));
    }
    Ok(())
}
