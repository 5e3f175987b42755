//! `kubectl run -f`.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::args::command::ScriptCommand;
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
kubectl run web --image=nginx -f pod.yaml
";

pub static RULE: Rule = Rule {
    id: "flag/kubectl-run-filename",
    summary: "`kubectl run` is given `-f`, which it ignores and 1.37 deprecates.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: Version::kubernetes(37),
    triggers: Triggers::Any(&[
        &[Term::Text("kubectl"), Term::Text(" run ")],
        &[Term::Text("kubectl"), Term::Text(" run\\")],
        &[Term::Text("kubectl"), Term::Text(" run\t")],
        &[Term::Text("kubectl"), Term::Text("\trun")],
        &[Term::Text("kubectl"), Term::Text("\nrun")],
        &[Term::Text("kubectl"), Term::Text("\"run\"")],
        &[Term::Text("kubectl"), Term::Text("'run'")],
        &[Term::Text("kubectl run")],
    ]),
    checks: &[Check::Command(check)],
};

const HEADLINE: &str = "`kubectl run` ignores `-f` and `--filename`, which are deprecated since 1.37; to create what \
    the file holds, use `kubectl apply -f`.";

fn check(cx: &mut Context, command: &ScriptCommand) {
    let Some(kubectl) = command.find("kubectl", "run") else {
        return;
    };
    let words = command.words.iter().zip(command.spans).skip(kubectl);
    // What follows `--` goes to the container.
    for (word, span) in words.take_while(|(word, _)| **word != "--") {
        if let Some(flag @ ("-f" | "--filename")) = word.split('=').next() {
            let site = Site {
                span: span.clone(),
                field: flag.to_owned(),
            };
            return cx.report(Finding::deprecation(RULE.id, site, HEADLINE).since(RULE.applies_from));
        }
    }
}
