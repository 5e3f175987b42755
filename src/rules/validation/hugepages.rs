//! Huge pages in an amount that is no whole number of pages.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::quantity;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: example.com/web:1
      resources:
        limits: {memory: 1Gi, hugepages-2Mi: 5Mi}
";

pub static RULE: Tightening = Tightening {
    id: "validation/hugepages",
    summary: "A container asks for huge pages in an amount that is no multiple of the page size, which 1.21 refuses.",
    details: &[],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/util.go",
    since: Version::kubernetes(21),
    triggers: &[
        // The page sizes of Linux. With a digit, the word is not that of a description in a schema.
        &[Term::Text("hugepages-1")],
        &[Term::Text("hugepages-2")],
        &[Term::Text("hugepages-3")],
        &[Term::Text("hugepages-4")],
        &[Term::Text("hugepages-5")],
        &[Term::Text("hugepages-6")],
    ],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for container in pod.containers(tree) {
        let sections = ["resources.limits", "resources.requests"].into_iter();
        for slot in sections
            .filter_map(|path| tree.at(container, path))
            .flat_map(|section| tree.entries(section))
        {
            let name = tree.key(slot);
            if let Some(page) = name.strip_prefix("hugepages-").and_then(quantity::parse)
                && let Some(written) = subject.canonical(tree.value(slot))
                && quantity::parse(&written).is_some_and(|amount| !amount.is_multiple_of(page))
            {
                let problem = format!("asks for {written} of `{name}`, no whole number of pages");
                refusals.push(Refusal::new(tree.value(slot), problem).sparing_existing());
            }
        }
    }
    refusals
}
