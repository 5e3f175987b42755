//! Values that are part of an object: they move with it, in every values file of the chart.

use super::defaults::Layers;
use super::{Chart, Role, schema};
use crate::engine::templates::{Followed, Host, Subject};
use crate::finding::{Finding, Fix};
use crate::rules::api::rewrite::{Attempt, Verdict, blocked};
use crate::rules::api::{Fragment, HALF_MIGRATED, Route};
use crate::rules::{Context, FollowedHole, Ruling};
use crate::syntax::text::{self, Edit};
use crate::syntax::yaml::{Id, Tree};
use crate::view::SourceEdit;

const OVERRIDE: &str = "api/values-override";

pub(super) fn shown(path: &[String]) -> String {
    path.iter()
        .map(|key| {
            if key.is_empty() {
                "[]".to_owned()
            } else {
                format!(".{key}")
            }
        })
        .collect::<String>()
        .trim_start_matches('.')
        .to_owned()
}

fn override_warning(path: &[String], change: &str) -> Finding {
    let message = format!(
        "The chart takes this from the value `{}`, which {change}; whoever overrides it must make the same change.",
        shown(path)
    );
    Finding {
        outlives_fix: true,
        ..Finding::warning(OVERRIDE, 0..0, message)
    }
}

/// The slots at a path in the values; `""` stands for every item of a list.
fn slots_at(tree: &Tree, path: &[String]) -> Vec<Id> {
    path.iter().fold(vec![tree.top()], |slots, key| {
        let below = |slot: Id| {
            if key.is_empty() {
                tree.slots(tree.value(slot)).to_vec()
            } else {
                tree.slot(tree.value(slot), key).into_iter().collect()
            }
        };
        slots.into_iter().flat_map(below).collect()
    })
}

fn keys_below(tree: &Tree, node: Id) -> Vec<String> {
    let mut keys = Vec::new();
    tree.walk(node, &mut |slot| {
        keys.push(tree.key(slot).to_owned());
        true
    });
    keys
}

