//! Works out a release's repair. Nothing here talks to a server.

use serde_json::Value;

use super::inventory::{self, Listed};
use super::record::{self, Record, Stored};
use super::{Release, Summary, verdict};
use crate::app::results::FileReport;
use crate::catalog::{Catalog, group_of};
use crate::engine::{Job, Profile, Syntax};
use crate::finding::{Finding, Fix};
use crate::rules::{Ruling, Scope, Shape};
use crate::settings::Discovery;
use crate::syntax::text::{self, Edit};
use crate::syntax::yaml::{Place, Tree};

const MISSING_KIND: &str = "api/missing-kind";

pub struct Repairer<'r> {
    pub catalog: &'r Catalog,
    pub profile: &'r Profile,
    pub server: &'r Discovery,
    pub drop_missing_kinds: bool,
    pub reset_status: bool,
}

/// An object that Helm cannot look up, now or on the target.
#[derive(Debug)]
pub struct Obstacle {
    pub object: Listed,
    /// The events of its hook; `None` in the manifest.
    pub events: Option<Vec<String>>,
    pub is_now: bool,
    pub is_repaired: bool,
}

#[derive(Debug, Default)]
pub struct Revision {
    pub number: u64,
    pub status: String,
    pub obstacles: Vec<Obstacle>,
    /// The manifest and each hook that has a finding, with its repaired text as `patched`.
    pub parts: Vec<FileReport>,
    /// The repaired JSON.
    json: Option<String>,
    pub new_status: Option<&'static str>,
    pub is_server_side: bool,
    /// The manifest once repaired. Kept for the last revision only.
    pub manifest: String,
}

#[derive(Debug)]
pub struct Repair {
    pub summary: Summary,
    pub revisions: Vec<Revision>,
}

/// What a stuck status becomes. A release has one deployed revision at most.
pub fn freed_status(status: &str, has_deployed: bool) -> Option<&'static str> {
    match status {
        "uninstalling" if !has_deployed => Some("deployed"),
        _ if status == "uninstalling" || status.starts_with("pending-") => Some("failed"),
        _ => None,
    }
}

