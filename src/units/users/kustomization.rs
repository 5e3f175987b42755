//! The charts that a kustomization renders, and the generators that may hold a HelmRelease's values.

use std::path::PathBuf;

use serde_json::json;

use super::deployment::{Deployment, ObjectName, Stored, Values};
use super::excerpt::Page;
use super::origin::Origin;
use super::places::Places;
use crate::rules::Limit;
use crate::syntax::paths::base_name;
use crate::syntax::yaml::Id;
use crate::units::template::LISTED_APIS;

/// `page` is the kustomization at `places`, or one of its generators, whose paths start from the same folder.
pub fn deployments(page: Page, places: Places) -> Vec<Deployment> {
    let reader = places.reader(page);
    let deployment = |(entry, folders): (Id, Vec<PathBuf>)| {
        // The second key is that of the older list.
        let either = |new, old| reader.get(entry, new).or_else(|| reader.get(entry, old));
        let further = reader.items(entry, "additionalValuesFiles");
        let files = either("valuesFile", "values").into_iter().chain(further);
        let files = files.filter_map(|file| Some(Values::File(places.beside(page.tree.str(file)?))));
        let inline = either("valuesInline", "valuesLocal").and_then(|values| page.values(values));
        let charts: Vec<_> = folders.iter().flat_map(|folder| places.charts_at(folder)).collect();
        let is_pulled = charts.is_empty() && either("repo", "chartRepoUrl").is_some();
        let listed = reader.items(entry, "apiVersions").into_iter();
        let listed: Vec<&str> = listed.filter_map(|api| page.tree.str(api)).collect();
        let name = either("name", "chartName").filter(|_| !charts.is_empty());
        let apis = name.map(|name| page.copy(name, json!({ LISTED_APIS: listed }).to_string()));
        // With both keys kustomize 5 pulls the chart into a folder for its version, though older ones took any that was there.
        let may_be_pulled = either("repo", "chartRepoUrl").is_some()
            && either("version", "chartVersion").is_some()
            && folders
                .first()
                .is_some_and(|pulled| places.charts_at(pulled).is_empty());
        let values = files.chain(inline.into_iter().chain(apis).map(Values::Here));
        Deployment {
            origin: if is_pulled {
                Origin::Elsewhere
            } else if may_be_pulled {
                Origin::Unknown
            } else {
                Origin::Tree
            },
            ..Deployment::new(places.file, charts, values.collect())
        }
    };
    let listed = reader.items(page.tree.root(), "helmCharts").into_iter();
    let listed = listed.map(|entry| (entry, reader.folders_of_chart(entry)));
    let inflations = reader.inflations().into_iter();
    let inflations = inflations.map(|entry| (entry, reader.folders_of_inflation(entry)));
    listed.chain(inflations).map(deployment).collect()
}

/// What its generators store under each key.
pub fn generated(page: Page, places: Places) -> Vec<(Stored, Values)> {
    let (tree, reader) = (page.tree, places.reader(page));
    let mut all = Vec::new();
    for (list, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
        for generator in reader.items(tree.root(), list) {
            let stored = |key: &str| Stored {
                object: ObjectName {
                    kind: kind.to_owned(),
                    name: reader.text(generator, "name").unwrap_or_default(),
                },
                key: key.to_owned(),
            };
            let is_immutable = reader.limit_of_generator(generator) == Some(Limit::ImmutableField);
            let of_file = if is_immutable {
                Values::ImmutableFile
            } else {
                Values::File
            };
            for entry in reader
                .items(generator, "files")
                .into_iter()
                .filter_map(|entry| tree.str(entry))
            {
                let (key, file) = entry.split_once('=').unwrap_or((base_name(entry), entry));
                all.push((stored(key), of_file(places.beside(file))));
            }
            for literal in reader.items(generator, "literals") {
                if let Some((key, text)) = tree.str(literal).and_then(|literal| literal.split_once('=')) {
                    all.push((stored(key), Values::Here(page.copy(literal, text.to_owned()))));
                }
            }
        }
    }
    all
}
