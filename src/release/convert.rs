//! Runs the rules over a record's manifest or one of its hooks.

use std::sync::Arc;

use super::inventory::Listed;
use crate::catalog::{Catalog, group_of};
use crate::engine::{Analysis, Job, Profile, Syntax, epitaph};
use crate::finding::{Finding, Fix};
use crate::rules::{Ruling, Scope, Shape};
use crate::settings::{Discovery, Settings};
use crate::syntax::text;
use crate::syntax::yaml::{Place, Tree};

const MISSING_KIND: &str = "api/missing-kind";

/// What becomes of an object whose kind the server lacks in every version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKinds {
    #[default]
    Keep,
    Drop,
}

pub struct Conversion {
    /// In order.
    pub findings: Vec<Finding>,
    pub new_text: Option<String>,
}

pub struct RecordConverter<'c> {
    catalog: &'c Catalog,
    profile: Profile,
    server: Arc<Discovery>,
    missing_kinds: MissingKinds,
}

impl<'c> RecordConverter<'c> {
    pub fn new(
        catalog: &'c Catalog,
        mut settings: Settings,
        server: Arc<Discovery>,
        missing_kinds: MissingKinds,
    ) -> Self {
        settings.server = Some(server.clone());
        Self {
            catalog,
            profile: Profile::new(catalog, settings),
            server,
            missing_kinds,
        }
    }

    fn job(&self) -> Job<'_> {
        Job {
            catalog: self.catalog,
            profile: &self.profile,
            wants_edits: true,
            depth: 0,
        }
    }

    /// `unserved` are the objects of the text that Helm cannot look up today, but for those of ignored rules.
    pub fn part(&self, manifest: &str, unserved: &[&Listed]) -> Conversion {
        let scope = Scope {
            shape: Shape::Record,
            from_helm: true,
            ..Scope::default()
        };
        let mut analysis = self
            .job()
            .text(manifest, Syntax::Yaml, &|_| scope.clone(), &|_, _| Ruling::Allow);
        let edited: Vec<usize> = analysis.edits.iter().map(|edit| edit.span.start).collect();
        for objects in unserved.chunk_by(|a, b| a.document == b.document) {
            let span = &objects[0].document;
            if !edited.iter().any(|start| span.contains(start)) {
                analysis.findings.retain(|finding| !span.contains(&finding.span.start));
                analysis.absorb(self.last_resort(&manifest[span.clone()], objects), span.start);
            }
        }
        analysis.findings.sort_by_key(|finding| finding.span.start);
        let new_text = if analysis.edits.is_empty() {
            None
        } else {
            text::apply(manifest, &analysis.edits)
        };
        Conversion {
            findings: analysis.findings,
            new_text,
        }
    }

    /// For objects that no pass can move: a version that the server has, or with consent, leaving the record.
    fn last_resort(&self, document: &str, objects: &[&Listed]) -> Analysis {
        let mut analysis = Analysis::default();
        let Ok(mut tree) = Tree::parse(document) else {
            return analysis;
        };
        for object in objects {
            let served_version = self.server.preferred(group_of(&object.api), &object.kind);
            let finding = self.missing_kind(&tree, object, served_version);
            let reported = self.job().report(finding, &|_, _| Ruling::Allow);
            let is_applied = reported.findings.iter().any(|finding| finding.applied);
            analysis.absorb(reported, 0);
            if !is_applied {
                continue;
            }
            if let Some(version) = served_version {
                tree.set(object.node, "apiVersion", &version.into(), Place::End);
            } else if object.node == tree.root() {
                let comment = format!("{} was here: the cluster no longer has that kind.", object.describe());
                analysis.edits.push(epitaph(&tree, &comment));
            } else {
                let slot = tree.parent(object.node);
                tree.remove_slot(tree.parent(slot), slot);
            }
        }
        analysis.edits.extend(tree.verified_edits().unwrap_or_default());
        analysis
    }

    fn missing_kind(&self, tree: &Tree, object: &Listed, served_version: Option<&str>) -> Finding {
        let (fix, advice) = match (served_version, self.missing_kinds) {
            (Some(version), _) => (
                Fix::Safe,
                format!(
                    "No migration is known, so only its version moves, to {version}; \
                     a rollback to this revision may be refused."
                ),
            ),
            (None, MissingKinds::Drop) => (Fix::Safe, "It leaves the record.".to_owned()),
            (None, MissingKinds::Keep) => (
                Fix::None,
                "Install its CustomResourceDefinition again, or take it out of the record with --drop-missing-kinds."
                    .to_owned(),
            ),
        };
        let span = tree.span(tree.get(object.node, "apiVersion").unwrap_or(object.node));
        let message = format!("The server does not serve {}. {advice}", object.describe());
        Finding::error(MISSING_KIND, span, message).with_fix(fix)
    }
}
