//! The version and the kind of each object that a template prints or an arm writes.

use super::documents;
use super::projector::Projector;
use super::signs::DroppedArm;
use super::views::{Start, View, Views};
use crate::diagnostic::Position;
use crate::syntax::stand_in;
use crate::syntax::text::{self, Span};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ObjectType {
    pub api: String,
    pub kind: String,
}

pub struct Object {
    pub of_type: ObjectType,
    /// Where its version stands.
    pub site: usize,
    pub kind_site: usize,
    /// Its document in the view.
    pub span: Span,
}

/// Those of a template, in all its arms.
pub fn printed(projector: Projector, start: &Start) -> Vec<Object> {
    in_views(Views::default(), projector, start)
}

/// Those that an arm would print if the target did not rule it out.
pub fn dropped_with(arm: &DroppedArm, projector: Projector, start: &Start) -> Vec<Object> {
    let at = |offset| Position {
        file: start.root.file,
        offset,
    };
    let mut objects = in_views(Views::forcing(at(arm.head.start)..at(arm.head.end)), projector, start);
    objects.retain(|object| arm.inside.contains(&object.site));
    objects
}

fn in_views(mut all: Views, projector: Projector, start: &Start) -> Vec<Object> {
    all.add(projector, start);
    all.views.iter().flat_map(in_view).collect()
}

pub fn in_view(view: &View) -> Vec<Object> {
    let mut objects = in_text(&view.rendered.text);
    for object in &mut objects {
        object.site = view.rendered.site(object.site);
        object.kind_site = view.rendered.site(object.kind_site);
    }
    objects
}

fn in_text(text: &str) -> Vec<Object> {
    let documents = documents::as_helm_does(text).into_iter();
    documents
        .filter_map(|span| in_document(&text[span.clone()], span.start))
        .collect()
}

/// A document that is not valid YAML is read up to the line at fault: the version and the kind usually come first.
fn in_document(document: &str, start: usize) -> Option<Object> {
    let before = |offset: usize| &document[..text::line_start(document, document.floor_char_boundary(offset))];
    let tree = stand_in::parse(document)
        .or_else(|error| stand_in::parse(before(error.offset)))
        .ok()?;
    let version = tree.get(tree.root(), "apiVersion")?;
    Some(Object {
        of_type: ObjectType {
            api: tree.str(version)?.to_owned(),
            kind: tree.str_at(tree.root(), "kind")?.to_owned(),
        },
        site: start + tree.span(version).start,
        kind_site: start + tree.span(tree.slot(tree.root(), "kind")?).start,
        span: start..start + document.len(),
    })
}
