//! A Helm chart with its subcharts: which files are templates, and which values each reads.

mod defaults;
mod schema;
mod values;

use std::path::{Path, PathBuf};

use crate::catalog::Catalog;
use crate::engine::prefilter::Counts;
use crate::engine::templates::{self, Followed, Host, Subject};
use crate::engine::{self, Analysis, Job, Suppressions};
use crate::finding::{Finding, Fix};
use crate::rules::{FollowedHole, Ruling, Scope};
use crate::store::Source;
use crate::syntax::gotmpl::semver;
use crate::syntax::yaml::Tree;
use crate::view::{Library, SourceEdit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Template,
    /// A file under `templates` whose name starts with `_`: Helm reads its definitions and does not print it.
    Partial,
    Values,
    OtherValues,
    Schema,
    Manifest,
    /// `crds`, `files` and the rest.
    Plain,
}

struct Chart<'c> {
    catalog: &'c Catalog,
    sources: &'c [Source],
    texts: &'c [&'c str],
    /// Each file's role, and the folder of the chart or subchart that it belongs to.
    places: Vec<(Role, &'c Path)>,
    suppressions: Vec<Suppressions<'c>>,
}

/// The folders of the charts among these files that are no other chart's subchart.
pub fn top_level(sources: &[Source]) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = sources
        .iter()
        .filter(|source| source.name() == "Chart.yaml")
        .filter_map(|source| Some(source.path.parent()?.to_owned()))
        .collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer.join("charts")));
    folders
}

/// Whether a file below a chart's folder is the chart's. A repository can have `Chart.yaml` at its top.
pub fn owns(folder: &Path, path: &Path) -> bool {
    let inner = path.strip_prefix(folder).unwrap_or(path);
    let is_values = |name: &str| name.contains("values") || name == "Chart.yaml" || name == "requirements.yaml";
    ["templates", "charts", "crds", "ci"]
        .iter()
        .any(|own| inner.starts_with(own))
        || inner.components().count() <= 2 && inner.to_str().is_some_and(is_values)
}

fn role(inner: &Path, name: &str) -> Role {
    let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
    match inner.to_str().unwrap_or_default() {
        _ if inner.starts_with("templates") && name.starts_with('_') => Role::Partial,
        _ if inner.starts_with("templates") => Role::Template,
        "values.yaml" => Role::Values,
        "values.schema.json" => Role::Schema,
        "Chart.yaml" | "requirements.yaml" => Role::Manifest,
        path if is_yaml && (inner.starts_with("ci") || path.contains("values")) => Role::OtherValues,
        _ => Role::Plain,
    }
}

fn has_uncommented(text: &str, key: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), key)
        .any(|at| !text[crate::syntax::text::line_start(text, at)..at].contains('#'))
}

/// Whether a template could match a rule once it is printed, where its own text does not show it.
fn hides_its_version(text: &str) -> bool {
    let mut lines = memchr::memmem::find_iter(text.as_bytes(), "apiVersion")
        .map(|at| &text[at..crate::syntax::text::line_end(text, at)])
        .peekable();
    lines.peek().is_none() || lines.any(|line| line.contains("{{") || line.trim_end().ends_with(':'))
}