impl Chart<'_> {
    /// The chart's values files and its parents', each with the keys above the chart's own values there.
    fn values_files(&self, file: usize) -> Vec<(usize, Vec<String>)> {
        let own = self.places[file].1;
        let holders =
            self.places.iter().enumerate().filter(|(_, (role, folder))| {
                matches!(role, Role::Values | Role::OtherValues) && own.starts_with(folder)
            });
        let prefix = |folder| {
            own.strip_prefix(folder)
                .into_iter()
                .flatten()
                .filter_map(|part| part.to_str())
                .filter(|part| *part != "charts")
                .map(str::to_owned)
                .collect()
        };
        holders.map(|(file, (_, folder))| (file, prefix(folder))).collect()
    }

    pub(super) fn migrate_values(&self, subject: &Subject, path: &[String], hole: &FollowedHole) -> Followed {
        let cx = Context::new(
            self.catalog,
            &subject.job.profile.settings,
            subject.scope.clone(),
            &|_, _| Ruling::Allow,
        );
        let route = Route::find(self.catalog, cx.settings, &hole.api, &hole.kind).filter(|_| !hole.finishing);
        let fragment = Fragment {
            api: &hole.api,
            kind: &hole.kind,
            path: &hole.path,
            whole: hole.whole,
        };
        let (mut followed, mut layers) = (Followed::default(), Layers::default());
        let gains_defaults =
            route.is_some() && !path.contains(&String::new()) && fragment.gains_defaults(&cx, route.as_ref());
        let fills_empty = gains_defaults && !self.is_left_out_when_empty(subject.root.file, path);
        for (file, prefix) in self.values_files(subject.root.file) {
            let Ok(mut tree) = Tree::parse(self.texts[file]) else {
                continue;
            };
            let mut slots = slots_at(&tree, &[&prefix, path].concat());
            let is_own = self.holds_defaults(file, subject.root.file);
            if gains_defaults && let Some(slot) = slots.first() {
                layers.add(&tree, tree.value(*slot), is_own);
            }
            if !(fills_empty && is_own) {
                slots.retain(|slot| !tree.is_empty(tree.value(*slot)));
            }
            for &slot in &slots {
                if tree.is_null(tree.value(slot)) {
                    let map = tree.new_map(Vec::new());
                    tree.set_value(slot, map);
                }
            }
            let mut verdict = Verdict::default();
            let outcome = slots.iter().try_for_each(|slot| {
                self.migrate_value(&cx, &fragment, route.as_ref(), &mut tree, *slot, path, &mut verdict)
            });
            let edits = outcome.and_then(|()| {
                let is_shared = tree.is_changed() && !tree.disturbed_aliases().is_empty();
                let edits = tree.verified_edits().filter(|_| !is_shared);
                edits.map_or_else(
                    || {
                        blocked(format!(
                            "The value `{}` is written in a way that cannot be edited safely.",
                            shown(path)
                        ))
                    },
                    Ok,
                )
            });
            if edits.as_ref().is_ok_and(Vec::is_empty) {
                continue;
            }
            let span = slots.first().map_or(0..0, |slot| tree.span(tree.key_node(*slot)));
            let message = format!(
                "The value `{}` goes into a {} of {}, but has the fields of an older version.",
                shown(path),
                hole.kind,
                hole.api
            );
            let (edits, outcome) = edits.map_or_else(|why| (Vec::new(), Err(why)), |edits| (edits, Ok(())));
            let finding = verdict.judge(
                &outcome,
                Finding::error(
                    HALF_MIGRATED,
                    span,
                    if hole.finishing { message } else { String::new() },
                ),
            );
            if hole.finishing {
                followed.findings.extend(
                    subject
                        .job
                        .report(finding, &|rule, at| self.ruling(file, rule, at))
                        .findings
                        .into_iter()
                        .map(|finding| (file, finding)),
                );
            } else if finding.fix != Fix::Safe {
                followed.ruling = Some(
                    followed
                        .ruling
                        .unwrap_or(Ruling::Allow)
                        .or(Ruling::Demote(finding.fix, finding.message.trim().to_owned())),
                );
            }
            followed
                .edits
                .extend(edits.into_iter().map(|edit| SourceEdit { file, edit }));
        }
        if gains_defaults
            && let Some(why) = self.why_no_defaults(subject.root.file, path, hole, fills_empty, layers, &followed.edits)
        {
            followed.ruling = Some(Ruling::Demote(Fix::None, why));
        }
        if route.is_some() || !followed.edits.is_empty() {
            followed.warning = Some(override_warning(path, "has other fields in the new version"));
            for file in self.files(self.places[subject.root.file].1, Role::Schema) {
                match schema::migrate(&cx, self.texts[file], path, &fragment, route.as_ref()) {
                    Some(edits) => followed
                        .edits
                        .extend(edits.into_iter().map(|edit| SourceEdit { file, edit })),
                    None => {
                        followed.ruling = Some(Ruling::Demote(
                            Fix::None,
                            format!("`{}` cannot be changed in values.schema.json.", shown(path)),
                        ))
                    }
                }
            }
        }
        followed
    }

    #[expect(clippy::too_many_arguments, reason = "a value's place takes several values to name")]
    fn migrate_value<'c>(
        &self,
        cx: &Context<'c>,
        fragment: &Fragment,
        route: Option<&Route<'c>>,
        tree: &mut Tree,
        slot: Id,
        path: &[String],
        verdict: &mut Verdict,
    ) -> Attempt {
        let before = keys_below(tree, tree.value(slot));
        let (own, outcome) = fragment.rewrite(cx, tree, slot, route);
        verdict.reviews.extend(own.reviews);
        outcome?;
        let after = keys_below(tree, tree.value(slot));
        // An override of a key that was renamed would be ignored without a word.
        let parent = path.iter().rfind(|key| !key.is_empty()).map_or("", String::as_str);
        let is_read = |key: &&String| {
            let templates = self
                .places
                .iter()
                .zip(self.texts)
                .filter(|((role, _), _)| matches!(role, Role::Template | Role::Partial));
            let reads = |text: &str| {
                text.match_indices(&format!(".{key}")).any(|(at, _)| {
                    text[..at].ends_with(parent)
                        || !text[..at]
                            .rsplit([' ', '('])
                            .next()
                            .is_some_and(|chain| chain.contains('.'))
                })
            };
            templates.into_iter().any(|(_, text)| reads(text))
        };
        match before.iter().filter(|key| !after.contains(key)).find(is_read) {
            Some(key) => blocked(format!(
                "`{key}` in the value `{}` would be renamed, but a template reads it by that name.",
                shown(path)
            )),
            None => Ok(()),
        }
    }

    /// When a default that names a version changes, so does the same value in the other values files and the schema.
    pub(super) fn echo_version(&self, change: &SourceEdit) -> Option<(Vec<SourceEdit>, Option<Finding>)> {
        let defaults = Tree::parse(self.texts[change.file]).ok()?;
        let mut holder = None;
        defaults.walk(defaults.root(), &mut |slot| {
            let is_inside =
                defaults.span(slot).start <= change.edit.span.start && change.edit.span.end <= defaults.span(slot).end;
            holder = is_inside.then_some(slot).or(holder);
            is_inside
        });
        let value = defaults.value(holder?);
        let (old, path) = (
            defaults.str(value)?,
            defaults
                .keys_above(value)
                .into_iter()
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        );
        let start = change
            .edit
            .span
            .start
            .checked_sub(*defaults.value_offsets(value).first()? as usize)?;
        let new = text::apply(
            old,
            &[Edit::new(start..start + change.edit.span.len(), &change.edit.text)],
        )?;
        let mut edits = Vec::new();
        for (file, prefix) in self
            .values_files(change.file)
            .into_iter()
            .filter(|(file, _)| *file != change.file)
        {
            let Ok(mut tree) = Tree::parse(self.texts[file]) else {
                continue;
            };
            for value in slots_at(&tree, &[prefix, path.clone()].concat())
                .into_iter()
                .map(|slot| tree.value(slot))
                .collect::<Vec<_>>()
            {
                if tree.str(value) == Some(old) {
                    tree.set_text(value, &new);
                }
            }
            edits.extend(tree.verified_edits()?.into_iter().map(|edit| SourceEdit { file, edit }));
        }
        for file in self.files(self.places[change.file].1, Role::Schema) {
            edits.extend(
                schema::replace_value(self.texts[file], &path, old, &new)?
                    .into_iter()
                    .map(|edit| SourceEdit { file, edit }),
            );
        }
        Some((edits, Some(override_warning(&path, &format!("is now `{new}`")))))
    }
}
