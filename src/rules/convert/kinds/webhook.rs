//! Admission webhooks to admissionregistration.k8s.io/v1.

use hashbrown::HashSet;
use serde_json::json;

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::marker::is_marker;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    // A webhook has no one key of its own that must be there, and these objects are few.
    signs: &[Term::Key("webhooks")],
    new_fields: &[],
    lists: &["webhooks"],
};

const PLACE: Place = Place::Before("clientConfig");

const MUST_RENDER_AS_NONE: &str =
    "v1 takes only `None` or `NoneOnDryRun` for `sideEffects`; make sure that it renders as one of them.";

fn convert(rewrite: &mut Rewrite) -> Attempt {
    let webhooks = rewrite.each("webhooks[]")?;
    if !rewrite.is_finishing {
        check_names(rewrite, &webhooks)?;
    }
    for webhook in webhooks {
        rewrite.default(webhook, &["admissionReviewVersions"], &json!(["v1beta1"]), PLACE)?;
        if !rewrite.is_finishing {
            if leads_nowhere(rewrite.tree, webhook) {
                rewrite.doubt_as_patch();
            }
            rewrite.fill_empty_list(webhook, "admissionReviewVersions", &json!(["v1beta1"]));
            rewrite.default(webhook, &["failurePolicy"], &json!("Ignore"), PLACE)?;
            rewrite.default(webhook, &["matchPolicy"], &json!("Exact"), PLACE)?;
            rewrite.default(webhook, &["timeoutSeconds"], &json!(30), PLACE)?;
        }
        side_effects(rewrite, webhook)?;
    }
    Ok(())
}

fn check_names(rewrite: &mut Rewrite, webhooks: &[Id]) -> Attempt {
    let tree = &*rewrite.tree;
    let names: Vec<Id> = webhooks
        .iter()
        .filter_map(|webhook| tree.get(*webhook, "name"))
        .collect();
    let mut seen = HashSet::new();
    let mut written = names.iter().filter_map(|name| tree.str(*name)).map(str::to_owned);
    let repeated = written.find(|name| !seen.insert(name.clone()));
    if let Some(name) = repeated.or_else(|| rewrite.repeated_text(&names)) {
        return blocked(format!("Two webhooks are named `{name}`, and v1 needs each name once."));
    }
    if let Some(list) = tree.get(rewrite.object, "webhooks")
        && names.iter().any(|name| rewrite.is_constant_in_loop(*name, list))
    {
        rewrite.add_doubt("A `range` gives each of its webhooks the same name, and v1 needs each name once.");
    }
    Ok(())
}

/// No server takes such a webhook by itself, so it is one for `kubectl patch` or the like.
fn leads_nowhere(tree: &Tree, webhook: Id) -> bool {
    let lacks = |config: Id| {
        ["url", "service"]
            .iter()
            .all(|key| tree.lookup(config, key) == Lookup::Absent)
    };
    tree.get(webhook, "clientConfig").is_some_and(lacks)
}

fn side_effects(rewrite: &mut Rewrite, webhook: Id) -> Attempt {
    let written = rewrite.tree.str_at(webhook, "sideEffects").map(str::to_owned);
    let claim = match written.as_deref() {
        Some("Some") => "NoneOnDryRun",
        Some("Unknown") => "None",
        Some(text) if (stand_in::is_dynamic(text) || is_marker(text)) && !rewrite.is_finishing => {
            rewrite.add_doubt(MUST_RENDER_AS_NONE);
            return Ok(());
        }
        Some(_) if !rewrite.is_finishing => {
            check_other_settings(rewrite, webhook);
            return Ok(());
        }
        _ if rewrite.lacks(webhook, "sideEffects")? => "None",
        _ => return Ok(()),
    };
    rewrite.add_doubt(format!(
        "v1 needs `sideEffects`, and the fix claims `{claim}`: make sure that the webhook changes nothing on a dry run."
    ));
    rewrite.tree.set(webhook, "sideEffects", &json!(claim), PLACE);
    Ok(())
}

/// A view shows `sideEffects` as the default values have it.
fn check_other_settings(rewrite: &mut Rewrite, webhook: Id) {
    let span = rewrite
        .tree
        .get(webhook, "sideEffects")
        .map(|node| rewrite.tree.span(node));
    let Some(texts) = rewrite
        .template
        .zip(span)
        .and_then(|(template, span)| template.other_settings(&span))
    else {
        return;
    };
    let is_refused = |text: &String| matches!(text.as_str(), "" | "Some" | "Unknown");
    if texts.iter().any(is_refused) {
        rewrite.add_doubt(MUST_RENDER_AS_NONE);
    } else {
        rewrite.add_remark("Those who override `sideEffects` must now set `None` or `NoneOnDryRun`.");
    }
}
