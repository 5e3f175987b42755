//! Exceptions that cover the whole of their range.

use std::net::IpAddr;

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector: {}
  ingress:
    - from:
        - ipBlock:
            cidr: 192.0.2.0/24
            except: [192.0.2.0/24]
";

pub static RULE: Tightening = Tightening {
    id: "validation/ip-block",
    summary: "A NetworkPolicy's `ipBlock` has an exception that is no narrower than its `cidr`, which 1.18 refuses.",
    details: &["There is no fix: a rule that loses its last peer admits everyone."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/networking/validation/validation.go",
    since: Version::kubernetes(18),
    triggers: &[&[Term::Key("except"), Term::Kind("NetworkPolicy")]],
    searches: &[Search::Object(&["NetworkPolicy"], search)],
};

fn search(subject: &Subject) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for block in subject.select("spec.*[].*[].ipBlock") {
        let Some(&(range_node, range)) = subject.texts(block, "cidr").first() else {
            continue;
        };
        for (node, exception) in subject.texts(block, "except[]") {
            let lengths = prefix_length(exception).zip(prefix_length(range));
            if lengths.is_some_and(|(inner, outer)| inner <= outer) && subject.stand_together(node, range_node) {
                let problem = format!("excepts `{exception}` from `{range}`, a range that is no wider");
                refusals.push(Refusal::new(node, problem));
            }
        }
    }
    refusals
}

fn prefix_length(range: &str) -> Option<u8> {
    let (address, length) = range.split_once('/')?;
    address.parse::<IpAddr>().ok()?;
    length.parse().ok()
}
