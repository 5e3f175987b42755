//! Finds whatever looks like a patch or a list of pointers, wherever it stands in a file.

use serde_json::{Value, json};

use super::audience::{Audience, Search};
use super::carriers::{is_fixed_revision, is_other_revision};
use super::reader::Reader;
use super::signs::may_have_sightings;
use crate::syntax::paths::base_name;
use crate::syntax::stand_in;
use crate::syntax::yaml::{self, Id, Tree};

/// A patch in a patch in a string of a values file is as deep as people go.
const MAX_DEPTH: usize = 5;

const LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// The fields of Flux and Argo CD objects that say which files are deployed, below `spec` or a source.
const PLACE_KEYS: [&str; 7] = [
    "path",
    "source",
    "sources",
    "sourceRef",
    "ref",
    "repoURL",
    "targetRevision",
];

/// A setting of a Flux or Argo CD object that kustomize applies to other fields on some versions than on others.
#[derive(Clone, Copy)]
pub enum BuildOption {
    Labels,
    Namespace,
    Names,
}

impl BuildOption {
    pub const ALL: [Self; 3] = [Self::Labels, Self::Namespace, Self::Names];

    fn of_key(key: &str) -> Option<Self> {
        match key {
            "commonLabels" => Some(Self::Labels),
            "namespace" | "targetNamespace" => Some(Self::Namespace),
            "namePrefix" | "nameSuffix" => Some(Self::Names),
            _ => None,
        }
    }

    /// The one that a JSON pointer or a replacement's path leads to.
    fn at_path(path: &str) -> Option<Self> {
        let keys: Vec<&str> = path.split(['/', '.']).filter(|key| !key.is_empty()).collect();
        match keys[..] {
            ["spec", key] if key != "namespace" => Self::of_key(key),
            _ => Self::of_key(keys.into_iter().skip_while(|key| *key != "kustomize").nth(1)?),
        }
    }
}

pub enum Content {
    /// Either part is null if it is not in sight.
    Patch {
        target: Value,
        body: Value,
    },
    IgnoredDifference(Value),
    /// The groups and kinds that an Argo CD project allows, or forbids.
    KindList(Vec<Value>),
    /// The groups and kinds for which Argo CD has health checks or actions.
    Customized(Vec<Value>),
    Option(BuildOption),
    /// Options for the objects with these names. `None` stands for any.
    OptionFor {
        options: Vec<BuildOption>,
        names: Vec<Option<String>>,
    },
    /// A Flux Kustomization deletes what it no longer builds.
    Pruning,
    /// The last part of the path of a component.
    Component(String),
    /// The patches of a document that cannot be parsed.
    Text(String),
    /// A command or a block that patches something, in a language that kubelift does not read.
    Passage {
        text: String,
        name: Option<String>,
    },
}

pub struct Sighting {
    pub content: Content,
    pub audience: Audience,
    /// Its own node, unless it stands in a string.
    pub node: Option<Id>,
}

/// A GitRepository, or one of its kin.
pub struct FluxSource {
    pub name: String,
    pub is_pinned: bool,
    pub is_foreign: bool,
}

#[derive(Default)]
pub struct Sightings {
    pub found: Vec<Sighting>,
    pub sources: Vec<FluxSource>,
    /// A patch may change which files a Flux or Argo CD object deploys.
    pub redirects: bool,
    /// It is a kustomization with a remote base in this very repository.
    pub builds_on_own_url: bool,
}

/// A Go template as YAML: lines of actions are left out, and any other action becomes a variable.
fn without_actions(text: &str) -> String {
    let mut plain = String::new();
    for line in text.lines() {
        let mut pieces = line.split("{{");
        let mut kept = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            kept.extend(["$action", piece.split_once("}}").map_or("", |(_, after)| after)]);
        }
        if !kept.replace("$action", "").trim().is_empty() {
            plain.extend([&kept, "\n"]);
        }
    }
    plain
}

