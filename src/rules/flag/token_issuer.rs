//! The flags for service account tokens that the API server insists on from 1.20.

use crate::catalog::{Component, Version};
use crate::diagnostic::{Finding, Severity, Site};
use crate::rules::args::argument::{ArgumentFix, ReviewedArgument};
use crate::rules::args::container::ContainerArguments;
use crate::rules::context::Context;
use crate::rules::marker::is_marker;
use crate::rules::pinned;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
kube-apiserver --etcd-servers=https://127.0.0.1:2379 --service-account-key-file=sa.pub
";

const ISSUER: &str = "service-account-issuer";
/// It makes a signing key needless.
const SIGNER: &str = "service-account-signing-endpoint";
const SIGNING_KEY: &str = "service-account-signing-key-file";
/// With both, a command is taken for a whole one, and not for arguments that an installer adds to its own.
const ETCD: &str = "etcd-servers";
const PUBLIC_KEY: &str = "service-account-key-file";

pub static RULE: Rule = Rule {
    id: "flag/token-issuer",
    summary: "kube-apiserver lacks `--service-account-issuer` or a signing key, without which it exits from 1.20.",
    details: &[
        "It is an error in a container whose arguments are all in sight, and a warning in a script or a unit. \
        There is no fix, since the issuer and the key are the cluster's own.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/kube-apiserver/"],
    applies_from: Version::kubernetes(20),
    triggers: Triggers::Any(&[&[Term::Text("kube-apiserver")]]),
    checks: &[Check::Pod(check_pod), Check::Argument(check_script)],
};

fn finding(site: Site, has: impl Fn(&str) -> bool) -> Option<Finding> {
    let missing = match (has(ISSUER), has(SIGNING_KEY) || has(SIGNER)) {
        (true, true) => return None,
        (true, false) => format!("`--{SIGNING_KEY}`"),
        (false, true) => format!("`--{ISSUER}`"),
        (false, false) => format!("`--{ISSUER}` and `--{SIGNING_KEY}`"),
    };
    let headline = format!("kube-apiserver does not start without {missing} from 1.20.");
    (has(ETCD) && has(PUBLIC_KEY)).then(|| Finding::error(RULE.id, site, headline).since(RULE.applies_from))
}

fn check_script(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    if reviewed.component != Component::ApiServer || reviewed.argument.name != PUBLIC_KEY || reviewed.tree.is_some() {
        return None;
    }
    // The flag may be repeated.
    let first = reviewed.all.iter().find(|argument| argument.name == PUBLIC_KEY)?;
    if !std::ptr::eq(first, reviewed.argument) {
        return None;
    }
    let mut finding = finding(reviewed.site(), |flag| {
        reviewed.all.iter().any(|argument| argument.name == flag)
    })?;
    finding.severity = Severity::Warning;
    cx.report(finding.advising("This command does not show it; a variable or another file may add it."));
    None
}

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    if cx.scope.shape != Shape::Whole || cx.scope.is_patched || cx.scope.may_be_patch {
        return;
    }
    for container in pod.containers(tree) {
        let keeps_old_image =
            || pinned::of_container(tree, pod.object, container).is_some_and(|own| own < RULE.applies_from);
        if let Some(finding) = check_container(tree, container).filter(|_| cx.template.is_none() && !keeps_old_image())
        {
            cx.report(finding);
        }
    }
}

fn check_container(tree: &Tree, container: Id) -> Option<Finding> {
    let arguments = ContainerArguments::read(tree, container).filter(|own| own.component == Component::ApiServer)?;
    let mut flags = Vec::new();
    for word in &arguments.words {
        let name = tree.str(word.node)?.split('=').next()?;
        let list = tree.get(container, word.key)?;
        if stand_in::is_dynamic(name) || is_marker(name) || tree.is_open(list) || tree.is_dynamic(list) {
            return None;
        }
        flags.extend(name.strip_prefix("--").map(|name| (name.replace('_', "-"), word.node)));
    }
    let find = |flag: &str| flags.iter().find(|(name, _)| name == flag).map(|(_, node)| *node);
    finding(Site::of(tree, find(PUBLIC_KEY)?), |flag| find(flag).is_some())
}
