//! From 1.37 a volume is mounted with one SELinux label, so two users with different ones cannot share it.

use hashbrown::HashSet;

use crate::catalog::Version;
use crate::diagnostic::{Claim, Finding, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
spec:
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: shared}}
  containers:
    - {name: a, volumeMounts: [{name: data}], securityContext: {seLinuxOptions: {level: \"s0:c1\"}}}
    - {name: b, volumeMounts: [{name: data}], securityContext: {seLinuxOptions: {level: \"s0:c2\"}}}
";

pub static RULE: Rule = Rule {
    id: "field/selinux-shared-volume",
    summary: "Containers with different SELinux labels share a claim, which 1.37 mounts with one label.",
    details: &[
        "It only matters on SELinux nodes, with a CSI driver that sets `seLinuxMount`. Both containers must be among \
         the files checked.",
    ],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: Version::kubernetes(37),
    triggers: Triggers::Any(&[&[Term::Key("seLinuxOptions"), Term::Key("claimName")]]),
    checks: &[Check::Pod(check)],
};

const ADVICE: &str = "From 1.37, on SELinux nodes, only one of them can mount it; give them one label, or set \
    `seLinuxChangePolicy: Recursive`.";

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    if tree.str_at(pod.node, "spec.securityContext.seLinuxChangePolicy") == Some("Recursive") {
        return;
    }
    let pod_options = tree.at(pod.node, "spec.securityContext.seLinuxOptions");
    for container in pod.containers(tree) {
        let Some(options) = tree.at(container, "securityContext.seLinuxOptions").or(pod_options) else {
            continue;
        };
        for claim in mounted_claims(tree, pod, container) {
            cx.report(finding(tree, pod.object, options, claim));
        }
    }
}

fn mounted_claims<'t>(tree: &'t Tree, pod: &PodTemplate, container: Id) -> Vec<&'t str> {
    let mounts = tree.items_at(container, "volumeMounts");
    let mounted: HashSet<Option<&str>> = mounts.iter().map(|mount| tree.str_at(*mount, "name")).collect();
    let is_mounted = |volume: &Id| mounted.contains(&tree.str_at(*volume, "name"));
    tree.items_at(pod.node, "spec.volumes")
        .into_iter()
        .filter(is_mounted)
        .filter_map(|volume| tree.str_at(volume, "persistentVolumeClaim.claimName"))
        .collect()
}

/// It only stands if some container, here or in another file, gives the same claim another label.
fn finding(tree: &Tree, object: &Object, options: Id, claim: &str) -> Finding {
    let namespace = tree.str_at(object.node, "metadata.namespace").unwrap_or_default();
    let parts = ["user", "role", "type", "level"].map(|part| tree.str_at(options, part).unwrap_or_default());
    let label = object.label();
    let headline = format!("{label} shares the claim `{claim}` with a container that has another SELinux label.");
    let mut finding = Finding::warning(RULE.id, Site::of(tree, tree.parent(options)), headline);
    finding.only_if_disputed = Some(Box::new(Claim {
        subject: format!("{namespace}/{claim}"),
        value: parts.join(":"),
    }));
    finding.since(RULE.applies_from).advising(ADVICE)
}