/// Whether a JSON pointer or a replacement's path leads to a field that says which files are deployed.
fn names_place(path: &str) -> bool {
    let keys: Vec<&str> = path.split(['/', '.']).filter(|key| !key.is_empty()).collect();
    let is_option = keys.iter().any(|key| matches!(*key, "kustomize" | "helm"));
    let below_spec = keys.strip_prefix(&["spec", "template"]).unwrap_or(&keys);
    !is_option && matches!(below_spec, ["spec", key, ..] if PLACE_KEYS.contains(key))
}

impl Sightings {
    pub fn add_tree(&mut self, search: Search) {
        let tree = search.reader.tree;
        self.add_map(search, tree.root());
        tree.walk(tree.root(), &mut |slot| {
            if tree.owns_value(slot) {
                self.add_slot(search, slot);
            }
            !matches!(tree.key(slot), "openAPIV3Schema" | "status" | "annotations")
        });
    }

    /// For a string, or a document that is not YAML as it stands. `outer` says where its file is.
    pub fn add_text(&mut self, outer: Search, text: &str) {
        for span in yaml::documents(text) {
            let plain = without_actions(&text[span]);
            match stand_in::parse(&plain) {
                Ok(tree) if outer.depth < MAX_DEPTH => self.add_tree(Search {
                    reader: &Reader {
                        tree: &tree,
                        ..*outer.reader
                    },
                    depth: outer.depth + 1,
                    ..outer
                }),
                _ => self.add_unparsed(&plain),
            }
        }
    }

    fn add_unparsed(&mut self, text: &str) {
        let opens_list = |line: &str| {
            let key = line.trim_start_matches([' ', '-']).split_once(':');
            key.is_some_and(|(key, _)| LISTS.contains(&key) || key == "ignoreDifferences")
        };
        let rest: Vec<&str> = text.lines().skip_while(|line| !opens_list(line)).collect();
        if !rest.is_empty() {
            self.found.push(Sighting {
                content: Content::Text(rest.join("\n")),
                audience: Audience::Any,
                node: None,
            });
        }
    }

    fn add(&mut self, search: Search, node: Id, content: Content) {
        self.found.push(Sighting {
            content,
            audience: search.audience(node),
            node: (search.depth == 0).then_some(node),
        });
    }

    fn add_slot(&mut self, search: Search, slot: Id) {
        let tree = search.reader.tree;
        let (key, node) = (tree.key(slot), tree.value(slot));
        let is_option = || {
            let holder = tree.parent(slot);
            let is_flux = |key: &str| key == "spec" && search.is_in_flux_kustomization(holder);
            let is_set_whole = |key: &str| key == "value" && search.is_set_as_options(holder);
            let above = tree.keys_above(holder).pop();
            above.is_some_and(|key| key == "kustomize" || is_flux(key) || is_set_whole(key))
        };
        if let Some(option) = BuildOption::of_key(key)
            && !tree.is_empty(node)
            && is_option()
        {
            self.add(search, node, Content::Option(option));
        }
        match key {
            "patchesStrategicMerge" => {
                for item in tree.items(node) {
                    let (target, body) = (Value::Null, tree.data(item).unwrap_or_default());
                    self.add(search, item, Content::Patch { target, body });
                }
            }
            "resources" | "bases" if tree.parent(slot) == tree.root() => {
                let mut links = tree.items(node).into_iter().filter_map(|item| tree.str(item));
                self.builds_on_own_url |= links.any(|link| search.is_own_url(link));
            }
            // Flux's form of `ignoreDifferences`.
            "ignore" => {
                for item in tree.items(node) {
                    let rule = tree.data(item).unwrap_or_default();
                    if rule["paths"].is_array() {
                        let mut entry = rule["target"].as_object().cloned().unwrap_or_default();
                        entry.insert("jsonPointers".to_owned(), rule["paths"].clone());
                        self.add(search, item, Content::IgnoredDifference(entry.into()));
                    }
                }
            }
            "ignoreDifferences" | "comparePatches" => {
                for item in tree.items(node) {
                    let entry = tree.data(item).unwrap_or_default();
                    self.add(search, item, Content::IgnoredDifference(entry));
                }
            }
            "prune" if search.turns_pruning_on(slot) => self.add(search, node, Content::Pruning),
            "components" if is_option() => self.add_components(search, node),
            _ if key.ends_with("ResourceWhitelist") || key.ends_with("ResourceBlacklist") => {
                let entries = tree.items(node).into_iter().filter_map(|item| tree.data(item));
                self.add(search, node, Content::KindList(entries.collect()));
            }
            "fieldPaths" => {
                for path in tree.items(node).into_iter().filter_map(|item| tree.str(item)) {
                    self.add_written_path(search, node, path);
                }
            }
            _ => {}
        }
        if let Some(resource) = key.strip_prefix("resource.customizations.ignoreDifferences.") {
            self.add_customization(search, node, resource);
        } else if let Some(text) = tree.str(node) {
            // An inline transformer holds its own build back, so only the patches that it hands on are news.
            let is_transformer = || search.depth == 0 && tree.keys_above(node) == ["transformers", ""];
            if text.contains(['\n', '{']) && may_have_sightings(text) && (text.contains("patches") || !is_transformer())
            {
                let is_patch = key == "patch" || tree.keys_above(node).iter().any(|key| LISTS.contains(key));
                self.add_text(Search { is_patch, ..search }, text);
            }
        } else {
            self.add_map(search, node);
        }
    }

