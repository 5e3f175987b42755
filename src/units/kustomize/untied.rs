//! The patches and pointers of a repository that no build accounts for. A move that one may depend on is not safe.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::index::{FileIndex, Folders};
use super::layer::{Entry, Layer, Link, PatchSource, Spot};
use super::reader::{Reader, folder_of};
use super::reliance::Reliance;
use super::sightings::{Audience, Content, Search, Sighting, Sightings, may_have_sightings};
use crate::diagnostic::{FileId, Position};
use crate::rules::{MovingObject, Readers};
use crate::settings::Target;
use crate::syntax::stand_in::is_dynamic;
use crate::syntax::yaml::{self, Tree};
use crate::units::source::Source;
use crate::units::store::Text;

/// What the builds of a run account for.
#[derive(Default)]
pub struct Tied {
    /// The entries of lists of patches.
    entries: HashSet<Spot>,
    /// The documents that hold a layer.
    documents: HashSet<Position>,
    patch_files: HashSet<FileId>,
    components: HashSet<FileId>,
    /// The kustomizations with a resource that is missing, as the output of a chart is until it is rendered.
    post_renderers: HashSet<FileId>,
}

impl Tied {
    pub fn of(layers: &[Layer], index: &FileIndex) -> Self {
        let mut tied = Self::default();
        for layer in layers {
            if layer.root.is_none() && layer.resources.iter().all(|link| index.files(link).is_empty()) {
                continue;
            }
            tied.documents.extend(layer.carrier);
            tied.components.extend(layer.is_component.then_some(layer.file));
            let is_missing = |link: &Link| index.file(&link.path).is_none() && !index.folders.exists(&link.path);
            if layer.root.is_some() && layer.resources.iter().any(is_missing) {
                tied.post_renderers.insert(layer.file);
            }
            for entry in &layer.entries {
                let Entry::Patch(patch) = entry else { continue };
                tied.entries.insert(patch.entry);
                if let PatchSource::File(link) = &patch.body {
                    tied.patch_files.extend(index.file(&link.path));
                }
            }
        }
        tied
    }
}

/// A file as it was before any fix of this run.
struct Holder {
    file: FileId,
    path: PathBuf,
    text: Arc<Text>,
}

struct Untied {
    content: Content,
    is_for_charts: bool,
    doubt: String,
}

/// One that depends on the old version of some kind.
struct Dependant {
    /// The name that it asks for, if that is plain.
    name: Option<String>,
    is_for_charts: bool,
    doubt: String,
}

#[derive(PartialEq, Eq, Hash)]
struct RouteKey {
    from: String,
    kind: String,
    to: String,
}

/// Nothing is parsed until some object is about to move.
pub struct UntiedReaders<'u> {
    folders: &'u dyn Folders,
    holders: Vec<Holder>,
    tied: Tied,
    untied: OnceLock<Vec<Untied>>,
    dependants: Mutex<HashMap<RouteKey, Arc<[Dependant]>>>,
}

/// What one document shows.
struct Seen<'s> {
    holder: &'s Holder,
    document: Position,
    sightings: Sightings,
}

/// What the whole repository says about where its Flux and Argo CD objects lead.
#[derive(Default)]
struct Routing {
    /// A file with a patch that may change that.
    redirected_in: Option<String>,
    pinned: HashSet<String>,
    foreign: HashSet<String>,
    /// The folder names of the components that something lists which is no layer.
    loose_components: HashSet<String>,
}

impl<'u> UntiedReaders<'u> {
    pub fn new(folders: &'u dyn Folders, sources: &[Source], tied: Tied) -> Self {
        let holders = sources.iter().enumerate().filter(|(_, source)| source.may_hold_readers);
        let holders = holders.map(|(number, source)| Holder {
            file: FileId(number),
            path: source.path.clone(),
            text: source.readable_text(),
        });
        Self {
            folders,
            holders: holders.collect(),
            tied,
            untied: OnceLock::new(),
            dependants: Mutex::default(),
        }
    }

