//! The charts of a unit, built from their `Chart.yaml`, and the part that each file plays in its chart.

use std::cmp::Reverse;
use std::path::Path;

use super::folders::{CHART_FILE, ChartFolders, is_named_as_values};
use crate::diagnostic::FileId;
use crate::units::source::Source;
use crate::units::store::Store;
use crate::units::template::{GLOBAL, ValuesFile, ValuesStack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Template,
    /// A file under `templates` whose name starts with `_`: Helm reads its definitions and does not print it.
    Partial,
    /// `NOTES.txt`.
    Notes,
    /// `values.yaml`.
    Defaults,
    OtherValues,
    Schema,
    /// `Chart.yaml`.
    Metadata,
    /// `requirements.yaml`, where an old chart lists its dependencies.
    Requirements,
    /// `crds`, `files` and the rest.
    Plain,
}

impl Role {
    /// `path` starts at the chart's folder.
    fn of(path: &Path, name: &str) -> Self {
        if path.starts_with("templates") {
            return if name.starts_with('_') {
                Self::Partial
            } else if name == "NOTES.txt" {
                Self::Notes
            } else {
                Self::Template
            };
        }
        let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
        match path.to_str().unwrap_or_default() {
            "values.yaml" => Self::Defaults,
            "values.schema.json" => Self::Schema,
            CHART_FILE => Self::Metadata,
            "requirements.yaml" => Self::Requirements,
            _ if is_yaml && (path.starts_with("ci") || is_named_as_values(path)) => Self::OtherValues,
            _ => Self::Plain,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChartId(usize);

struct Dependency {
    name: String,
    alias: Option<String>,
    /// The file that lists it.
    file: FileId,
}

#[derive(Default)]
pub struct Chart {
    /// As its `Chart.yaml` has it, which need not be its folder's.
    name: String,
    pub parent: Option<ChartId>,
    dependencies: Vec<Dependency>,
    imports_values: bool,
    /// Its own values files, the defaults among them.
    values_files: Vec<FileId>,
    schema: Option<FileId>,
    /// Its own schema and its parents', each of which Helm holds its values against.
    pub schemas: ValuesStack,
    pub values: ValuesStack,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub role: Role,
    pub chart: ChartId,
}

pub struct ChartTree {
    /// A parent comes before its subcharts.
    charts: Vec<Chart>,
    /// By file.
    members: Vec<Member>,
    /// Templates and partials in the order in which Helm parses them, so that the definition that counts is last.
    pub templates: Vec<FileId>,
}

impl ChartTree {
    pub fn new(sources: &[Source], store: &Store) -> Self {
        let folders = ChartFolders::new(sources);
        let owners: Vec<&Path> = sources
            .iter()
            .map(|source| folders.owner(&source.path).unwrap_or(Path::new("")))
            .collect();
        let mut paths = owners.clone();
        paths.sort_unstable_by_key(|path| path.as_os_str());
        paths.dedup_by_key(|path| path.as_os_str());
        let id_of = |path: &Path| {
            paths
                .binary_search_by_key(&path.as_os_str(), |own| own.as_os_str())
                .ok()
                .map(ChartId)
        };
        let chart = |path: &&Path| Chart {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            parent: folders.parent(path).and_then(id_of),
            ..Chart::default()
        };
        let mut tree = Self {
            charts: paths.iter().map(chart).collect(),
            members: Vec::new(),
            templates: Vec::new(),
        };
        let mut inner_paths = Vec::new();
        for (file, (source, owner)) in store.files().zip(sources.iter().zip(owners)) {
            let inner = source.path.strip_prefix(owner).unwrap_or(&source.path);
            let member = Member {
                role: Role::of(inner, source.name()),
                chart: id_of(owner).unwrap_or(ChartId(0)),
            };
            tree.add(store, file, member);
            inner_paths.push(inner);
        }
        for id in (0..tree.charts.len()).map(ChartId) {
            let chart = tree.chart(id);
            let values = tree.stacked(chart, &chart.values_files, |parent| &parent.values);
            let schemas = tree.stacked(chart, chart.schema.as_slice(), |parent| &parent.schemas);
            let parent = chart.parent.map(|parent| tree.chart(parent));
            let is_copied = chart.imports_values || parent.is_some_and(|parent| parent.values.may_be_imported);
            tree.charts[id.0].values.chart_name = parent.is_none().then(|| chart.name.clone());
            tree.charts[id.0].values.may_be_imported = is_copied;
            tree.charts[id.0].values.files = values;
            tree.charts[id.0].schemas.files = schemas;
        }
        for id in (0..tree.charts.len()).rev().map(ChartId) {
            tree.show_defaults_to_parent(id);
        }
        let mut templates = std::mem::take(&mut tree.templates);
        templates.sort_by_cached_key(|file| {
            let nesting = std::iter::successors(tree.chart_of(*file).parent, |id| tree.chart(*id).parent).count();
            let depth = 2 * nesting + inner_paths[file.0].components().count();
            Reverse((depth, sources[file.0].path.as_os_str()))
        });
        Self { templates, ..tree }
    }

    fn add(&mut self, store: &Store, file: FileId, member: Member) {
        self.members.push(member);
        let chart = &mut self.charts[member.chart.0];
        match member.role {
            Role::Template | Role::Partial | Role::Notes => self.templates.push(file),
            Role::Defaults => {
                chart.values.defaults = Some(file);
                chart.values_files.push(file);
            }
            Role::OtherValues => chart.values_files.push(file),
            Role::Schema => chart.schema = Some(file),
            Role::Metadata | Role::Requirements => chart.read_metadata(store, file),
            Role::Plain => {}
        }
    }

    /// A chart's own files, and those of its parent's stack under each key by which that knows it.
    fn stacked(&self, chart: &Chart, own: &[FileId], stack_of: fn(&Chart) -> &ValuesStack) -> Vec<ValuesFile> {
        let own = own.iter().map(|file| ValuesFile {
            file: *file,
            keys: Vec::new(),
        });
        let mut files: Vec<ValuesFile> = own.collect();
        if let Some(parent) = chart.parent.map(|parent| self.chart(parent)) {
            for key in parent.keys_for(&chart.name) {
                for above in &stack_of(parent).files {
                    let keys = above.keys.iter().cloned().chain([key.to_owned()]).collect();
                    files.push(ValuesFile { file: above.file, keys });
                }
            }
        }
        files
    }

    /// Helm merges a subchart's defaults, with those of its own subcharts, into what its parent's templates see.
    fn show_defaults_to_parent(&mut self, id: ChartId) {
        let chart = self.chart(id);
        let Some(parent) = chart.parent else { return };
        let own = chart.values.defaults.map(|file| ValuesFile { file, keys: Vec::new() });
        let mut shown = Vec::new();
        for key in self.chart(parent).keys_for(&chart.name) {
            for ValuesFile { file, keys } in own.iter().chain(&chart.values.below) {
                let keys = [key.to_owned()].into_iter().chain(keys.iter().cloned()).collect();
                shown.push(ValuesFile { file: *file, keys });
            }
        }
        self.charts[parent.0].values.below.extend(shown);
    }

    pub fn member(&self, file: FileId) -> Member {
        self.members[file.0]
    }

    pub fn chart(&self, id: ChartId) -> &Chart {
        &self.charts[id.0]
    }

    pub fn chart_of(&self, file: FileId) -> &Chart {
        self.chart(self.member(file).chart)
    }

    /// How many of the dependencies that a file lists are not vendored.
    pub fn missing_dependencies(&self, file: FileId) -> usize {
        let id = self.member(file).chart;
        self.missing(id).filter(|dependency| dependency.file == file).count()
    }

    fn missing(&self, id: ChartId) -> impl Iterator<Item = &Dependency> {
        let is_here = move |name: &str| {
            self.charts
                .iter()
                .any(|chart| chart.parent == Some(id) && chart.name == name)
        };
        self.chart(id)
            .dependencies
            .iter()
            .filter(move |dependency| !is_here(&dependency.name))
    }

    /// A dependency that is not vendored, and that Helm would hand this value of a chart to.
    pub fn unseen_reader(&self, id: ChartId, path: &[String]) -> Option<&str> {
        let first = path.first()?;
        let reader = if first == GLOBAL {
            (0..self.charts.len())
                .flat_map(|index| self.missing(ChartId(index)))
                .next()
        } else {
            self.missing(id)
                .find(|dependency| dependency.alias.as_ref().unwrap_or(&dependency.name) == first)
        };
        reader.map(|dependency| dependency.name.as_str())
    }

    /// Where the schemas speak of a chart's value. Every chart is handed a global one.
    pub fn schema_places(&self, id: ChartId, path: &[String]) -> Vec<ValuesFile> {
        let mut places = self.chart(id).schemas.places(path);
        if path.first().is_some_and(|key| key == GLOBAL) {
            for place in self.charts.iter().flat_map(|chart| chart.schemas.places(path)) {
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        places
    }
}

impl Chart {
    fn read_metadata(&mut self, store: &Store, file: FileId) {
        let Some(tree) = store[file].first_document().and_then(|document| document.tree()) else {
            return;
        };
        if let Some(name) = tree.str_at(tree.root(), "name") {
            name.clone_into(&mut self.name);
        }
        for entry in tree.items_at(tree.root(), "dependencies") {
            self.imports_values |= !tree.items_at(entry, "import-values").is_empty();
            self.dependencies.push(Dependency {
                name: tree.str_at(entry, "name").unwrap_or_default().to_owned(),
                alias: tree
                    .str_at(entry, "alias")
                    .filter(|alias| !alias.is_empty())
                    .map(str::to_owned),
                file,
            });
        }
    }

    /// The keys under which this chart's values hold those of a subchart. Helm also loads one that is not listed.
    fn keys_for<'c>(&'c self, subchart: &'c str) -> Vec<&'c str> {
        let listed = self
            .dependencies
            .iter()
            .filter(|dependency| dependency.name == subchart);
        let mut keys: Vec<&str> = listed
            .map(|dependency| dependency.alias.as_deref().unwrap_or(subchart))
            .collect();
        if keys.is_empty() {
            keys.push(subchart);
        }
        keys
    }
}
