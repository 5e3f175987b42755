//! `explain`: what is known of a rule, with its example run through it.

use std::sync::Arc;

use crate::catalog::{Catalog, KUBERNETES};
use crate::rules::docs::{self, Page};
use crate::rules::{Definitions, Scope};
use crate::settings::{Settings, covers};
use crate::solve::solve;
use crate::units::{Environment, Goal, PlainFile, Profile, Store, Syntax, Text};

pub struct Explanation {
    pub rule: Page,
    pub example: Option<WorkedExample>,
}

pub struct WorkedExample {
    /// As a Markdown code block names it.
    pub language: &'static str,
    pub before: String,
    /// What `fix` makes of it with every fix allowed, if that differs.
    pub after: Option<String>,
}

/// Explains the rule with this id, or the rules of this group.
pub fn explain(catalog: &Catalog, selector: &str) -> Result<Vec<Explanation>, String> {
    docs::check_selector(catalog, selector)?;
    let mut rules = docs::all(catalog);
    rules.retain(|rule| covers(selector, &rule.id));
    Ok(explain_each(catalog, rules))
}

pub fn explain_all(catalog: &Catalog) -> Vec<Explanation> {
    explain_each(catalog, docs::all(catalog))
}

fn explain_each(catalog: &Catalog, rules: Vec<Page>) -> Vec<Explanation> {
    let mut profile = Profile::new(catalog, every_fix_allowed(catalog));
    let mut explanations = Vec::new();
    for rule in rules {
        profile.settings.select = vec![rule.id.clone()];
        let example = rule.example.as_deref();
        let example = example.map(|example| run_example(catalog, &profile, example));
        explanations.push(Explanation { rule, example });
    }
    explanations
}

fn every_fix_allowed(catalog: &Catalog) -> Settings {
    let addon_passes = catalog.passes().iter().filter(|pass| pass.product != KUBERNETES);
    Settings {
        addons: addon_passes.map(|pass| (pass.product.clone(), pass.release)).collect(),
        deprecated: true,
        unsafe_fixes: true,
        ..Settings::new(catalog.newest_kubernetes())
    }
}

fn run_example(catalog: &Catalog, profile: &Profile, example: &str) -> WorkedExample {
    let syntax = Syntax::guess(example);
    let file = PlainFile {
        environment: Environment {
            catalog,
            definitions: &Definitions::default(),
            readers: None,
            goal: Goal::NewTexts,
            is_watched: &|_| false,
        },
        profile,
        name: "",
        scope: Scope::default(),
    };
    let solution = solve(&Store::new(vec![Text::new(example.to_owned())]), Goal::NewTexts, &file);
    let after = solution.and_then(|mut solution| solution.files.pop()?.new_text);
    WorkedExample {
        language: match syntax {
            Syntax::Yaml => "yaml",
            Syntax::Script => "sh",
        },
        before: example.to_owned(),
        after: after.map(Arc::unwrap_or_clone),
    }
}
