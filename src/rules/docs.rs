//! What each rule is for. A pass documents its own rules; `docs.yaml` documents those written in Rust.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::catalog::{Action, Api, Catalog, KUBERNETES, Standing};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub summary: String,
    #[serde(default)]
    pub details: Vec<String>,
    pub example: Option<String>,
    #[serde(default)]
    pub sources: Vec<String>,
}

const STORED_OBJECTS: &str = "Stored objects must be rewritten too before the add-on drops a version: make a StorageVersionMigration, or \
    read and write back each object, then take the old version out of the definition's `status.storedVersions`.";

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn describe(api: Api) -> String {
    let (entry, release) = (api.entry, api.pass.release);
    let product = if api.pass.product == KUBERNETES {
        "Kubernetes"
    } else {
        &api.pass.product
    };
    let fate = match api.standing {
        Standing::Removed => format!("is removed in {product} {release}"),
        Standing::Deprecated => format!("is deprecated in {product} {release}"),
        Standing::Superseded => format!("has a newer version from {product} {release}"),
    };
    format!("{} {} {fate}.", entry.api, entry.kinds.join(", "))
}

fn document(rule: &mut Rule, api: Api) {
    let entry = api.entry;
    let next = entry.to.as_ref().map(|to| format!("The next version is {to}."));
    let guards = entry.rewrite.iter().filter_map(|step| match &step.action {
        Action::Guard { path, why, refuse, .. } => Some(format!(
            "{} with `{path}`: {why}",
            if *refuse { "No fix" } else { "Unsafe" }
        )),
        _ => None,
    });
    let doubts = [
        entry.note.clone(),
        entry
            .unsafe_because
            .as_ref()
            .map(|why| format!("The fix is unsafe: {why}")),
        entry.manual.as_ref().map(|why| format!("There is no fix: {why}")),
    ];
    let sentences: Vec<String> = [Some(describe(api)), next]
        .into_iter()
        .chain(doubts)
        .flatten()
        .collect();
    add(&mut rule.details, sentences.join(" "));
    guards.for_each(|guard| add(&mut rule.details, guard));
    if rule.summary.is_empty() {
        rule.summary = describe(api);
    }
    rule.example = entry.example.clone().or(rule.example.take());
    rule.sources
        .extend(Some(api.source().to_owned()).filter(|source| !source.is_empty() && !rule.sources.contains(source)));
}

/// Every rule, by id.
pub fn all(catalog: &Catalog) -> Vec<Rule> {
    let written: Vec<Rule> = serde_saphyr::from_str(include_str!("docs.yaml")).unwrap_or_default();
    let mut rules: BTreeMap<String, Rule> = written.into_iter().map(|rule| (rule.id.clone(), rule)).collect();
    let blank = |id: &String| Rule {
        id: id.clone(),
        ..Rule::default()
    };
    for api in catalog.apis() {
        document(rules.entry(api.entry.rule.clone()).or_insert_with_key(blank), api);
    }
    for api in catalog.apis() {
        let rule = rules.entry(api.entry.rule.clone()).or_insert_with_key(blank);
        let kind = api.entry.kinds.first().filter(|_| api.entry.api.contains('/'));
        rule.example = rule.example.take().or(kind.map(|kind| {
            format!(
                "apiVersion: {}\nkind: {kind}\nmetadata:\n  name: example\n",
                api.entry.api
            )
        }));
        if api.pass.product != KUBERNETES {
            add(&mut rule.details, STORED_OBJECTS.to_owned());
        }
    }
    for (pass, field) in catalog
        .kubernetes()
        .flat_map(|pass| pass.fields.iter().map(move |field| (pass, field)))
    {
        let rule = rules.entry(field.rule.clone()).or_insert_with_key(blank);
        let subject = format!("{} `{}`", field.kinds.join(", "), field.path);
        if rule.summary.is_empty() {
            rule.summary = format!("{subject} changes in Kubernetes {}.", pass.release);
        }
        add(&mut rule.details, format!("{subject}: {}", field.message));
        field
            .unsafe_because
            .iter()
            .for_each(|why| add(&mut rule.details, format!("The fix is unsafe: {why}")));
        rule.example = rule.example.take().or(field.example.clone());
        add(
            &mut rule.sources,
            field.source.clone().unwrap_or_else(|| pass.source.clone()),
        );
    }
    rules.into_values().collect()
}

/// Checks that a rule id or a group exists.
pub fn check_selector(rules: &[Rule], selector: &str) -> Result<(), String> {
    if rules.iter().any(|rule| crate::settings::covers(selector, &rule.id)) {
        return Ok(());
    }
    let names = rules
        .iter()
        .flat_map(|rule| [rule.id.as_str(), rule.id.split('/').next().unwrap_or_default()]);
    let hint = crate::syntax::text::nearest(selector, names).map_or("`kubelift rules` lists them".to_owned(), |name| {
        format!("did you mean `{name}`?")
    });
    Err(format!("there is no rule or group `{selector}`; {hint}"))
}
