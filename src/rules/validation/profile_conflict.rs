//! A seccomp or AppArmor annotation that its field contradicts.

use hashbrown::HashMap;

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Id;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    container.apparmor.security.beta.kubernetes.io/web: runtime/default
spec:
  containers:
    - name: web
      image: example.com/web:1
      securityContext:
        appArmorProfile: {type: Unconfined}
";

pub static RULE: Tightening = Tightening {
    id: "validation/profile-conflict",
    summary: "A pod's annotation and its field name different profiles, which 1.19 refuses for seccomp and 1.30 for \
        AppArmor.",
    details: &[],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/123435",
    since: Version::kubernetes(19),
    triggers: &[
        &[
            Term::Text("seccomp.security.alpha.kubernetes.io/"),
            Term::Key("seccompProfile"),
        ],
        &[
            Term::Text("container.apparmor.security.beta.kubernetes.io/"),
            Term::Key("appArmorProfile"),
        ],
    ],
    searches: &[Search::Pod(search)],
};

const SECCOMP: &str = "securityContext.seccompProfile";
const APPARMOR: &str = "securityContext.appArmorProfile";

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let (Some(annotations), Some(spec)) = (tree.at(pod.node, "metadata.annotations"), tree.get(pod.node, "spec"))
    else {
        return Vec::new();
    };
    let named = |container: Id| Some((tree.str_at(container, "name")?, container));
    let containers: HashMap<&str, Id> = pod.containers(tree).into_iter().filter_map(named).collect();
    let mut refusals = Vec::new();
    for slot in tree.entries(annotations) {
        let key = tree.key(slot);
        let Some((prefix, name)) = key.split_once('/') else {
            continue;
        };
        let container = containers.get(name).copied();
        let (field, since) = match prefix {
            "seccomp.security.alpha.kubernetes.io" if name == "pod" => (tree.at(spec, SECCOMP), 19),
            "container.seccomp.security.alpha.kubernetes.io" => (container.and_then(|own| tree.at(own, SECCOMP)), 19),
            "container.apparmor.security.beta.kubernetes.io" => {
                (container.and_then(|own| apparmor_field(subject, spec, own)), 30)
            }
            _ => continue,
        };
        let node = tree.value(slot);
        if field.is_some_and(|field| contradicts(subject, field, node) == Some(true)) {
            let refusal = Refusal::new(node, format!("has a security context that contradicts `{key}`")).since(since);
            refusals.push(refusal.advising("Older servers obeyed the annotation; keep the one that is meant."));
        }
    }
    refusals
}

/// In a template a container inherits the pod's profile. In a Pod its annotation is copied to a field of its own first.
fn apparmor_field(subject: &Subject, spec: Id, container: Id) -> Option<Id> {
    let tree = subject.tree;
    let has_none = match tree.get(container, "securityContext") {
        Some(context) => subject.lacks(context, "appArmorProfile"),
        None => subject.lacks(container, "securityContext"),
    };
    let inherits = has_none && subject.object.kind != "Pod";
    tree.at(if inherits { spec } else { container }, APPARMOR)
}

/// `None` if one of the two is not known.
fn contradicts(subject: &Subject, field: Id, annotation: Id) -> Option<bool> {
    let written = subject.text(annotation)?;
    let profile_type = subject.tree.get(field, "type")?;
    let agrees = match subject.text(profile_type)? {
        "RuntimeDefault" => matches!(written, "runtime/default" | "docker/default"),
        "Unconfined" => written == "unconfined",
        "Localhost" => written.strip_prefix("localhost/") == Some(subject.text_at(field, "localhostProfile")?),
        _ => return None,
    };
    Some(!agrees && subject.stand_together(annotation, profile_type))
}
