//! Scheduler plugins that run without the step that prepares their state.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Severity, Site};
use crate::rules::context::Context;
use crate::rules::convert::kinds::scheduler_checks::{is_filled_in, is_off};
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - plugins:
      preFilter:
        disabled: [{name: \"*\"}]
";

const KIND: &str = "KubeSchedulerConfiguration";

pub static RULE: Rule = Rule {
    id: "field/scheduler-state",
    summary: "A scheduler profile disables a plugin at `preFilter` or `preScore` but not after it, so every Pod fails.",
    details: &["The scheduler starts all the same. In a template it is a warning."],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/scheduling/config/"],
    applies_from: Version::kubernetes(25),
    triggers: Triggers::Any(&[&[Term::Kind(KIND), Term::Key("disabled")]]),
    checks: &[Check::BuiltIn(check)],
};

/// Default plugins that fail at `reader` unless they have run at `writer`, from a minor release on.
struct Handover {
    writer: &'static str,
    reader: &'static str,
    plugins: &'static [&'static str],
    since: u16,
}

const HANDOVERS: [Handover; 6] = [
    handover(
        "preFilter",
        "filter",
        &[
            "NodePorts",
            "NodeResourcesFit",
            "InterPodAffinity",
            "PodTopologySpread",
            "VolumeBinding",
        ],
        25,
    ),
    handover("preFilter", "reserve", &["VolumeBinding"], 25),
    handover(
        "preScore",
        "score",
        &["TaintToleration", "InterPodAffinity", "PodTopologySpread"],
        25,
    ),
    handover("preFilter", "filter", &["VolumeRestrictions"], 27),
    handover("preFilter", "filter", &["DynamicResources"], 34),
    handover("preFilter", "filter", &["NodeDeclaredFeatures"], 36),
];

const fn handover(
    writer: &'static str,
    reader: &'static str,
    plugins: &'static [&'static str],
    since: u16,
) -> Handover {
    Handover {
        writer,
        reader,
        plugins,
        since,
    }
}

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != KIND || object.api != "kubescheduler.config.k8s.io/v1" {
        return;
    }
    for profile in tree.items_at(object.node, "profiles") {
        if let Some(mut finding) = check_profile(cx, tree, profile) {
            if cx.template.is_some() {
                finding.severity = Severity::Warning;
                finding = finding.advising("The template may print other plugins for other values.");
            }
            cx.report(finding);
        }
    }
}

fn check_profile(cx: &Context, tree: &Tree, profile: Id) -> Option<Finding> {
    let plugins = tree.slot(profile, "plugins")?;
    let names = select(tree, profile, "plugins.*.*[].name");
    if names.into_iter().any(|name| is_filled_in(tree, name)) {
        return None;
    }
    let mut reached = HANDOVERS.iter().filter(|handover| cx.reaches(handover.since));
    reached.find_map(
        |&Handover {
             writer,
             reader,
             plugins: names,
             since,
         }| {
            let is_cut =
                |plugin: &&&str| is_off(tree, profile, writer, plugin) && !is_off(tree, profile, reader, plugin);
            let plugin = names.iter().find(is_cut)?;
            let headline =
                format!("This profile runs {plugin} at `{reader}` but not at `{writer}`, which fails every Pod.");
            let finding = Finding::error(RULE.id, Site::of(tree, tree.key_node(plugins)), headline);
            Some(
                finding
                    .since(Version::kubernetes(since))
                    .advising("Disable whole plugins under `multiPoint`."),
            )
        },
    )
}
