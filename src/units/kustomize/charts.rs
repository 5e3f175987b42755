//! The local `helmCharts` whose output a kustomization changes, or one that builds on it.

use std::collections::BTreeSet;
use std::path::Path;

use hashbrown::HashMap;

use super::index::FileIndex;
use super::kinds::WORKLOADS;
use super::layer::{Entry, Layer, Link, Spot};
use crate::units::source::Source;

/// The kinds whose fields some layers may change or read.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Kinds {
    named: BTreeSet<String>,
    has_any: bool,
}

impl Kinds {
    fn of(layer: &Layer, sources: &[Source]) -> Self {
        let mut kinds = Self {
            has_any: layer.unread.is_some(),
            ..Self::default()
        };
        for entry in &layer.entries {
            let selector = match entry {
                Entry::Patch(patch) => patch.target,
                Entry::Reference(reference) => reference.selector,
                Entry::File(..) => continue,
            };
            match selector.and_then(|selector| kind_at(selector, sources)) {
                Some(kind) => kinds.named.extend([kind]),
                None => kinds.has_any = true,
            }
        }
        // Which selectors get the labels depends on the version, and on whether there is a selector.
        if layer.makes_selectors() {
            kinds
                .named
                .extend(WORKLOADS.into_iter().chain(["NetworkPolicy"]).map(str::to_owned));
        }
        kinds
    }

    /// Returns whether that is news.
    fn absorb(&mut self, other: &Self) -> bool {
        let is_news = other.has_any && !self.has_any || !other.named.is_subset(&self.named);
        self.has_any |= other.has_any;
        self.named.extend(other.named.iter().cloned());
        is_news
    }

    pub fn may_be_in(&self, template: &str) -> bool {
        self.has_any || self.named.iter().any(|kind| template.contains(kind))
    }
}

/// `None` unless the selector names one kind.
fn kind_at(selector: Spot, sources: &[Source]) -> Option<String> {
    let text = sources[selector.file().0].readable_text();
    let tree = text.document_at(selector.document.offset)?.tree()?;
    let kind = tree.str_at(selector.node, "kind")?;
    kind.chars().all(char::is_alphanumeric).then(|| kind.to_owned())
}

pub struct PatchedChart<'c> {
    pub folder: &'c Path,
    pub kinds: Kinds,
}

pub fn patched_charts<'c>(layers: &'c [Layer], sources: &[Source], index: &FileIndex) -> Vec<PatchedChart<'c>> {
    if layers.iter().all(|layer| layer.local_charts.is_empty()) {
        return Vec::new();
    }
    let kustomizations = layers.iter().enumerate().filter(|(_, layer)| layer.root.is_some());
    let number_of: HashMap<_, _> = kustomizations.map(|(number, layer)| (layer.file, number)).collect();
    let linked = |links: &[Link]| -> Vec<usize> {
        let files = links.iter().flat_map(|link| index.files(link));
        files.filter_map(|file| number_of.get(&file).copied()).collect()
    };
    let mut users = vec![Vec::new(); layers.len()];
    let mut used = Vec::new();
    for (number, layer) in layers.iter().enumerate() {
        let components = linked(&layer.components);
        components.iter().for_each(|component| users[*component].push(number));
        used.push([components, linked(&layer.resources)].concat());
    }
    // A component acts for the layer that uses it, and a layer on all that it takes in.
    let mut kinds: Vec<Kinds> = layers.iter().map(|layer| Kinds::of(layer, sources)).collect();
    spread(&mut kinds, &users);
    spread(&mut kinds, &used);
    let mut charts = Vec::new();
    for (layer, kinds) in layers.iter().zip(kinds) {
        charts.extend(layer.local_charts.iter().map(|folder| PatchedChart {
            folder,
            kinds: kinds.clone(),
        }));
    }
    charts
}

/// Hands each layer's kinds on to the layers that `next` lists for it, and from there further.
fn spread(kinds: &mut [Kinds], next: &[Vec<usize>]) {
    let mut pending: Vec<usize> = (0..kinds.len()).collect();
    while let Some(from) = pending.pop() {
        let handed = kinds[from].clone();
        pending.extend(next[from].iter().filter(|to| kinds[**to].absorb(&handed)));
    }
}