    fn add_components(&mut self, search: Search, node: Id) {
        let tree = search.reader.tree;
        let items = tree.items(node).into_iter().chain([node]);
        for path in items.filter_map(|item| tree.str(item)) {
            let name = base_name(path.trim_end_matches('/'));
            self.add(search, node, Content::Component(name.to_owned()));
        }
    }

    /// Argo CD's own settings name a kind as `group_Kind`.
    fn add_customization(&mut self, search: Search, node: Id, resource: &str) {
        let text = search.reader.tree.str(node).unwrap_or_default();
        let data = Tree::parse(text).ok().and_then(|tree| tree.data(tree.root()));
        if let Some(mut entry) = data.filter(Value::is_object) {
            if let Some((group, kind)) = resource.split_once('_') {
                entry["group"] = json!(group);
                entry["kind"] = json!(kind);
            }
            self.add(search, node, Content::IgnoredDifference(entry));
        }
    }

    /// Those of one map of settings: `group/Kind` in one text, or `group_Kind` at the end of a key each.
    fn add_customized_kinds(&mut self, search: Search, map: Id) {
        let tree = search.reader.tree;
        let mut kinds = Vec::new();
        for slot in tree.slots(map).iter().copied().filter(|slot| !tree.is_item(*slot)) {
            let Some(rest) = tree.key(slot).strip_prefix("resource.customizations") else {
                continue;
            };
            let lines = tree
                .str(tree.value(slot))
                .filter(|_| rest.is_empty())
                .unwrap_or_default()
                .lines();
            let in_text = lines.filter_map(|line| line.split_once(':')?.0.trim_matches(['"', '\'']).split_once('/'));
            let in_key = rest.splitn(3, '.').nth(2).and_then(|resource| resource.split_once('_'));
            kinds.extend(
                in_text
                    .chain(in_key)
                    .map(|(group, kind)| json!({"group": group, "kind": kind})),
            );
        }
        if !kinds.is_empty() {
            self.add(search, map, Content::Customized(kinds));
        }
    }

