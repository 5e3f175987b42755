//! Files and texts that look like patches, and that no build accounts for. Some other tool may apply them.

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::content::Content;
use super::index::{Folders, NAMES, is_called_patch, is_data_file};
use super::makers::{options_edited_in, options_made_in};
use super::passages::{Language, Passages, operations_in};
use super::reader::folder_of;
use super::selections::selecting_documents;
use super::variants::Variant;
use crate::catalog::Catalog;
use crate::syntax::paths::name_of;
use crate::syntax::yaml;

/// How many folders above a patch the file that configures its tool is looked for.
const REACH: usize = 4;

pub const FLEET_FILES: [&str; 2] = ["fleet.yaml", "fleet.yml"];

pub struct LooseFiles<'l> {
    folders: &'l dyn Folders,
    pub passages: Passages,
    /// Each with its file.
    pub found: Vec<(&'l Path, Content)>,
    /// The words in the kustomization of each folder that was asked about, if it has one.
    words: HashMap<PathBuf, Option<HashSet<String>>>,
}

/// Whether YAML is a pipeline or a playbook.
fn runs_commands(text: &str) -> bool {
    let keys = [" run:", " script:", " shell:", " cmds:", " commands:"];
    yaml::plain_value(text, "kind").is_none() && keys.iter().any(|key| text.contains(key))
}

impl<'l> LooseFiles<'l> {
    pub fn new(folders: &'l dyn Folders) -> Self {
        Self {
            folders,
            passages: Passages::default(),
            found: Vec::new(),
            words: HashMap::new(),
        }
    }

    pub fn add_passages(&mut self, path: &'l Path, text: &str) {
        let name = name_of(path);
        let is_yaml = is_data_file(name) || name.ends_with("tpl") || NAMES.contains(&name);
        let is_data = is_yaml && !runs_commands(text);
        self.passages
            .add(text, if is_data { Language::Yaml } else { Language::Other });
        let edited = if is_data { Vec::new() } else { options_edited_in(text) };
        let options = options_made_in(text).into_iter().chain(edited);
        self.found.extend(options.map(|option| (path, Content::Option(option))));
        self.found
            .extend(self.passages.found.drain(..).map(|content| (path, content)));
    }

    pub fn add_selections(&mut self, catalog: &Catalog, path: &'l Path, text: &str) {
        let documents = selecting_documents(catalog, text).into_iter();
        self.found
            .extend(documents.map(|document| (path, Content::Selection(document))));
    }

    pub fn add_variant(&mut self, path: &'l Path, text: &str) {
        let Variant {
            options,
            patch_files,
            names,
            ..
        } = Variant::read(self.folders, path, text);
        self.passages.patch_files.extend(patch_files);
        if !options.is_empty() {
            let names = names.into_iter().collect();
            self.found.push((path, Content::OptionFor { options, names }));
        }
    }

    pub fn add_operations(&mut self, path: &'l Path, text: &str) {
        let operations = operations_in(text);
        if !operations.is_empty() && !self.is_switched_off(path) {
            let (target, body) = (Value::Null, operations.into());
            self.found.push((path, Content::Patch { target, body }));
        }
    }

    fn kustomization_in(&mut self, folder: &Path) -> Option<&HashSet<String>> {
        let folders = self.folders;
        let read = || {
            let text = NAMES.iter().find_map(|name| folders.text(&folder.join(name)))?;
            let words = text.split(|character: char| character.is_whitespace() || "/#\"'[],".contains(character));
            Some(words.map(str::to_owned).collect())
        };
        self.words.entry(folder.to_owned()).or_insert_with(read).as_ref()
    }

    /// Whether a kustomization names a file that it does not use, as it does in a comment.
    fn is_switched_off(&mut self, path: &Path) -> bool {
        let mut above = path.ancestors().skip(1).take(REACH);
        above.any(|folder| {
            self.kustomization_in(folder)
                .is_some_and(|words| words.contains(name_of(path)))
        })
    }

    fn is_near_tool(&mut self, path: &Path) -> bool {
        path.ancestors().skip(1).take(REACH).any(|folder| {
            self.kustomization_in(folder).is_some()
                || FLEET_FILES.iter().any(|name| self.folders.exists(&folder.join(name)))
        })
    }

    /// The merge patches in the files that no build lists. JSON patches show themselves, whatever their files' names.
    pub fn add_merge_patches(&mut self, unlisted: &'l [PathBuf]) {
        let named: HashSet<String> = self.passages.patch_files.drain(..).collect();
        for path in unlisted {
            // A template of a patch has one more ending.
            let name = name_of(path);
            let is_named = named.contains(name) || name.rsplit_once('.').is_some_and(|(stem, _)| named.contains(stem));
            let is_meant =
                is_named || self.passages.has_computed_file && self.kustomization_in(folder_of(path)).is_some();
            if !is_meant && (!is_called_patch(path) || self.is_switched_off(path)) {
                continue;
            }
            // Elsewhere, a whole object is more likely a job that patches something.
            let may_be_whole = is_meant || self.is_near_tool(path);
            let text = self.folders.text(path).unwrap_or_default();
            for document in yaml::documents(&text).map(|span| &text[span]) {
                let is_whole = document.contains("apiVersion") && document.contains("metadata");
                if may_be_whole || !is_whole {
                    let (target, body) = (Value::Null, document.into());
                    self.found.push((path, Content::Patch { target, body }));
                }
            }
        }
    }
}
