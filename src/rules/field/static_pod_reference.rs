//! Static Pods that need the API server.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::pod::{PodTemplate, StaticPod};
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
spec:
  hostNetwork: true
  serviceAccountName: scheduler
  containers:
    - command: [kube-scheduler]
";

pub static RULE: Rule = Rule {
    id: "field/static-pod-reference",
    summary: "A static Pod refers to a Secret, a ConfigMap or another API object, so from 1.34 the kubelet refuses it.",
    details: &[
        "A Pod counts as static if it lies in a folder such as `etc/kubernetes/manifests`, or is written to one. One \
         that only runs a Kubernetes component on the host's network may be static, and gets a warning.",
    ],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_34],
    applies_from: Version::kubernetes(34),
    triggers: Triggers::Any(&[&[Term::Kind("Pod")]]),
    checks: &[Check::Pod(check)],
};

/// Keys that name an API object.
const KEYS: [&str; 19] = [
    "serviceAccountName",
    "serviceAccount",
    "imagePullSecrets",
    "resourceClaims",
    "secretKeyRef",
    "configMapKeyRef",
    "secretRef",
    "configMapRef",
    "secret",
    "configMap",
    "persistentVolumeClaim",
    "ephemeral",
    "csi",
    "glusterfs",
    "azureFile",
    "serviceAccountToken",
    "clusterTrustBundle",
    "podCertificate",
    "secretName",
];

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    if pod.is_static == StaticPod::No {
        return;
    }
    let Some(spec) = tree.get(pod.node, "spec") else { return };
    tree.walk(spec, &mut |slot| {
        let value = tree.value(slot);
        let refers = KEYS.contains(&tree.key(slot)) && !tree.is_empty(value) && tree.str(value) != Some("");
        if refers {
            report(cx, tree, pod, slot);
        }
        !refers
    });
}

fn report(cx: &mut Context, tree: &Tree, pod: &PodTemplate, slot: Id) {
    let refers = format!("{} refers to an API object by `{}`", pod.object.label(), tree.key(slot));
    let refusal = "from 1.34 the kubelet refuses it; use files on the host";
    let site = Site::of(tree, tree.key_node(slot));
    let mut finding = if pod.is_static == StaticPod::Certain {
        Finding::error(RULE.id, site, format!("Static {refers}, so {refusal}."))
    } else {
        Finding::warning(RULE.id, site, format!("{refers}, so if it is a static Pod, {refusal}."))
    };
    if !cx.reaches(37) {
        finding = finding.advising("The gate PreventStaticPodAPIReferences=false allows it until 1.36.");
    }
    cx.report(finding.since(RULE.applies_from));
}