    fn add_map(&mut self, search: Search, map: Id) {
        let tree = search.reader.tree;
        if !tree.is_map(map) {
            return;
        }
        self.add_customized_kinds(search, map);
        let data = |key| tree.get(map, key).and_then(|node| tree.data(node)).unwrap_or_default();
        let has = |key| tree.get(map, key).is_some();
        let is_listed = || {
            let key = tree.keys_above(map).into_iter().rfind(|key| !key.is_empty());
            key.is_some_and(|key| LISTS.contains(&key) || key == "value")
        };
        let has_target = tree.get(map, "target").is_some_and(|target| tree.is_map(target));
        let names_file = has("path") && tree.slots(map).len() == 1;
        if has("patch") && has_target || (has("patch") || has_target || names_file) && is_listed() {
            let (target, body) = (data("target"), data(if has("patch") { "patch" } else { "path" }));
            self.add(search, map, Content::Patch { target, body });
        }
        if has("op")
            && let Some(pointer) = tree.str_at(map, "path")
        {
            self.add_operation(search, map, pointer);
        }
        let api = tree.str_at(map, "apiVersion").unwrap_or_default();
        if api.starts_with("source.toolkit.fluxcd.io/") {
            self.add_source(search, map);
        } else if search.is_patch && (api.starts_with("kustomize.toolkit.") || api.starts_with("argoproj.io/")) {
            let places = [
                "path",
                "sourceRef",
                "sources",
                "source.path",
                "source.targetRevision",
                "source.repoURL",
            ];
            let mut specs = ["spec", "spec.template.spec"]
                .into_iter()
                .filter_map(|path| tree.at(map, path));
            self.redirects |= specs.any(|spec| places.iter().any(|place| tree.at(spec, place).is_some()));
        }
    }

    /// `node` writes the field at `path` of some object.
    fn add_written_path(&mut self, search: Search, node: Id, path: &str) {
        self.redirects |= names_place(path);
        if matches!(path, "/spec/prune" | "spec.prune") && search.reader.tree.str_at(node, "value") != Some("false") {
            self.add(search, node, Content::Pruning);
        }
        if let Some(option) = BuildOption::at_path(path) {
            self.add(search, node, Content::Option(option));
        }
    }

    /// An operation of a JSON patch can write any part of another patch's entry.
    fn add_operation(&mut self, search: Search, operation: Id, pointer: &str) {
        let tree = search.reader.tree;
        self.add_written_path(search, operation, pointer);
        let Some(node) = tree.get(operation, "value") else {
            return;
        };
        let value = || tree.data(node).unwrap_or_default();
        let keys: Vec<&str> = pointer.split('/').collect();
        let patch = |target, body| Content::Patch { target, body };
        match keys[..] {
            [.., "patches", _, "patch"] => self.add(search, node, patch(Value::Null, value())),
            [.., "patches", _, "target"] => self.add(search, node, patch(value(), Value::Null)),
            // A part of a target can turn a patch to any object.
            [.., "patches", _, "target", _] => self.redirects = true,
            [.., "components"] | [.., "components", _] => self.add_components(search, node),
            [.., "ignoreDifferences", _] => self.add(search, node, Content::IgnoredDifference(value())),
            [.., "ignoreDifferences"] => {
                for entry in tree.items(node).into_iter().filter_map(|item| tree.data(item)) {
                    self.add(search, node, Content::IgnoredDifference(entry));
                }
            }
            _ => {}
        }
    }

    fn add_source(&mut self, search: Search, object: Id) {
        let tree = search.reader.tree;
        let text = |path| tree.str_at(object, path);
        let is_git = text("kind") == Some("GitRepository");
        let is_fixed_tag = |tag| is_git || is_fixed_revision(tag);
        let pins = ["spec.ref.commit", "spec.ref.semver", "spec.ref.digest"];
        // It shows the folders of a repository under other paths.
        self.redirects |= !tree.items_at(object, "spec.include").is_empty();
        self.sources.push(FluxSource {
            name: text("metadata.name").unwrap_or_default().to_owned(),
            is_pinned: pins.into_iter().any(|path| text(path).is_some())
                || text("spec.ref.tag").is_some_and(is_fixed_tag)
                || text("spec.ref.name").is_some_and(is_other_revision)
                || text("spec.ref.branch").is_some_and(is_other_revision),
            is_foreign: is_git && text("spec.url").is_some_and(|url| search.is_foreign(url)),
        });
    }
}
