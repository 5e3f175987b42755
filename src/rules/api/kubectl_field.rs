//! Commands that patch or read a field of a live object, by its name in an old version.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::args::command::ScriptCommand;
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
kubectl get ingress web -o jsonpath='{..serviceName}'
";

pub static RULE: Rule = Rule {
    id: "api/kubectl-field",
    summary: "`kubectl patch` or `get` names a field that the server's preferred version does not have.",
    details: &[
        "kubectl asks for the preferred version, whatever the object's manifest says. The server drops an unknown field \
         from a patch, and a query for one prints nothing, so the command seems to work.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/using-api/deprecation-guide/"],
    applies_from: Version::kubernetes(22),
    triggers: Triggers::Any(&[
        &[Term::Text("kubectl"), Term::Text("serviceName")],
        &[Term::Text("kubectl"), Term::Text("servicePort")],
        &[Term::Text("kubectl"), Term::Text("CPUUtilizationPercentage")],
    ]),
    checks: &[Check::Command(check)],
};

struct OldField {
    /// The names that kubectl takes for its resource.
    resource: &'static [&'static str],
    name: &'static str,
    since: u16,
    advice: &'static str,
}

const INGRESS: &[&str] = &["ing", "ingress", "ingresses"];
const AUTOSCALER: &[&str] = &["hpa", "horizontalpodautoscaler", "horizontalpodautoscalers"];
const ASK_FOR_V1: &str = "Use `metrics` or `currentMetrics`, or ask for `hpa.v1.autoscaling`.";

const FIELDS: [OldField; 4] = [
    OldField {
        resource: INGRESS,
        name: "serviceName",
        since: 22,
        advice: "Use `service.name`.",
    },
    OldField {
        resource: INGRESS,
        name: "servicePort",
        since: 22,
        advice: "Use `service.port.number` or `service.port.name`.",
    },
    OldField {
        resource: AUTOSCALER,
        name: "targetCPUUtilizationPercentage",
        since: 23,
        advice: ASK_FOR_V1,
    },
    OldField {
        resource: AUTOSCALER,
        name: "currentCPUUtilizationPercentage",
        since: 23,
        advice: ASK_FOR_V1,
    },
];

impl OldField {
    /// One that is asked for by its version is not.
    fn is_of(&self, word: &str) -> bool {
        let resource = word.split('/').next().unwrap_or_default();
        let (name, group) = resource.split_once('.').unwrap_or((resource, ""));
        !group.starts_with('v') && self.resource.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// As a step of a path or a key of JSON, and not as the name of a variable or a column.
    fn stands_in(&self, word: &str) -> bool {
        word.match_indices(self.name).any(|(at, _)| {
            word[..at].ends_with(['.', '/', '"']) && !word[at + self.name.len()..].starts_with(char::is_alphanumeric)
        })
    }
}

fn check(cx: &mut Context, command: &ScriptCommand) {
    let Some(kubectl) = command.find("kubectl", "patch").or(command.find("kubectl", "get")) else {
        return;
    };
    let (words, spans) = (&command.words[kubectl..], &command.spans[kubectl..]);
    if words.iter().any(|word| word.starts_with("--local")) {
        return;
    }
    let is_meant = |field: &&OldField| cx.reaches(field.since) && words.iter().any(|word| field.is_of(word));
    let place = |field: &'static OldField| Some((field, words.iter().position(|word| field.stands_in(word))?));
    let Some((field, at)) = FIELDS.iter().filter(is_meant).find_map(place) else {
        return;
    };
    let site = Site {
        span: spans[at].clone(),
        field: field.name.to_owned(),
    };
    let headline = format!(
        "kubectl gets a version without `{}`, so this misses the field.",
        field.name
    );
    let finding = Finding::error(RULE.id, site, headline).since(Version::kubernetes(field.since));
    cx.report(finding.advising(field.advice));
}
