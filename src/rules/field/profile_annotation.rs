//! The seccomp and AppArmor annotations, which became fields of the security context.

use std::cell::OnceCell;

use hashbrown::HashMap;
use serde_json::{Value, json};

use crate::catalog::Version;
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::emptied::drop_if_emptied_since;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Place, Tree};

const SECCOMP_EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    metadata:
      annotations:
        seccomp.security.alpha.kubernetes.io/pod: runtime/default
    spec:
      containers:
        - name: web
";

pub static SECCOMP: Rule = Rule {
    id: "field/seccomp-annotation",
    summary: "A pod sets its seccomp profile by annotation, which is ignored from 1.27.",
    details: &[],
    example: Some(SECCOMP_EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/114947"],
    applies_from: Version::kubernetes(19),
    triggers: Triggers::Any(&[&[Term::Text("seccomp.security.alpha.kubernetes.io/")]]),
    checks: &[Check::Pod(|cx, tree, pod| check(cx, tree, pod, Module::Seccomp))],
};

const APPARMOR_EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    metadata:
      annotations:
        container.apparmor.security.beta.kubernetes.io/web: runtime/default
    spec:
      containers:
        - name: web
";

pub static APPARMOR: Rule = Rule {
    id: "field/apparmor-annotation",
    summary: "A pod sets its AppArmor profile by annotation, which is deprecated since 1.30.",
    details: &[],
    example: Some(APPARMOR_EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/123435"],
    applies_from: Version::kubernetes(30),
    triggers: Triggers::Any(&[&[Term::Text("container.apparmor.security.beta.kubernetes.io/")]]),
    checks: &[Check::Pod(|cx, tree, pod| check(cx, tree, pod, Module::AppArmor))],
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Module {
    Seccomp,
    AppArmor,
}

impl Module {
    fn rule(self) -> &'static Rule {
        match self {
            Self::Seccomp => &SECCOMP,
            Self::AppArmor => &APPARMOR,
        }
    }

    fn field(self) -> &'static str {
        match self {
            Self::Seccomp => "seccompProfile",
            Self::AppArmor => "appArmorProfile",
        }
    }
}

struct ProfileAnnotation {
    slot: Id,
    module: Module,
    /// The container or the pod spec that it is for; `None` if there is no such container.
    holder: Option<Id>,
}

/// Taking one out of its map reads all the others.
const MAX_ANNOTATIONS: usize = 1000;

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate, module: Module) {
    let Some(metadata) = tree.get(pod.node, "metadata") else {
        return;
    };
    let Some(annotations) = tree.get(metadata, "annotations") else {
        return;
    };
    let start = cx.checkpoint();
    let containers = OnceCell::new();
    let has_too_many = tree.slots(annotations).len() > MAX_ANNOTATIONS;
    for slot in tree.entries(annotations) {
        let Some(annotation) = ProfileAnnotation::read(tree, pod, &containers, slot) else {
            continue;
        };
        if annotation.module == module {
            let finding = annotation.finding(cx, tree, pod);
            let proposal = if has_too_many {
                Proposal::safe()
                    .manual_because(format!("A pod of more than {MAX_ANNOTATIONS} annotations gets no fix."))
            } else {
                annotation.move_to_field(tree, annotations)
            };
            cx.propose(tree, finding, proposal.holding_from(module.rule().applies_from));
        }
    }
    drop_if_emptied_since(cx, tree, metadata, "annotations", start);
}

fn containers_by_name(tree: &Tree, pod: &PodTemplate) -> HashMap<String, Id> {
    let named = |container: Id| Some((tree.str_at(container, "name")?.to_owned(), container));
    pod.containers(tree).into_iter().filter_map(named).collect()
}

impl ProfileAnnotation {
    fn read(tree: &Tree, pod: &PodTemplate, containers: &OnceCell<HashMap<String, Id>>, slot: Id) -> Option<Self> {
        let (prefix, name) = tree.key(slot).split_once('/')?;
        let container = || {
            containers
                .get_or_init(|| containers_by_name(tree, pod))
                .get(name)
                .copied()
        };
        let of = |module, holder| Some(Self { slot, module, holder });
        match prefix {
            "seccomp.security.alpha.kubernetes.io" if name == "pod" => of(Module::Seccomp, tree.get(pod.node, "spec")),
            "container.seccomp.security.alpha.kubernetes.io" => of(Module::Seccomp, container()),
            "container.apparmor.security.beta.kubernetes.io" => of(Module::AppArmor, container()),
            _ => None,
        }
    }

    fn security_context(&self, tree: &Tree) -> Option<Id> {
        tree.get(self.holder?, "securityContext")
    }

    fn has_field(&self, tree: &Tree) -> bool {
        self.security_context(tree)
            .is_some_and(|context| tree.get(context, self.module.field()).is_some())
    }

    /// Whether it asks for what the pod gets without it.
    fn asks_for_default(&self, tree: &Tree, pod: &PodTemplate) -> bool {
        let of_pod = tree.get(tree.parent(self.slot), "seccomp.security.alpha.kubernetes.io/pod");
        let is_unconfined = |value: Id| tree.str(value) == Some("unconfined");
        is_unconfined(tree.value(self.slot))
            && of_pod.is_none_or(is_unconfined)
            && tree.at(pod.node, "spec.securityContext.seccompProfile").is_none()
    }

    fn finding(&self, cx: &Context, tree: &Tree, pod: &PodTemplate) -> Finding {
        let rule = self.module.rule();
        let site = Site::of(tree, tree.key_node(self.slot));
        let label = pod.object.label();
        let field = format!("`securityContext.{}`", self.module.field());
        if self.module == Module::Seccomp
            && cx.reaches(27)
            && !self.has_field(tree)
            && !self.asks_for_default(tree, pod)
        {
            let headline =
                format!("{label} sets its seccomp profile by annotation, which is ignored from 1.27; use {field}.");
            return Finding::error(rule.id, site, headline).since(Version::kubernetes(27));
        }
        let key = tree.key(self.slot);
        let since = rule.applies_from;
        let headline = format!("{label} has the annotation `{key}`, deprecated since {since} for {field}.");
        Finding::deprecation(rule.id, site, headline).since(since)
    }

    fn move_to_field(&self, tree: &mut Tree, annotations: Id) -> Proposal {
        if !self.has_field(tree) && self.write_field(tree).is_none() {
            return Proposal::none();
        }
        let key = tree.key(self.slot).to_owned();
        tree.take(annotations, &key);
        Proposal::safe()
    }

    /// `None` if the profile is not known, or its place is not all in sight.
    fn write_field(&self, tree: &mut Tree) -> Option<()> {
        let profile = profile(tree.str(tree.value(self.slot))?)?;
        let context = tree.ensure_map(self.holder?, "securityContext", Place::Before("containers"))?;
        if tree.is_open(context) {
            return None;
        }
        tree.set(context, self.module.field(), &profile, Place::End);
        Some(())
    }
}

fn profile(annotation: &str) -> Option<Value> {
    Some(match annotation {
        "runtime/default" | "docker/default" => json!({"type": "RuntimeDefault"}),
        "unconfined" => json!({"type": "Unconfined"}),
        _ => json!({"type": "Localhost", "localhostProfile": annotation.strip_prefix("localhost/")?}),
    })
}