    fn look_into<'s>(&self, holder: &'s Holder, seen: &mut Vec<Seen<'s>>) {
        let Ok(empty) = Tree::parse("") else { return };
        for document in holder.text.documents() {
            let text = document.text();
            if yaml::plain_value(text, "kind") == Some("CustomResourceDefinition") || !may_have_sightings(text) {
                continue;
            }
            let start = Position {
                file: holder.file,
                offset: document.span.start,
            };
            let is_template = holder.path.iter().any(|part| part == "templates") && text.contains("{{");
            let is_tied = self.tied.documents.contains(&start);
            let tree = if is_template && !is_tied { None } else { document.tree() };
            let search = Search {
                reader: &Reader {
                    tree: tree.unwrap_or(&empty),
                    document: start,
                    folder: folder_of(&holder.path),
                    folders: self.folders,
                },
                depth: 0,
                is_patch: self.tied.patch_files.contains(&holder.file),
            };
            let mut sightings = Sightings::default();
            match tree {
                Some(_) => sightings.add_tree(search),
                None => sightings.add_text(search, text),
            }
            seen.push(Seen {
                holder,
                document: start,
                sightings,
            });
        }
    }

    fn is_tied(&self, document: Position, sighting: &Sighting) -> bool {
        sighting.node.is_some_and(|node| match sighting.content {
            Content::Patch { .. } => self.tied.entries.contains(&Spot { document, node }),
            Content::Option(_) | Content::Component(_) => self.tied.documents.contains(&document),
            Content::IgnoredDifference(_) | Content::KindList(_) | Content::Text(_) => false,
        })
    }

    fn routing(&self, all: &[Seen]) -> Routing {
        let mut routing = Routing::default();
        for seen in all {
            if seen.sightings.redirects && routing.redirected_in.is_none() {
                routing.redirected_in = Some(self.folders.display(&seen.holder.path));
            }
            for source in &seen.sightings.sources {
                routing.pinned.extend(source.is_pinned.then(|| source.name.clone()));
                routing.foreign.extend(source.is_foreign.then(|| source.name.clone()));
            }
        }
        for seen in all {
            for sighting in &seen.sightings.found {
                if let Content::Component(name) = &sighting.content
                    && self.why_untied(seen, sighting, &routing).is_some()
                {
                    routing.loose_components.insert(name.clone());
                }
            }
        }
        routing
    }

    /// The end of a sentence that starts with the file's name. `None` if a build follows it, or it is for nothing here.
    fn why_untied(&self, seen: &Seen, sighting: &Sighting, routing: &Routing) -> Option<String> {
        let is_among =
            |names: &HashSet<String>, name: &Option<String>| name.as_ref().is_some_and(|name| names.contains(name));
        let is_tied = self.is_tied(seen.document, sighting);
        let is_patch_file = self.tied.patch_files.contains(&seen.holder.file);
        let is_ignored_difference = matches!(sighting.content, Content::IgnoredDifference(_));
        let why = match (&sighting.audience, &routing.redirected_in) {
            (Audience::Published, _) | (Audience::Elsewhere, None) => return None,
            (Audience::Top { flux_source }, None) if is_among(&routing.foreign, flux_source) => return None,
            _ if matches!(sighting.content, Content::KindList(_)) => {
                "lists its kind in only one of the two groups; list both"
            }
            _ if is_ignored_difference => "ignores differences in it as the old version has it; change both together",
            (Audience::Deployed { flux_source }, _) if is_among(&routing.pinned, flux_source) => {
                "may patch it at a fixed revision, which must then be moved to one that has this fix"
            }
            (Audience::Deployed { flux_source }, _) if is_among(&routing.foreign, flux_source) => {
                "may patch it, but its source names another repository; make sure that it deploys this folder"
            }
            (Audience::Deployed { .. } | Audience::Elsewhere, Some(redirect)) if !is_patch_file => {
                return Some(format!(
                    "may patch it, since {redirect} changes what is deployed; change both together"
                ));
            }
            _ if is_tied
                && !seen.sightings.builds_on_own_url
                && !self.is_loose_component(seen.holder, routing)
                && !self.tied.post_renderers.contains(&seen.holder.file) =>
            {
                return None;
            }
            _ => "may patch it, in a build that kubelift cannot work out; change both together",
        };
        Some(why.to_owned())
    }

    fn is_loose_component(&self, holder: &Holder, routing: &Routing) -> bool {
        let own = folder_of(&holder.path).file_name().map(Path::new);
        let may_be_it = |name: &String| is_dynamic(name) || own == Some(Path::new(name));
        self.tied.components.contains(&holder.file) && routing.loose_components.iter().any(may_be_it)
    }

    fn find_untied(&self) -> Vec<Untied> {
        let mut all = Vec::new();
        for holder in &self.holders {
            self.look_into(holder, &mut all);
        }
        let routing = self.routing(&all);
        let mut untied = Vec::new();
        for mut seen in all {
            for sighting in std::mem::take(&mut seen.sightings.found) {
                if let Some(why) = self.why_untied(&seen, &sighting, &routing) {
                    untied.push(Untied {
                        is_for_charts: sighting.audience == Audience::Charts
                            || self.tied.post_renderers.contains(&seen.holder.file)
                                && self.is_tied(seen.document, &sighting),
                        content: self.with_patch_file(seen.holder, sighting.content),
                        doubt: format!("{} {why}.", self.folders.display(&seen.holder.path)),
                    });
                }
            }
        }
        untied
    }

    /// A patch that is only a file's name, as a component has them, stands for that file's text.
    fn with_patch_file(&self, holder: &Holder, content: Content) -> Content {
        let Content::Patch { target, body } = content else {
            return content;
        };
        let name = body.as_str().filter(|name| !name.contains(['\n', '{']));
        let text = name.and_then(|name| self.folders.text(&folder_of(&holder.path).join(name)));
        Content::Patch {
            target,
            body: text.map_or(body, Value::String),
        }
    }

    fn dependants(&self, target: Target, object: &MovingObject) -> Arc<[Dependant]> {
        let route = object.route;
        let key = RouteKey {
            from: route.old_api().to_owned(),
            kind: route.kind.to_owned(),
            to: route.to_api.clone(),
        };
        let mut known = self.dependants.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.entry(key).or_insert_with(|| {
            let mut names = HashSet::new();
            let mut dependants = Vec::new();
            for untied in self.untied.get().into_iter().flatten() {
                for name in (Reliance { target, route }).names(&untied.content) {
                    if names.insert((name.clone(), untied.is_for_charts)) {
                        dependants.push(Dependant {
                            name,
                            is_for_charts: untied.is_for_charts,
                            doubt: untied.doubt.clone(),
                        });
                    }
                }
            }
            dependants.into()
        });
        found.clone()
    }
}

impl Readers for UntiedReaders<'_> {
    fn doubt_about(&self, target: Target, object: &MovingObject) -> Option<String> {
        if self.untied.get_or_init(|| self.find_untied()).is_empty() {
            return None;
        }
        let may_read = |dependant: &&Dependant| {
            // A build may have put a prefix or a suffix around the name.
            let names = dependant.name.as_deref().zip(object.name);
            (object.is_in_chart || !dependant.is_for_charts) && names.is_none_or(|(wanted, own)| wanted.contains(own))
        };
        let dependants = self.dependants(target, object);
        dependants
            .iter()
            .find(may_read)
            .map(|dependant| dependant.doubt.clone())
    }
}
