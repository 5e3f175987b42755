//! The values that a chart prints as the `port` of a Service.

use super::documents;
use super::ports::PrintedPort;
use super::projector::Projector;
use super::subject::Subject;
use super::views::{Start, View, Views};
use crate::syntax::stand_in;

/// `subjects` all have the viewpoint of `projector`.
pub fn ports<'s>(projector: Projector, subjects: impl Iterator<Item = &'s Subject>) -> Vec<PrintedPort> {
    let is_service = |line: &str| {
        line.strip_prefix("kind:")
            .is_some_and(|kind| kind.trim().trim_matches('"') == "Service")
    };
    subjects
        .filter(|subject| subject.survey.as_ref().is_some_and(|text| text.lines().any(is_service)))
        .flat_map(|subject| ports_of_one(projector, &subject.reach.start))
        .collect()
}

fn ports_of_one(projector: Projector, start: &Start) -> Vec<PrintedPort> {
    let mut all = Views::sparing();
    all.add(projector, start);
    let mut ports = Vec::new();
    for View { rendered, .. } in &all.views {
        for span in documents::as_helm_does(&rendered.text) {
            let parsed = stand_in::parse(&rendered.text[span.clone()]).ok();
            let Some(tree) = parsed.filter(|tree| tree.str_at(tree.root(), "kind") == Some("Service")) else {
                continue;
            };
            let scalars = tree
                .items_at(tree.root(), "spec.ports")
                .into_iter()
                .filter_map(|item| tree.get(item, "port"));
            for scalar in scalars.filter(|own| tree.str(*own).is_some_and(|text| text.chars().count() == 1)) {
                let (store, offset) = (projector.library.store, span.start + tree.span(scalar).start);
                ports.extend(
                    projector
                        .memory
                        .ports
                        .printed_at(store, start.root.file, rendered, offset),
                );
            }
        }
    }
    ports
}
