//! What each rule is for, gathered from the registry.

pub use super::page::Page;
use super::page::Pages;
use super::registry::REGISTRY;
use super::rule::Registered;
use crate::catalog::Catalog;
use crate::settings::covers;
use crate::syntax::text;

/// Every rule, by id.
pub fn all(catalog: &Catalog) -> Vec<Page> {
    let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
    let mut pages = Pages::default();
    for registered in REGISTRY {
        if let Registered::Rule(rule) = registered {
            let page = pages.of(rule.id);
            page.summary = rule.summary.to_owned();
            page.details = owned(rule.details);
            page.example = rule.example.map(str::to_owned);
            page.sources = owned(rule.sources);
        }
    }
    // A user's pass may add to the page of a rule in Rust, so the families come second.
    for registered in REGISTRY {
        if let Registered::Family(family) = registered {
            (family.document)(catalog, &mut pages);
        }
    }
    pages.into_sorted()
}

/// The id of every rule. One may stand several times.
pub fn ids(catalog: &Catalog) -> Vec<&str> {
    let mut ids = Vec::new();
    for registered in REGISTRY {
        match registered {
            Registered::Rule(rule) => ids.push(rule.id),
            Registered::Family(family) => ids.extend((family.ids)(catalog)),
        }
    }
    ids
}

/// Checks that a rule id or a group exists.
pub fn check_selector(catalog: &Catalog, selector: &str) -> Result<(), String> {
    let mut ids = ids(catalog);
    if ids.iter().any(|id| covers(selector, id)) {
        return Ok(());
    }
    ids.sort_unstable();
    let names = ids
        .into_iter()
        .flat_map(|id| [id, id.split('/').next().unwrap_or_default()]);
    let hint = match text::nearest(selector, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`kubelift rules` lists them".to_owned(),
    };
    Err(format!("there is no rule or group `{selector}`; {hint}"))
}
