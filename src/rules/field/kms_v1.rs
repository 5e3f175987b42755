//! KMS providers on the first version of the protocol.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::glance::Glance;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets]
    providers:
      - kms:
          name: vault
          endpoint: unix:///run/kms.sock
";

const KIND: &str = "EncryptionConfiguration";

pub static RULE: Rule = Rule {
    id: "field/kms-v1",
    summary: "An EncryptionConfiguration has a KMS v1 provider, which is off by default from 1.29.",
    details: &[
        "It is a warning, since the gate `KMSv1` may be switched on in another file.",
        "There is no fix: v2 needs a plugin that speaks it, and what v1 encrypted must be written again.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/apiserver/blob/master/pkg/server/options/encryptionconfig/config.go"],
    applies_from: Version::kubernetes(29),
    triggers: Triggers::Any(&[
        &[
            Term::Kind(KIND),
            Term::Lacks {
                anchor: "endpoint",
                key: "apiVersion",
            },
        ],
        &[
            Term::Kind(KIND),
            Term::Glance {
                key: "apiVersion",
                glance: Glance(|key| key.may_be(|version| version == "v1")),
            },
        ],
    ]),
    checks: &[Check::BuiltIn(check)],
};

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != KIND {
        return;
    }
    for provider in select(tree, object.node, "resources[].providers[].kms") {
        let is_v1 = match tree.lookup(provider, "apiVersion") {
            Lookup::Present(version) => tree.str(version) == Some("v1"),
            Lookup::Absent => true,
            Lookup::Unknown => false,
        };
        if is_v1 && tree.get(provider, "endpoint").is_some() {
            let site = Site::of(tree, tree.key_node(tree.parent(provider)));
            let headline = "From 1.29, kube-apiserver does not start with a KMS v1 provider unless it has `--feature-gates=KMSv1=true`.";
            let finding = Finding::warning(RULE.id, site, headline).since(RULE.applies_from);
            cx.report(finding.advising(
                "Put a provider with `apiVersion: v2` first, write all secrets again, then delete this one.",
            ));
        }
    }
}
