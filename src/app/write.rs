//! Writes the new texts of a group of files.

use super::workspace::Workspace;
use crate::catalog::versions_in;
use crate::io::write::{FileReplacement, replace_all};
use crate::solve::FileSolution;
use crate::units::source::Source;

struct ChangedFile<'c> {
    source: &'c Source,
    new_text: &'c str,
    /// The fixes are its own, rather than those of a file that it follows.
    has_fixes: bool,
}

impl ChangedFile<'_> {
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

/// Files are renamed so that a run killed between two of them leaves a state that the next run finishes:
/// first those where only fields changed, then patches and definitions, and the objects' own files last.
pub fn write_group(workspace: &Workspace, sources: &[Source], outcomes: &[FileSolution]) -> Result<(), String> {
    let mut changed = Vec::new();
    for (source, outcome) in sources.iter().zip(outcomes) {
        if let Some(new_text) = &outcome.new_text {
            changed.push(ChangedFile {
                source,
                new_text,
                has_fixes: !outcome.fixed.is_empty(),
            });
        }
    }
    let has_several = changed.len() > 1;
    if has_several {
        changed.sort_by_cached_key(|file| (file.changes_versions(), file.has_fixes));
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
