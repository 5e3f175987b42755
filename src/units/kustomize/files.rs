//! The files of a kustomize tree, and what holds for each.

use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::builds;
use super::holders::{holds_layers, layers_of};
use super::index::{FileIndex, Folders};
use super::layer::{Layer, Link};
use super::model::Model;
use super::resources::Extent;
use super::screen::written_by_layer;
use super::transformers::LinkedFile;
use crate::catalog::Catalog;
use crate::diagnostic::{FileId, Objections};
use crate::rules::{Object, find_objects};
use crate::settings::{Settings, Target};
use crate::units::profile::{Environment, Profile};
use crate::units::reviewer::Reviewer;
use crate::units::source::Source;
use crate::units::store::{Document, Store, Text};
use crate::units::whole_file::file_reviewer;

#[derive(PartialEq, Eq, Hash)]
pub struct ObjectName {
    pub api: String,
    pub kind: String,
    pub name: Option<String>,
}

/// What the repository's other files do with the file at a path.
pub trait Outside: Sync {
    /// Whether something takes it as it is, without a build.
    fn is_applied_alone(&self, path: &Path) -> bool;
    /// The name of a file that may build it with kubectl, or with a kustomize before 4.
    fn old_builder(&self, path: &Path) -> Option<&str>;
    /// The name of a file that may put any file through `envsubst` before it is built.
    fn expander(&self) -> Option<&str>;
}

pub struct KustomizeFiles<'k> {
    pub environment: Environment<'k>,
    pub outside: Option<&'k dyn Outside>,
    pub sources: &'k [Source],
    pub index: FileIndex<'k>,
    /// The profile of each file whose overlays have other targets than its own.
    shared_profiles: HashMap<FileId, Profile>,
}

impl<'k> KustomizeFiles<'k> {
    pub fn new(environment: Environment<'k>, sources: &'k [Source], store: &Store, folders: &'k dyn Folders) -> Self {
        let mut files = Self {
            environment,
            outside: None,
            sources,
            index: FileIndex::new(folders, sources),
            shared_profiles: HashMap::new(),
        };
        if files.has_several_profiles() {
            files.share_profiles(&files.model_of(store, &Extent::Everything));
        }
        files
    }

    /// The same, in a repository whose other files may apply some of these.
    pub fn among(self, outside: &'k dyn Outside) -> Self {
        Self {
            outside: Some(outside),
            ..self
        }
    }

    fn has_several_profiles(&self) -> bool {
        let mut neighbours = self.sources.windows(2);
        neighbours.any(|pair| !Arc::ptr_eq(&pair[0].profile, &pair[1].profile))
    }

    /// A file's path, for messages.
    pub fn name(&self, file: FileId) -> String {
        self.index.folders.display(&self.sources[file.0].path)
    }

    /// A base that overlays with different targets share must work from the oldest of them to the newest.
    fn share_profiles(&mut self, model: &Model) {
        for (layer, built) in model.objects() {
            let overlay = &self.sources[model[layer].file.0].profile;
            let file = model[built.resource].spot.file();
            if let Some(shared) = spanning(self.profile(file), overlay) {
                self.shared_profiles.insert(file, shared);
            }
            if let Some(shared) = with_newest_addons(self.environment.catalog, self.profile(file), overlay) {
                self.shared_profiles.insert(file, shared);
            }
        }
    }

    pub fn profile(&self, file: FileId) -> &Profile {
        self.shared_profiles.get(&file).unwrap_or(&self.sources[file.0].profile)
    }

