//! A base with the overlays and components that use it, as one change.
//!
//! The engine still migrates each object in its own file. This module converts the patches and references that
//! pick those objects, proves the builds, and rules on the engine's findings so that all move or none does.

mod graph;
mod group;
mod layer;
mod model;
mod plan;
mod simulate;
mod trees;

use std::path::Path;

use graph::Index;
pub use graph::units;
use layer::Layer;
use trees::Trees;

use crate::catalog::Catalog;
use crate::engine::{Analysis, Job, Suppressions};
use crate::finding::Finding;
use crate::store::Source;

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const BROKEN_LINK: &str = "file/broken-reference";

pub fn is_kustomization(name: &str) -> bool {
    NAMES.contains(&name)
}

/// The files of a unit, and what is known of them before any is changed.
struct Unit<'u> {
    catalog: &'u Catalog,
    sources: &'u [Source],
    texts: &'u [&'u str],
    /// Each layer's file as the output shows it.
    names: Vec<String>,
    suppressions: Vec<Suppressions<'u>>,
    wants_edits: bool,
}

impl Unit<'_> {
    fn job(&self, file: usize) -> Job<'_> {
        Job {
            catalog: self.catalog,
            profile: &self.sources[file].profile,
            wants_edits: self.wants_edits,
            depth: 0,
        }
    }

    fn report(&self, file: usize, finding: Finding) -> Analysis {
        self.job(file)
            .report(finding, &|rule, at| self.suppressions[file].ruling(rule, at))
    }
}

/// `display` gives a file's name for messages.
pub fn analyse(
    catalog: &Catalog,
    sources: &[Source],
    texts: &[&str],
    wants_edits: bool,
    display: &dyn Fn(&Path) -> String,
) -> Vec<Analysis> {
    let index = Index::new(sources);
    let mut layers: Vec<Layer> = sources
        .iter()
        .enumerate()
        .flat_map(|(file, source)| graph::layers(file, source, texts[file]))
        .collect();
    for layer in &mut layers {
        let folder = sources[layer.file].path.parent().unwrap_or(Path::new(""));
        graph::configure(layer, folder, |link| {
            index.file(&link.path).map(|file| (file, texts[file].to_owned()))
        });
    }
    let names = layers.iter().map(|layer| display(&sources[layer.file].path)).collect();
    let unit = Unit {
        catalog,
        sources,
        texts,
        names,
        suppressions: texts.iter().map(|text| Suppressions::read(text)).collect(),
        wants_edits,
    };
    let (mut analyses, mut cycles) = plan::analyse(&unit, &index, &layers);
    cycles.sort_by_key(|(layer, link)| (*layer, link.span.start));
    cycles.dedup_by_key(|(layer, link)| (*layer, link.span.start));
    let missing = layers.iter().enumerate().flat_map(|(number, layer)| {
        layer
            .links()
            .filter(|link| !link.span.is_empty() && index.file(&link.path).is_none() && !link.path.exists())
            .map(move |link| (number, link))
    });
    let problems = missing
        .map(|(layer, link)| (layer, link, "does not exist"))
        .chain(cycles.iter().map(|(layer, link)| (*layer, link, "leads back here")));
    for (layer, link, problem) in problems.filter(|(layer, link, _)| {
        sources[layers[*layer].file].is_wanted
            && texts[layers[*layer].file]
                .get(link.span.clone())
                .is_some_and(|text| text.contains(&link.written))
    }) {
        let message = format!(
            "`{}` {problem}, so kustomize cannot build this, and what it would bring in was not checked.",
            link.written
        );
        analyses[layers[layer].file].absorb(
            unit.report(
                layers[layer].file,
                Finding::warning(BROKEN_LINK, link.span.clone(), message),
            ),
            0,
        );
    }
    for layer in layers.iter().filter(|layer| sources[layer.file].is_wanted) {
        analyses[layer.file]
            .notes
            .saw_reference("remote base", layer.remote_bases);
        analyses[layer.file]
            .notes
            .saw_reference("helmCharts entry", layer.helm_charts);
    }
    analyses
}
