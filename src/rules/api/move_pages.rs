//! The pages of the rules that the passes define for old API versions.

use crate::catalog::{Api, Catalog, Caveat, Standing, StepKind};
use crate::rules::page::Page;
use crate::rules::page::Pages;

const STORED_OBJECTS: &str = "Stored objects must be rewritten too before the add-on drops a version: make a \
    StorageVersionMigration, or read and write back each object, then take the old version out of the definition's \
    `status.storedVersions`.";

pub fn document(catalog: &Catalog, pages: &mut Pages) {
    for api in catalog.apis() {
        add_entry(pages.of(&api.entry.rule), api);
    }
    // These wait until every entry of a rule has had its say.
    for Api { pass, entry, .. } in catalog.apis() {
        let page = pages.of(&entry.rule);
        let api = &entry.api;
        if page.example.is_none()
            && api.contains('/')
            && let Some(kind) = entry.kinds.first()
        {
            page.example = Some(format!("apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: example\n"));
        }
        if !pass.is_kubernetes() {
            page.add_detail(STORED_OBJECTS.to_owned());
        }
    }
}

fn add_entry(page: &mut Page, api: Api) {
    let entry = api.entry;
    if page.summary.is_empty() {
        page.summary = describe(api, &kinds_of_like_entries(api));
    }
    let mut sentences = vec![describe(api, &entry.kinds)];
    if let Some(to) = &entry.to {
        sentences.push(format!("The next version is {to}."));
    }
    if let Some(note) = &entry.note {
        sentences.push(note.clone());
    }
    if let Some(why) = &entry.unsafe_because {
        sentences.push(format!("The fix is unsafe: {why}"));
    }
    if let Some(why) = &entry.manual {
        sentences.push(format!("There is no fix: {why}"));
    }
    page.add_detail(sentences.join(" "));
    for step in &entry.rewrite {
        match &step.kind {
            StepKind::Review(Caveat { path, why, .. }) => page.add_detail(format!("Unsafe with `{path}`: {why}")),
            StepKind::Refuse(Caveat { path, why, .. }) => page.add_detail(format!("No fix with `{path}`: {why}")),
            _ => {}
        }
    }
    if entry.example.is_some() {
        page.example = entry.example.clone();
    }
    page.add_source(api.source());
}

/// One version's kinds stand in several entries where their steps or required fields differ.
fn kinds_of_like_entries(Api { pass, entry, standing }: Api) -> Vec<String> {
    let entries = match standing {
        Standing::Removed => &pass.removed,
        Standing::Deprecated => &pass.deprecated,
        Standing::Superseded => &pass.superseded,
    };
    entries
        .iter()
        .filter(|other| other.rule == entry.rule && other.api == entry.api)
        .flat_map(|other| other.kinds.clone())
        .collect()
}

fn describe(Api { pass, entry, standing }: Api, kinds: &[String]) -> String {
    let fate = match standing {
        Standing::Removed => "is removed in",
        Standing::Deprecated => "is deprecated in",
        Standing::Superseded => "has a newer version from",
    };
    let kinds = kinds.join(", ");
    format!("{} {kinds} {fate} {} {}.", entry.api, pass.product_name(), pass.release)
}
