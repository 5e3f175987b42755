//! Projected tokens whose path leaves their volume.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  serviceAccountName: web
  volumes:
    - name: token
      projected:
        sources:
          - serviceAccountToken: {path: /token}
  containers:
    - name: web
      image: example.com/web:1
";

pub static RULE: Tightening = Tightening {
    id: "validation/token-path",
    summary: "A projected service account token has a path that is absolute or has `..` in it, which 1.30 refuses.",
    details: &[],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/util.go",
    since: Version::kubernetes(30),
    triggers: &[&[
        Term::Key("serviceAccountToken"),
        glance("path", |key| key.may_be(leaves_volume)),
    ]],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for (node, path) in subject.texts(pod.node, "spec.volumes[].projected.sources[].serviceAccountToken.path") {
        if leaves_volume(path) {
            let refusal = Refusal::new(node, format!("projects a token to `{path}`"));
            refusals.push(refusal.advising("Write a path inside the volume.").sparing_existing());
        }
    }
    refusals
}

fn leaves_volume(path: &str) -> bool {
    path.starts_with('/') || path.starts_with("..") || path.split('/').any(|part| part == "..")
}
