//! The files of a kustomize tree, and what holds for each.

use std::sync::Arc;

use hashbrown::HashMap;

use super::builds::{self, Extent};
use super::index::{FileIndex, Folders};
use super::layer::Link;
use super::model::{LayerId, Model};
use super::reader::{LinkedFile, holds_layers, layers_of};
use crate::diagnostic::FileId;
use crate::settings::{Settings, Target};
use crate::units::profile::{Environment, Profile};
use crate::units::source::Source;
use crate::units::store::Store;

pub struct KustomizeFiles<'k> {
    pub environment: Environment<'k>,
    pub sources: &'k [Source],
    pub index: FileIndex<'k>,
    /// The profile of each file whose overlays have other targets than its own.
    shared_profiles: HashMap<FileId, Profile>,
}

impl<'k> KustomizeFiles<'k> {
    pub fn new(environment: Environment<'k>, sources: &'k [Source], store: &Store, folders: &'k dyn Folders) -> Self {
        let mut files = Self {
            environment,
            sources,
            index: FileIndex::new(folders, sources),
            shared_profiles: HashMap::new(),
        };
        if sources
            .windows(2)
            .any(|pair| !Arc::ptr_eq(&pair[0].profile, &pair[1].profile))
        {
            files.share_profiles(&files.model_of(store, Extent::Everything));
        }
        files
    }

    /// A base that overlays with different targets share must work from the oldest of them to the newest.
    fn share_profiles(&mut self, model: &Model) {
        for layer in (0..model.layers.len()).map(LayerId) {
            let overlay = &self.sources[model[layer].file.0].profile;
            for built in model.build_of(layer) {
                let file = model[built.resource].spot.file();
                if let Some(shared) = spanning(self.profile(file), overlay) {
                    self.shared_profiles.insert(file, shared);
                }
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

    pub fn is_wanted(&self, file: FileId) -> bool {
        self.sources[file.0].is_wanted
    }

    pub fn may_have_findings(&self, store: &Store, file: FileId) -> bool {
        self.shared_profiles.contains_key(&file)
            || self.sources[file.0].may_have_findings(&store[file], self.environment.definitions)
    }

    /// Most trees need no fix, and then only their links are of interest.
    pub fn model(&self, store: &Store) -> Model {
        let may_be_json_patch =
            |file: FileId| store[file].as_str().contains("/spec/") && store[file].as_str().contains("op");
        let is_of_interest = |file: FileId| {
            self.sources[file.0].matches || self.may_have_findings(store, file) || may_be_json_patch(file)
        };
        self.model_of(
            store,
            if store.files().any(is_of_interest) {
                Extent::Affected
            } else {
                Extent::Links
            },
        )
    }

    fn model_of(&self, store: &Store, extent: Extent) -> Model {
        let mut open = |link: &Link| {
            self.index.file(&link.path).map(|file| LinkedFile {
                file,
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
        builds::model(self.environment.catalog, store, &self.index, layers, extent)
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