    pub fn target(&self, file: FileId) -> Target<'_> {
        Target {
            catalog: self.environment.catalog,
            settings: &self.profile(file).settings,
        }
    }

    pub fn reviewer<'r>(&'r self, store: &'r Store, file: FileId, objections: &'r Objections) -> Reviewer<'r> {
        file_reviewer(self.environment, self.profile(file), store, file, objections)
    }

    /// The objects in the texts that a killed run has left in a folder.
    pub fn staged_objects(&self, folder: &Path) -> HashSet<ObjectName> {
        let mut names = HashSet::new();
        for text in self.index.folders.staged_texts(folder).into_iter().map(Text::new) {
            for found in text
                .documents()
                .iter()
                .filter_map(Document::tree)
                .flat_map(find_objects)
            {
                let Object { api, kind, name, .. } = found.object;
                names.insert(ObjectName { api, kind, name });
            }
        }
        names
    }

    pub fn is_wanted(&self, file: FileId) -> bool {
        self.sources[file.0].is_wanted
    }

    pub fn may_have_findings(&self, store: &Store, file: FileId) -> bool {
        self.shared_profiles.contains_key(&file)
            || self.sources[file.0].may_have_findings(&store[file], self.environment.definitions)
    }

    /// Most trees need no fix. Then only their links are of interest, and whether their followers have kept up.
    pub fn model(&self, store: &Store) -> Model {
        let layers = self.layers(store);
        let may_be_fixed = |file: FileId| self.sources[file.0].matches || self.may_have_findings(store, file);
        let adds_to_all = |layer: &Layer| {
            let (prefilter, written) = (&self.profile(layer.file).prefilter, written_by_layer(layer));
            !written.is_empty() && !prefilter.scan_without_versions(&written).is_empty()
        };
        let substitutes = layers.iter().any(|layer| !layer.substitutions.is_empty());
        let extent = if self.has_several_profiles() || substitutes || layers.iter().any(adds_to_all) {
            Extent::Everything
        } else if store.files().any(may_be_fixed) {
            Extent::Affected
        } else if layers.iter().any(Layer::has_followers) {
            Extent::Versioned
        } else {
            Extent::Links
        };
        builds::model(self.environment.catalog, store, &self.index, layers, &extent)
    }

    pub fn model_of(&self, store: &Store, extent: &Extent) -> Model {
        builds::model(self.environment.catalog, store, &self.index, self.layers(store), extent)
    }

    fn layers(&self, store: &Store) -> Vec<Layer> {
        let mut open = |link: &Link| {
            self.index.file(&link.path).map(|file| LinkedFile {
                file,
                path: self.sources[file.0].path.clone(),
                text: store.share(file),
            })
        };
        let mut layers = Vec::new();
        for (file, source) in store
            .files()
            .zip(self.sources)
            .filter(|(_, source)| holds_layers(source))
        {
            layers.extend(layers_of(file, source, &store[file], self.index.folders, &mut open));
        }
        layers
    }
}

/// The profile of a base that must also suit an overlay; `None` if its own does.
fn spanning(own: &Profile, overlay: &Profile) -> Option<Profile> {
    if own.settings.target == overlay.settings.target && own.settings.from == overlay.settings.from {
        return None;
    }
    let (older, newer) = if own.settings.target <= overlay.settings.target {
        (own, overlay)
    } else {
        (overlay, own)
    };
    let mut oldest = vec![own.settings.from, overlay.settings.from];
    if older.settings.target < newer.settings.target && older.settings.target_is_chosen {
        oldest.push(Some(older.settings.target));
    }
    let aimed = if newer.settings.target_is_chosen { newer } else { older };
    let settings = Settings {
        target: aimed.settings.target,
        from: oldest.into_iter().flatten().min(),
        ..own.settings.clone()
    };
    Some(Profile {
        settings,
        prefilter: aimed.prefilter.clone(),
    })
}

/// The profile of a base that must also work with an overlay's add-ons; `None` if its own are as new.
fn with_newest_addons(catalog: &Catalog, base: &Profile, overlay: &Profile) -> Option<Profile> {
    let mut newer = overlay.settings.addons.clone();
    newer.retain(|product, release| base.settings.addons.get(product).is_none_or(|own| *own < *release));
    if newer.is_empty() {
        return None;
    }
    let mut settings = base.settings.clone();
    settings.addons.extend(newer);
    Some(Profile::new(catalog, settings))
}