pub fn analyse(catalog: &Catalog, sources: &[Source], texts: &[&str], wants_edits: bool) -> Vec<Analysis> {
    let folders: Vec<&Path> = sources
        .iter()
        .filter(|source| source.name() == "Chart.yaml")
        .filter_map(|source| source.path.parent())
        .collect();
    let place = |source: &'_ Source| {
        let folder = folders
            .iter()
            .copied()
            .filter(|folder| source.path.starts_with(folder))
            .max_by_key(|folder| folder.as_os_str().len())
            .unwrap_or(Path::new(""));
        (
            role(source.path.strip_prefix(folder).unwrap_or(&source.path), source.name()),
            folder,
        )
    };
    let chart = Chart {
        catalog,
        sources,
        texts,
        places: sources.iter().map(place).collect(),
        suppressions: texts.iter().map(|text| Suppressions::read(text)).collect(),
    };
    let mut definers: Vec<usize> = (0..sources.len())
        .filter(|file| matches!(chart.places[*file].0, Role::Template | Role::Partial))
        .collect();
    definers.sort_by_key(|file| std::cmp::Reverse(sources[*file].path.components().count()));
    let library = Library::new(texts.to_vec(), definers);
    let job = |file: usize| Job {
        catalog,
        profile: &sources[file].profile,
        wants_edits,
        depth: 0,
    };
    let scope = |file: usize| Scope {
        from_helm: true,
        limit: chart.frozen(file).map(|why| (Fix::None, why)),
        ..Scope::default()
    };
    let (mut subjects, mut values_counts) = (Vec::new(), std::collections::HashMap::new());
    for (file, (role, folder)) in chart
        .places
        .iter()
        .enumerate()
        .filter(|(_, (role, _))| matches!(role, Role::Template | Role::Partial))
    {
        let (text, prefilter) = (texts[file], &sources[file].profile.prefilter);
        let mut reads_old_values = || {
            let all_values = || {
                chart
                    .files(folder, Role::Values)
                    .chain(chart.files(folder, Role::OtherValues))
                    .map(|file| texts[file])
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            let beside: &Counts = values_counts
                .entry(*folder)
                .or_insert_with(|| prefilter.count_keys(&all_values()));
            prefilter.fires(&prefilter.count(text), beside)
        };
        let matches = if sources[file].is_wanted && sources[file].text() == text {
            sources[file].matches
        } else {
            prefilter.matches(text)
        };
        if matches
            || hides_its_version(text) && (*role == Role::Template || text.contains("kind:"))
            || text.contains("toYaml") && job(file).has_history(text) && reads_old_values()
        {
            let values = chart.files(folder, Role::Values).next();
            let roots = library.roots(file, *role == Role::Template).into_iter();
            subjects.extend(roots.map(|root| Subject {
                root,
                job: job(file),
                scope: scope(file),
                values,
                is_go: true,
            }));
        }
    }
    let mut analyses = templates::analyse(&library, &subjects, &chart);
    for (file, (role, _)) in chart
        .places
        .iter()
        .enumerate()
        .filter(|(file, _)| sources[*file].is_wanted)
    {
        let mut own = match role {
            Role::Template | Role::Partial | Role::Schema => continue,
            Role::Manifest => chart.manifest(job(file), file),
            // Only a whole object or a query means anything in values.
            Role::Values | Role::OtherValues
                if !["apiVersion:", "expr:"]
                    .iter()
                    .any(|key| has_uncommented(texts[file], key)) =>
            {
                continue;
            }
            _ if sources[file].matches => job(file).text(
                texts[file],
                sources[file].syntax(texts[file]),
                &|_| scope(file),
                &|_, _| Ruling::Allow,
            ),
            _ => continue,
        };
        // Edits that a template asked for go first; the next round makes any that would cross them.
        if !analyses[file].edits.is_empty() {
            own.edits.clear();
        }
        analyses[file].absorb(own, 0);
    }
    analyses
}

impl Chart<'_> {
    fn files(&self, folder: &Path, role: Role) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(move |file| self.places[*file] == (role, folder))
    }

    /// Checks `kubeVersion`, and counts the dependencies that are not here.
    fn manifest(&self, job: Job, file: usize) -> Analysis {
        let (text, mut analysis) = (self.texts[file], Analysis::default());
        let Some(tree) = (text.contains("kubeVersion") || text.contains("dependencies"))
            .then(|| Tree::parse(text).ok())
            .flatten()
        else {
            return analysis;
        };
        let target = job.profile.settings.target;
        if let Some((node, constraint)) = tree
            .get(tree.root(), "kubeVersion")
            .and_then(|node| Some((node, tree.str(node)?)))
            && [0, 999]
                .iter()
                .all(|patch| semver::satisfies(constraint, &format!("{target}.{patch}")) == Some(false))
        {
            let message = format!(
                "The chart's `kubeVersion`, `{constraint}`, excludes {target}, so Helm refuses to install it there. Widen it once the chart works."
            );
            let since = crate::catalog::OLDEST
                .through(target)
                .rev()
                .take_while(|minor| semver::satisfies(constraint, &format!("{minor}.0")) == Some(false))
                .last();
            analysis = job.report(
                Finding::error("api/chart-kube-version", tree.span(node), message).since(since),
                &|rule, at| self.ruling(file, rule, at),
            );
        }
        let subcharts = self.places[file].1.join("charts");
        let is_here = |name: &str| {
            self.places
                .iter()
                .any(|(_, folder)| folder.starts_with(&subcharts) && folder.ends_with(name))
        };
        let missing = tree
            .items_at(tree.root(), "dependencies")
            .into_iter()
            .filter(|dependency| !tree.str_at(*dependency, "name").is_some_and(is_here));
        analysis.notes.saw_reference("chart dependency", missing.count());
        analysis
    }
}

impl Host for Chart<'_> {
    fn ruling(&self, file: usize, rule: &str, offset: usize) -> Ruling {
        self.suppressions[file].ruling(rule, offset)
    }

    fn frozen(&self, file: usize) -> Option<&'static str> {
        self.sources[file].frozen.or_else(|| engine::frozen(self.texts[file]))
    }

    fn is_wanted(&self, file: usize) -> bool {
        self.sources[file].is_wanted
    }

    fn other_values(&self, subject: &Subject) -> Vec<&str> {
        self.files(self.places[subject.root.file].1, Role::OtherValues)
            .map(|file| self.texts[file])
            .collect()
    }

    fn follow(&self, subject: &Subject, path: &[String], hole: &FollowedHole) -> Followed {
        self.migrate_values(subject, path, hole)
    }

    fn echoes(&self, edit: &SourceEdit) -> (Vec<SourceEdit>, Option<Finding>) {
        if self.places[edit.file].0 == Role::Values {
            self.echo_version(edit).unwrap_or_default()
        } else {
            Default::default()
        }
    }
}
