//! Reads a kustomization into a layer.

use std::path::PathBuf;

use super::effect::Write;
use super::layer::{Entry, Generator, Layer, LimitedFile, Phase, Reach, Role};
use super::reader::Reader;
use crate::rules::Limit;
use crate::syntax::paths::normalized;
use crate::syntax::yaml::Id;

/// What any other key does to a build is not known.
const KEYS: [&str; 35] = [
    "resources",
    "patches",
    "apiVersion",
    "kind",
    "bases",
    "buildMetadata",
    "commonAnnotations",
    "commonLabels",
    "components",
    "configMapGenerator",
    "configurations",
    "crds",
    "generatorOptions",
    "generators",
    "helmChartInflationGenerator",
    "helmCharts",
    "helmGlobals",
    "imageTags",
    "images",
    "inventory",
    "labels",
    "metadata",
    "namePrefix",
    "nameSuffix",
    "namespace",
    "openapi",
    "patchesJson6902",
    "patchesStrategicMerge",
    "replacements",
    "replicas",
    "secretGenerator",
    "sortOptions",
    "transformers",
    "validators",
    "vars",
];

impl Reader<'_> {
    pub fn kustomization(&self) -> Layer {
        let tree = self.tree;
        let root = tree.root();
        let images = [self.items(root, "images"), self.items(root, "imageTags")].concat();
        let mut layer = Layer {
            file: self.document.file,
            root: Some(self.spot(root)),
            is_component: self.text(root, "kind").is_some_and(|kind| kind == "Component"),
            resources: self.links(root, &["resources", "bases"]),
            components: self.links(root, &["components"]),
            entries: self.early_patches(root),
            labels: self.labels(self.get(root, "commonLabels"), Reach::Selectors),
            annotations: self.pairs(self.get(root, "commonAnnotations")),
            images: images.into_iter().map(|image| self.image_change(image)).collect(),
            generators: self.generators(root),
            limited_files: self.limited_files(),
            prefix: self.text(root, "namePrefix").unwrap_or_default(),
            suffix: self.text(root, "nameSuffix").unwrap_or_default(),
            namespace: self.text(root, "namespace").filter(|name| !name.is_empty()),
            helm_charts: self.items(root, "helmCharts").len() + self.items(root, "helmChartInflationGenerator").len(),
            has_generators: !self.items(root, "generators").is_empty(),
            has_own_schema: self
                .get(root, "openapi")
                .is_some_and(|schema| self.get(schema, "path").is_some()),
            local_charts: self.local_charts(),
            ..Layer::default()
        };
        for entry in self.items(root, "labels") {
            self.add_labels(&mut layer, entry);
        }
        self.add_late_entries(&mut layer);
        self.note_unread(&mut layer);
        layer
    }

    fn add_labels(&self, layer: &mut Layer, entry: Id) {
        let reach = if self.is_set(entry, "includeSelectors") {
            Reach::Selectors
        } else if self.is_set(entry, "includeTemplates") {
            Reach::Templates
        } else {
            Reach::Metadata
        };
        let pairs = self.get(entry, "pairs");
        layer.labels.extend(self.labels(pairs, reach));
        for spec in self.items(entry, "fields") {
            let write = Write::Pairs(self.pairs(pairs));
            layer
                .entries
                .push(self.field_spec(spec, write, Phase::AfterTransformers));
        }
    }

    fn add_late_entries(&self, Layer { entries, .. }: &mut Layer) {
        let root = self.tree.root();
        let files = |key, role| {
            self.links(root, &[key])
                .into_iter()
                .map(move |link| Entry::File(link, role))
        };
        for entry in self.items(root, "patchesJson6902") {
            entries.push(self.late_json_patch(entry));
        }
        for entry in self.items(root, "replacements") {
            entries.extend(self.replacement(entry));
        }
        entries.extend(files("transformers", Role::Transformers));
        for entry in self.items(root, "transformers") {
            entries.extend(self.patches_named_inline(entry));
        }
        entries.extend(
            self.items(root, "vars")
                .into_iter()
                .filter_map(|entry| self.variable(entry)),
        );
        entries.extend(files("configurations", Role::FieldSpecs));
    }

    /// Takes the remote links out, too.
    fn note_unread(&self, layer: &mut Layer) {
        let (tree, root) = (self.tree, self.tree.root());
        let is_remote_file = |entry: &mut Entry| matches!(entry, Entry::File(link, _) if self.is_remote(link));
        let remote_changes = layer.components.extract_if(.., |link| self.is_remote(link)).count()
            + layer.entries.extract_if(.., is_remote_file).count();
        let remote_bases: Vec<_> = layer.resources.extract_if(.., |link| self.is_remote(link)).collect();
        layer.remote_bases = remote_changes + remote_bases.len();
        let own = remote_bases
            .iter()
            .filter_map(|link| self.link_of_own_url(&link.written));
        layer.resources.extend(own);
        let is_known = |slot| KEYS.iter().any(|key| key.eq_ignore_ascii_case(tree.key(slot)));
        if remote_changes > 0 {
            layer.unread = Some("a remote component or transformer");
        } else if self
            .items(root, "transformers")
            .into_iter()
            .any(|entry| self.is_inline_change(entry))
        {
            layer.unread = Some("an inline transformer");
        } else if self
            .items(root, "components")
            .into_iter()
            .any(|entry| self.link(entry).is_none())
        {
            layer.unread = Some("a component whose path is a parameter");
        } else if !tree.entries(root).into_iter().all(is_known) {
            layer.unread = Some("a key that kustomize 5 does not have");
        }
    }

    fn local_charts(&self) -> Vec<PathBuf> {
        let entries = self.items(self.tree.root(), "helmCharts").into_iter();
        entries.flat_map(|entry| self.folders_of_chart(entry)).collect()
    }

    /// Where the chart of an entry of `helmCharts` may lie.
    pub fn folders_of_chart(&self, entry: Id) -> Vec<PathBuf> {
        let home = self
            .get(self.tree.root(), "helmGlobals")
            .and_then(|globals| self.text(globals, "chartHome"));
        let home = self.folder.join(home.as_deref().unwrap_or("charts"));
        let name = self.text(entry, "name").unwrap_or_default();
        // One that kustomize has pulled lies in a folder for its version.
        let pulled = self
            .text(entry, "version")
            .map(|version| format!("{name}-{version}/{name}"));
        let folders = pulled.into_iter().chain([name]);
        folders.map(|folder| normalized(&home.join(folder))).collect()
    }

    fn generators(&self, root: Id) -> Vec<Generator> {
        let mut generators = Vec::new();
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for entry in self.items(root, key) {
                let literals = self.items(entry, "literals").into_iter();
                let pairs = literals.filter_map(|literal| self.tree.str(literal)?.split_once('='));
                // kustomize takes quotes off, and fills variables in.
                let plain = pairs.filter(|(_, value)| kind == "ConfigMap" && !value.contains(['"', '\'', '$']));
                generators.push(Generator {
                    kind,
                    name: self.text(entry, "name").unwrap_or_default(),
                    literals: plain.map(|(key, value)| (key.to_owned(), value.into())).collect(),
                });
            }
        }
        generators
    }

    /// Why the data of a generator cannot simply change.
    pub fn limit_of_generator(&self, generator: Id) -> Option<Limit> {
        let all = [
            self.get(self.tree.root(), "generatorOptions"),
            self.get(generator, "options"),
        ];
        let has = |option: &str| all.iter().flatten().any(|options| self.is_set(*options, option));
        if !has("disableNameSuffixHash") {
            return Some(Limit::RestartsPods);
        }
        has("immutable").then_some(Limit::ImmutableField)
    }

    fn limited_files(&self) -> Vec<LimitedFile> {
        let lists = ["configMapGenerator", "secretGenerator"].map(|key| self.items(self.tree.root(), key));
        let mut files = Vec::new();
        for generator in lists.concat() {
            let Some(limit) = self.limit_of_generator(generator) else {
                continue;
            };
            let entries = [self.items(generator, "files"), self.items(generator, "envs")].concat();
            let paths = entries
                .iter()
                .filter_map(|entry| self.tree.str(*entry)?.rsplit('=').next());
            files.extend(paths.map(|path| LimitedFile {
                path: normalized(&self.folder.join(path)),
                limit,
            }));
        }
        files
    }
}
