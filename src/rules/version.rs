//! What is known of an object's version. It is worked out once, so that no check needs another's result.

use super::context::Context;
use super::convert::conversion::{Conversion, has_new_fields};
use super::convert::object::{Bodies, Need};
use super::convert::route::Route;
use super::objects::{FoundObject, Object};
use super::scope::Shape;
use crate::syntax::yaml::Tree;

/// Which version an object's fields belong to, seen from its own.
#[derive(Clone, Copy)]
pub enum ForeignFields {
    Older,
    Newer,
}

/// An object with the version and kind that it was written with, as a check sees it.
pub struct ReviewedVersion<'r> {
    pub object: &'r Object,
    /// It stands where nothing says that it is sent to a server as it is.
    pub has_unknown_reader: bool,
    pub need: Need<'r>,
    /// Only looked for on a version that is deprecated: it is served, but not with these fields.
    pub foreign_fields: Option<ForeignFields>,
}

impl<'r> ReviewedVersion<'r> {
    pub fn of<'c: 'r>(cx: &Context<'c>, tree: &mut Tree, found: &'r FoundObject) -> Self {
        let object = &found.object;
        let need = match cx.scope.shape {
            // Their versions follow what they patch.
            Shape::KindPatch => Need::Current,
            Shape::KustomizePatch if object.node == tree.root() => Need::Current,
            _ => Need::of(cx.target(), tree, object),
        };
        let foreign_fields = match &need {
            Need::Move(route) if !route.is_error() => foreign_fields(cx, tree, object, route),
            _ => None,
        };
        Self {
            object,
            has_unknown_reader: found.limit.is_some(),
            need,
            foreign_fields,
        }
    }
}

/// It takes a rewrite to tell, which is taken back.
fn foreign_fields(cx: &Context, tree: &mut Tree, object: &Object, route: &Route) -> Option<ForeignFields> {
    let finish = Conversion::finish(object);
    let converted = Bodies::of(tree, object).convert(cx.catalog, tree, &finish, &cx.scope, cx.template);
    cx.discard_changes(tree);
    if converted.was_half_done {
        return Some(ForeignFields::Older);
    }
    has_new_fields(route, tree, object.node).then_some(ForeignFields::Newer)
}
