//! Writes the new texts of a group of files.

use super::workspace::Workspace;
use crate::catalog::versions_in;
use crate::io::write::{FileReplacement, replace_all};
use crate::solve::FileSolution;
use crate::units::kustomize::holds_layers;
use crate::units::source::Source;

struct ChangedFile<'c> {
    source: &'c Source,
    new_text: &'c str,
    solution: &'c FileSolution,
}

/// When a file is renamed, so that a run killed between two renames leaves a state that the next run finishes. That
/// run only looks for the followers of an object which is still on its old version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    OnlyFields,
    /// It names the version of an object elsewhere: a patch, or a named template.
    Follower,
    FollowerWithFixes,
    /// A Flux or Argo CD object that moves itself, and may patch others.
    MovingFollower,
    MovingObject,
}

impl ChangedFile<'_> {
    fn turn(&self) -> Turn {
        let mut fixes = self
            .solution
            .before
            .iter()
            .filter(|diagnostic| diagnostic.is_accepted());
        let moves_object = fixes.any(|diagnostic| diagnostic.finding.site.field.ends_with("apiVersion"));
        if !self.changes_versions() {
            Turn::OnlyFields
        } else if self.solution.fixed.is_empty() {
            Turn::Follower
        } else if !moves_object {
            Turn::FollowerWithFixes
        } else if holds_layers(self.source) {
            Turn::MovingFollower
        } else {
            Turn::MovingObject
        }
    }

    fn changes_versions(&self) -> bool {
        let versions = |text| versions_in(text).map(|mention| mention.api);
        !versions(self.source.text()).eq(versions(self.new_text))
    }

    fn replacement(&self) -> FileReplacement<'_> {
        let encoding = self.source.encoding();
        FileReplacement {
            path: &self.source.path,
            old: encoding.encode(self.source.text()),
            new: encoding.encode(self.new_text),
        }
    }
}

pub fn write_group(workspace: &Workspace, sources: &[Source], outcomes: &[FileSolution]) -> Result<(), String> {
    let mut changed = Vec::new();
    for (source, outcome) in sources.iter().zip(outcomes) {
        if let Some(new_text) = &outcome.new_text {
            changed.push(ChangedFile {
                source,
                new_text,
                solution: outcome,
            });
        }
    }
    let has_several = changed.len() > 1;
    if has_several {
        changed.sort_by_cached_key(ChangedFile::turn);
    }
    let replacements: Vec<FileReplacement> = changed.iter().map(ChangedFile::replacement).collect();
    replace_all(&replacements).map_err(|error| {
        let name = workspace.display(replacements[error.index].path);
        let others = if error.has_replaced_others {
            "; some of the files that change with it were written, and the next run finishes the change"
        } else if has_several {
            "; the files that change with it wait for it"
        } else {
            ""
        };
        format!("cannot write {name}: {}{others}", error.cause)
    })
}
