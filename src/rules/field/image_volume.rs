//! Image volumes that name no image.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::select::select;
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      volumes:
        - name: model
          image: {reference: \"\"}
";

pub static RULE: Rule = Rule {
    id: "field/image-volume",
    summary: "A pod template has an image volume with no reference, which 1.37 refuses.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: Version::kubernetes(37),
    triggers: Triggers::Any(&[&[Term::KeyWithCollection("image"), Term::KeyWithList("volumes")]]),
    checks: &[Check::Pod(check)],
};

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    // A Pod never could leave it out, and a patch need not say it.
    if pod.object.kind == "Pod" || cx.scope.shape != Shape::Whole {
        return;
    }
    for image in select(tree, pod.node, "spec.volumes[].image") {
        let is_in_sight = tree.is_map(image) && !tree.is_open(image);
        if is_in_sight && tree.str_at(image, "reference").is_none_or(str::is_empty) {
            let label = pod.object.label();
            let headline = format!("{label} has an image volume with no `reference`, which is refused from 1.37.");
            let site = Site::of(tree, tree.parent(image));
            cx.report(Finding::error(RULE.id, site, headline).since(RULE.applies_from));
        }
    }
}
