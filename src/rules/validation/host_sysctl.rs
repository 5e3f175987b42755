//! Sysctls for a namespace that the pod shares with its node.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance, may_be_true};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostNetwork: true
  securityContext:
    sysctls:
      - {name: net.ipv4.tcp_syncookies, value: \"1\"}
  containers:
    - name: web
      image: example.com/web:1
";

pub static RULE: Tightening = Tightening {
    id: "validation/host-sysctl",
    summary: "A pod sets a network sysctl with `hostNetwork`, or an IPC one with `hostIPC`, which 1.29 refuses.",
    details: &["Before that, the kubelet refused to run such a pod."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/118705",
    since: Version::kubernetes(29),
    triggers: &[
        &[Term::KeyWithList("sysctls"), glance("hostNetwork", may_be_true)],
        &[Term::KeyWithList("sysctls"), glance("hostIPC", may_be_true)],
    ],
    searches: &[Search::Pod(search)],
};

const IPC_SYSCTLS: [&str; 10] = [
    "kernel.sem",
    "kernel.shm",
    "kernel.shmall",
    "kernel.shmmax",
    "kernel.shmmni",
    "kernel.shm_rmid_forced",
    "kernel.msg",
    "kernel.msgmax",
    "kernel.msgmnb",
    "kernel.msgmni",
];

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for (node, name) in subject.texts(pod.node, "spec.securityContext.sysctls[].name") {
        let dotted = name.replace('/', ".");
        let switch = if dotted.starts_with("net.") {
            "hostNetwork"
        } else if dotted.starts_with("fs.mqueue.") || IPC_SYSCTLS.contains(&dotted.as_str()) {
            "hostIPC"
        } else {
            continue;
        };
        let shared = subject.switch(pod.node, &format!("spec.{switch}"), true);
        if shared.is_some_and(|shared| subject.stand_together(node, shared)) {
            let refusal = Refusal::new(node, format!("sets the sysctl `{name}` with `{switch}`"));
            refusals.push(refusal.advising("Set it on the node.").sparing_existing());
        }
    }
    refusals
}
