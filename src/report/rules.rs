//! `kubelift rules` and `kubelift explain`, and the rule reference that is made from the same text.

use std::io::{self, Write};

use super::printable;
use crate::catalog::{Catalog, KUBERNETES};
use crate::engine::{Job, Profile, Syntax};
use crate::rules::docs::Rule;
use crate::rules::{Ruling, Scope};
use crate::settings::Settings;
use crate::syntax::text;

pub fn list(out: &mut dyn Write, rules: &[Rule]) -> io::Result<()> {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    rules
        .iter()
        .try_for_each(|rule| writeln!(out, "{:width$}  {}", printable(&rule.id), printable(&rule.summary)))
}

/// Explains rules. Each "after" is what `fix` makes of the example, with every fix allowed.
pub struct Explainer<'c> {
    catalog: &'c Catalog,
    profile: Profile,
}

impl<'c> Explainer<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        let addons = catalog
            .passes()
            .iter()
            .filter(|pass| pass.product != KUBERNETES)
            .map(|pass| (pass.product.clone(), pass.release))
            .collect();
        let settings = Settings {
            addons,
            deprecated: true,
            unsafe_fixes: true,
            ..Settings::new(catalog.newest_kubernetes())
        };
        Self {
            catalog,
            profile: Profile::new(catalog, settings),
        }
    }

    /// Whether the rule reports its example, and the example once fixed, if it can be.
    pub fn try_example(&self, rule: &Rule, example: &str) -> (bool, Option<String>) {
        let profile = Profile {
            settings: Settings {
                select: vec![rule.id.clone()],
                ..self.profile.settings.clone()
            },
            prefilter: self.profile.prefilter.clone(),
        };
        let job = Job {
            catalog: self.catalog,
            profile: &profile,
            wants_edits: true,
            depth: 0,
        };
        let analysis = job.text(example, Syntax::guess(example), &|_| Scope::default(), &|_, _| {
            Ruling::Allow
        });
        (
            analysis.findings.iter().any(|finding| finding.rule == rule.id),
            text::apply(example, &analysis.edits).filter(|after| after != example),
        )
    }

    /// Writes Markdown, which reads well on a terminal too.
    pub fn explain(&self, out: &mut dyn Write, rule: &Rule) -> io::Result<()> {
        let mut page = format!("## {}\n\n{}\n", rule.id, rule.summary);
        rule.details
            .iter()
            .filter(|paragraph| **paragraph != rule.summary)
            .for_each(|paragraph| page.push_str(&format!("\n{}\n", paragraph.trim_end())));
        if let Some(example) = &rule.example {
            let language = if Syntax::guess(example) == Syntax::Yaml {
                "yaml"
            } else {
                "sh"
            };
            let after = self.try_example(rule, example).1;
            let titles = if after.is_some() {
                ["Before", "After"]
            } else {
                ["Example", ""]
            };
            for (title, text) in titles.into_iter().zip([example].into_iter().chain(&after)) {
                page.push_str(&format!("\n{title}:\n\n```{language}\n{}\n```\n", text.trim_end()));
            }
        }
        page.push_str(
            &rule
                .sources
                .iter()
                .map(|source| format!("\nSource: <{source}>\n"))
                .collect::<String>(),
        );
        page.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))
    }
}
