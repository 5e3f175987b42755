//! What a pod cannot have with a user namespace, or without one.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::select::select;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostUsers: false
  hostNetwork: true
  containers:
    - name: web
      image: example.com/web:1
";

pub static RULE: Tightening = Tightening {
    id: "validation/user-namespace",
    summary: "A pod combines `hostUsers` with something that does not go with it, which 1.33 refuses.",
    details: &[
        "`hostUsers: false` goes with none of `hostNetwork`, `hostPID` and `hostIPC`, and from 1.34 not with \
         `volumeDevices`. `procMount: Unmasked` needs it. Older servers dropped `hostUsers` and `procMount`; \
         whether to do without them is a matter of security, so there is no fix.",
    ],
    example: EXAMPLE,
    source: "https://kubernetes.io/docs/concepts/workloads/pods/user-namespaces/",
    since: Version::kubernetes(33),
    triggers: &[
        &[glance("hostUsers", |key| key.may_be(|value| value != "true"))],
        &[glance("procMount", |key| key.may_be(|value| value == "Unmasked"))],
    ],
    searches: &[Search::Pod(search_shared), Search::Pod(search_unmasked)],
};

fn search_shared(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let Some(own_users) = subject.switch(pod.node, "spec.hostUsers", false) else {
        return Vec::new();
    };
    let mut refusals = Vec::new();
    for switch in ["hostNetwork", "hostPID", "hostIPC"] {
        if let Some(node) = subject.switch(pod.node, &format!("spec.{switch}"), true) {
            refusals.push(Refusal::new(node, format!("has `{switch}` with `hostUsers: false`")));
        }
    }
    for container in pod.containers(tree) {
        if let Some(&node) = select(tree, container, "volumeDevices[].devicePath").first() {
            let refusal = Refusal::new(node, "has `volumeDevices` with `hostUsers: false`");
            refusals.push(refusal.since(34).sparing_existing());
        }
    }
    refusals.retain(|refusal| subject.stand_together(refusal.node, own_users));
    refusals
}

fn search_unmasked(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let Some(spec) = subject.tree.get(pod.node, "spec") else {
        return Vec::new();
    };
    let mut refusals = Vec::new();
    for container in pod.containers(subject.tree) {
        let [(node, "Unmasked")] = subject.texts(container, "securityContext.procMount")[..] else {
            continue;
        };
        let host_users = subject.switch(spec, "hostUsers", true);
        if host_users.is_some_and(|users| subject.stand_together(node, users)) || subject.lacks(spec, "hostUsers") {
            refusals.push(Refusal::new(
                node,
                "has `procMount: Unmasked` without `hostUsers: false`",
            ));
        }
    }
    refusals
}
