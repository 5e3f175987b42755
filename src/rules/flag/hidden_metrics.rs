//! `--show-hidden-metrics-for-version` takes only the release before the component's own.

use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::args::argument::{ArgumentChange, ArgumentFix, ReviewedArgument};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
kube-apiserver --show-hidden-metrics-for-version=1.20 --v=2
";

const KEY: &str = "showHiddenMetricsForVersion";

pub static RULE: Rule = Rule {
    id: "flag/hidden-metrics",
    summary: "A component is asked for the hidden metrics of a release before the last, which stops its start.",
    details: &["The same holds for `showHiddenMetricsForVersion` in the kubelet's and kube-proxy's configuration."],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/apis/config/validation/validation.go"],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[&[Term::Key(KEY)]]),
    checks: &[
        Check::Flag(&["show-hidden-metrics-for-version"], check_flag),
        Check::BuiltIn(check_object),
        Check::Configuration(check_configuration),
    ],
};

fn refusal(cx: &Context, written: &str, site: Site) -> Option<(Finding, Proposal)> {
    let last = cx.settings.target.previous();
    let asked = written.parse::<Version>().ok().filter(|asked| *asked < last)?;
    let since = asked.next().next();
    let headline =
        format!("Asking for the hidden metrics of {asked} stops the start from {since}; the target takes only {last}.");
    let proposal = Proposal::safe().unsafe_because("The fix deletes it; whatever reads those metrics finds them gone.");
    Some((Finding::error(RULE.id, site, headline).since(since), proposal))
}

fn check_flag(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    let (finding, proposal) = refusal(cx, reviewed.argument.value.as_deref()?, reviewed.site())?;
    ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Remove)
}

fn check_object(cx: &mut Context, tree: &mut Tree, object: &Object) {
    check_configuration(cx, tree, object.node, &object.kind);
}

fn check_configuration(cx: &mut Context, tree: &mut Tree, node: Id, kind: &str) {
    if matches!(kind, "KubeletConfiguration" | "KubeProxyConfiguration")
        && let Some(value) = tree.get(node, KEY)
        && let Some((finding, proposal)) = tree
            .str(value)
            .and_then(|text| refusal(cx, text, Site::of(tree, value)))
    {
        tree.take(node, KEY);
        cx.propose(tree, finding, proposal);
    }
}
