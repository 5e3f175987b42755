//! Roles that write the status of ResourceClaims.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
rules:
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims/status], verbs: [update]}
";

pub static RULE: Rule = Rule {
    id: "field/claim-status-access",
    summary: "A role may write the status of ResourceClaims but lacks the finer permissions that 1.36 asks for.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_36],
    applies_from: Version::kubernetes(36),
    triggers: Triggers::Any(&[&[Term::Text(STATUS)]]),
    checks: &[Check::BuiltIn(check)],
};

const STATUS: &str = "resourceclaims/status";

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if !matches!(object.kind.as_str(), "Role" | "ClusterRole") {
        return;
    }
    let rules = tree.items_at(object.node, "rules");
    let lists_any =
        |rule: Id, key: &str, wanted: [&str; 3]| tree.strings_at(rule, key).iter().any(|own| wanted.contains(own));
    let finer = ["resourceclaims/driver", "resourceclaims/binding", "*"];
    if rules.iter().any(|rule| lists_any(*rule, "resources", finer)) {
        return;
    }
    for rule in rules {
        for resource in tree.items_at(rule, "resources") {
            if tree.str(resource) == Some(STATUS) && lists_any(rule, "verbs", ["update", "patch", "*"]) {
                cx.report(finding(object, Site::of(tree, resource)));
            }
        }
    }
}

fn finding(object: &Object, site: Site) -> Finding {
    let headline = format!(
        "{} may write the status of ResourceClaims; from 1.36 a driver also needs `resourceclaims/driver`, and a \
         controller that allocates `resourceclaims/binding`.",
        object.label()
    );
    Finding::warning(RULE.id, site, headline).since(RULE.applies_from)
}