impl Repairer<'_> {
    fn is_served_later(&self, api: &str, kind: &str) -> bool {
        let removal = self
            .catalog
            .api(api, kind)
            .and_then(|entry| entry.removed().zip(self.profile.settings.target_for(entry.pass)));
        removal.is_none_or(|(removed, target)| target < removed)
    }

    /// Whether the user has switched off the rule that converts this object.
    fn is_ignored(&self, object: &Listed) -> bool {
        let entry = self.catalog.api(&object.api, &object.kind);
        entry.is_some_and(|old| !self.profile.settings.selects(&old.entry.rule))
    }

    fn obstacles(&self, manifest: &str) -> Vec<Listed> {
        inventory::list(manifest, |api, kind| {
            !self.server.serves(api, kind) || !self.is_served_later(api, kind)
        })
    }

    pub fn release(&self, release: &Release) -> Repair {
        let last = release.revisions.last().map_or(0, Stored::revision);
        let mut summary = Summary {
            namespace: release.namespace.clone(),
            name: release.name.clone(),
            revision: last,
            ..Summary::default()
        };
        let has_deployed = release
            .revisions
            .iter()
            .any(|stored| stored.label("status") == "deployed");
        let mut revisions = Vec::new();
        for stored in &release.revisions {
            match self.revision(stored, &release.label(), stored.revision() == last, has_deployed) {
                Ok(revision) => revisions.push(revision),
                Err(why) => summary.problems.push(format!(
                    "revision {} cannot be read, so Helm skips it too: {why}. Put back or remove the {} {}",
                    stored.revision(),
                    stored.store.kind(),
                    stored.metadata("name")
                )),
            }
        }
        if summary.problems.is_empty() {
            summary.repaired = revisions
                .iter()
                .filter(|revision| revision.json.is_some())
                .map(|revision| revision.number)
                .collect();
        }
        verdict::judge(self, release, &revisions, &mut summary);
        Repair { summary, revisions }
    }

    fn revision(&self, stored: &Stored, label: &str, is_last: bool, has_deployed: bool) -> Result<Revision, String> {
        let json = stored.decode()?;
        let record = Record::parse(&json)?;
        let (number, status) = (stored.revision(), record::string(Some(record.info.status))?);
        let mut revision = Revision {
            number,
            is_server_side: record.apply_method.as_deref() == Some("ssa"),
            ..Revision::default()
        };
        let quoted = |text: &str| Value::from(text).to_string();
        let (mut edits, manifest) = (Vec::new(), record::string(record.manifest)?);
        let repaired = self.part(&mut revision, format!("{label}.v{number}"), &manifest, None);
        edits.extend(
            record
                .manifest
                .zip(repaired.as_ref())
                .map(|(raw, new)| Edit::new(record::span_of(&json, raw), quoted(new))),
        );
        if is_last {
            revision.manifest = repaired.unwrap_or(manifest);
        }
        let (mut hooks, mut hooks_changed) = (Vec::new(), false);
        for (index, (raw, hook)) in record.hooks()?.into_iter().enumerate() {
            let repaired = self.part(
                &mut revision,
                format!("{label}.v{number}/hooks/{index}"),
                &record::string(hook.manifest)?,
                Some(hook.events.unwrap_or_default()),
            );
            hooks_changed |= repaired.is_some();
            match hook.manifest.zip(repaired) {
                // A hook whose manifest is only a comment fails, so the whole entry goes.
                Some((_, new)) if inventory::list(&new, |_, _| true).is_empty() => {}
                Some((old, new)) => hooks.extend(text::apply(
                    raw.get(),
                    &[Edit::new(record::span_of(raw.get(), old), quoted(&new))],
                )),
                None => hooks.push(raw.get().to_owned()),
            }
        }
        edits.extend(
            record
                .hooks
                .filter(|_| hooks_changed)
                .map(|raw| Edit::new(record::span_of(&json, raw), format!("[{}]", hooks.join(",")))),
        );
        revision.new_status = freed_status(&status, has_deployed).filter(|_| is_last && self.reset_status);
        if let Some(new) = revision.new_status {
            edits.push(Edit::new(record::span_of(&json, record.info.status), quoted(new)));
            edits.extend(
                record
                    .info
                    .deleted
                    .map(|deleted| Edit::new(record::span_of(&json, deleted), "\"\"")),
            );
        }
        Ok(Revision {
            json: text::apply(&json, &edits).filter(|_| !edits.is_empty()),
            status,
            ..revision
        })
    }

    /// Repairs the manifest or one hook. Returns its new text, if it changes.
    fn part(
        &self,
        revision: &mut Revision,
        name: String,
        manifest: &str,
        events: Option<Vec<String>>,
    ) -> Option<String> {
        let before = self.obstacles(manifest);
        let job = Job {
            catalog: self.catalog,
            profile: self.profile,
            wants_edits: true,
            depth: 0,
        };
        let scope = Scope {
            shape: Shape::Record,
            from_helm: true,
            ..Scope::default()
        };
        let mut analysis = job.text(manifest, Syntax::Yaml, &|_| scope.clone(), &|_, _| Ruling::Allow);
        let edited: Vec<usize> = analysis.edits.iter().map(|edit| edit.span.start).collect();
        let is_untouched = |object: &&Listed| {
            !self.server.serves(&object.api, &object.kind)
                && !edited.iter().any(|start| object.document.contains(start))
                && !self.is_ignored(object)
        };
        for objects in before
            .iter()
            .filter(is_untouched)
            .collect::<Vec<_>>()
            .chunk_by(|a, b| a.document == b.document)
        {
            let span = &objects[0].document;
            analysis.findings.retain(|finding| !span.contains(&finding.span.start));
            analysis.absorb(self.last_resort(job, &manifest[span.clone()], objects), span.start);
        }
        let patched = text::apply(manifest, &analysis.edits).filter(|_| !analysis.edits.is_empty());
        let after = patched
            .as_ref()
            .map_or_else(|| before.clone(), |patched| self.obstacles(patched));
        for object in before {
            let is_now = !self.server.serves(&object.api, &object.kind);
            let is_left = after.iter().any(|left| {
                (&left.kind, &left.name) == (&object.kind, &object.name) && (!is_now || left.api == object.api)
            });
            revision.obstacles.push(Obstacle {
                object,
                events: events.clone(),
                is_now,
                is_repaired: !is_left,
            });
        }
        if !analysis.findings.is_empty() {
            analysis.findings.sort_by_key(|finding| finding.span.start);
            revision.parts.push(FileReport {
                name,
                findings: analysis.findings,
                text: manifest.to_owned(),
                patched: patched.clone(),
                ..FileReport::default()
            });
        }
        patched
    }

    /// For objects that no pass can move: a version that the server has, or with consent, leaving the record.
    fn last_resort(&self, job: Job, document: &str, objects: &[&Listed]) -> crate::engine::Analysis {
        let mut analysis = crate::engine::Analysis::default();
        let Ok(mut tree) = Tree::parse(document) else {
            return analysis;
        };
        for object in objects {
            let other = self.server.preferred(group_of(&object.api), &object.kind);
            let way_out = match other {
                Some(other) => format!("No migration is known, so only its version moves, to {other}; a rollback to this revision may be refused."),
                None if self.drop_missing_kinds => "It leaves the record.".to_owned(),
                None => "Install its CustomResourceDefinition again, or take it out of the record with --drop-missing-kinds.".to_owned(),
            };
            let span = tree.span(tree.get(object.node, "apiVersion").unwrap_or(object.node));
            let fix = if other.is_some() || self.drop_missing_kinds {
                Fix::Safe
            } else {
                Fix::None
            };
            let told = job.report(
                Finding::error(
                    MISSING_KIND,
                    span,
                    format!("The server does not serve {}. {way_out}", object.describe()),
                )
                .with_fix(fix),
                &|_, _| Ruling::Allow,
            );
            match other {
                _ if !told.findings.iter().any(|finding| finding.applied) => {}
                Some(other) => tree.set(object.node, "apiVersion", &other.into(), Place::End),
                None if object.node == tree.root() => analysis.edits.push(crate::engine::epitaph(
                    &tree,
                    &format!("{} was here: the cluster no longer has that kind.", object.describe()),
                )),
                None => tree.remove_slot(tree.parent(tree.parent(object.node)), tree.parent(object.node)),
            }
            analysis.absorb(told, 0);
        }
        analysis.edits.extend(tree.verified_edits().unwrap_or_default());
        analysis
    }
}

impl Repair {
    /// The objects to write, each encoded and read back, those that Helm needs most first.
    pub fn writes(&self, release: &Release) -> Result<Vec<Stored>, String> {
        let mut writes = Vec::new();
        for (revision, stored) in self
            .revisions
            .iter()
            .zip(&release.revisions)
            .rev()
            .filter(|_| self.summary.problems.is_empty())
        {
            let Some(json) = &revision.json else { continue };
            let mut new = stored
                .holding(json)
                .map_err(|why| format!("revision {}: {why}", revision.number))?;
            revision
                .new_status
                .into_iter()
                .for_each(|status| new.object["metadata"]["labels"]["status"] = status.into());
            writes.push(new);
        }
        writes.sort_by_key(|stored| stored.revision() != self.summary.revision && stored.label("status") != "deployed");
        Ok(writes)
    }

    /// The objects that must still exist before an uninstall that began is called off.
    pub fn objects_to_confirm(&self) -> Vec<Listed> {
        let revived = self
            .revisions
            .last()
            .filter(|last| last.status == "uninstalling" && last.new_status.is_some());
        revived
            .map(|last| inventory::list(&last.manifest, |_, _| true))
            .unwrap_or_default()
    }
}
