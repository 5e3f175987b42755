//! What a whole object needs, and its conversion.

use serde_json::Value;

use super::attempt::Attempt;
use super::conversion::Conversion;
use super::rewrite::{FollowedHole, Rewrite};
use super::route::Route;
use crate::catalog::{Catalog, Version};
use crate::diagnostic::Proposal;
use crate::rules::objects::Object;
use crate::rules::scope::Scope;
use crate::rules::template::Template;
use crate::settings::{Settings, Target};
use crate::syntax::yaml::{Id, Tree};

/// What an object's version calls for on the target.
pub enum Need<'c> {
    /// The target has something against it, and serves a later one.
    Move(Route<'c>),
    /// It is fine, but it follows an older one, whose fields the object may still have.
    Finish,
    /// The target has something against it, and serves no later one.
    Retired(Route<'c>),
    /// It is only served from this release.
    TooNew(Version),
    Current,
}

impl<'c> Need<'c> {
    pub fn of(target: Target<'c>, tree: &Tree, object: &Object) -> Self {
        let Target { catalog, settings } = target;
        let kind = body_kind(tree, object);
        match Route::for_object(target, tree, object.node, &object.api, kind) {
            Some(route) if route.has_successor() => return Self::Move(route),
            Some(route) => return Self::Retired(route),
            None => {}
        }
        if let Some(pass) = catalog.introduction(&object.api, Some(kind)) {
            match settings.target_for(pass) {
                // With no target for an add-on, nothing says which fields its version has.
                None => return Self::Current,
                Some(wanted) if wanted < pass.release && settings.server.is_none() => {
                    return Self::TooNew(pass.release);
                }
                Some(_) => {}
            }
        }
        if catalog.is_successor(&object.api) {
            Self::Finish
        } else {
            Self::Current
        }
    }
}

/// The kind of a typed list's items, as for `DeploymentList`; for any other object, its own.
pub fn body_kind<'o>(tree: &Tree, object: &'o Object) -> &'o str {
    match object.kind.strip_suffix("List") {
        Some(kind) if tree.get(object.node, "items").is_some() => kind,
        _ => &object.kind,
    }
}

/// The maps that hold an object's fields: its own, or those of a typed list's items.
pub struct Bodies<'o> {
    object: &'o Object,
    kind: &'o str,
    nodes: Vec<Id>,
}

pub struct ConvertedBodies {
    pub proposal: Proposal,
    pub outcome: Attempt,
    /// Some body had fields of a version older than its own.
    pub was_half_done: bool,
    pub holes: Vec<FollowedHole>,
}

/// Another version that some installs give an object, and its fields after a conversion from there.
struct Rival {
    api: String,
    result: Option<Value>,
}

impl<'o> Bodies<'o> {
    pub fn of(tree: &Tree, object: &'o Object) -> Self {
        let kind = body_kind(tree, object);
        let mut nodes = if kind == object.kind {
            vec![object.node]
        } else {
            tree.items_at(object.node, "items")
        };
        nodes.retain(|node| tree.str_at(*node, "apiVersion").is_none_or(|own| own == object.api));
        Self { object, kind, nodes }
    }

    pub fn nodes(&self) -> &[Id] {
        &self.nodes
    }

    /// The items of a typed list, each as an object. Any other object has none.
    pub fn items(&self, tree: &Tree) -> Vec<Object> {
        if self.kind.is_empty() || self.kind == self.object.kind {
            return Vec::new();
        }
        let is_of_kind = |node: &&Id| tree.str_at(**node, "kind").is_none_or(|own| own == self.kind);
        let item = |&node: &Id| Object {
            node,
            api: self.object.api.clone(),
            kind: self.kind.to_owned(),
            name: tree.str_at(node, "metadata.name").map(str::to_owned),
        };
        self.nodes.iter().filter(is_of_kind).map(item).collect()
    }

    /// Rewrites the fields, and leaves `apiVersion` to [`Self::write_version`].
    pub fn convert(
        &self,
        catalog: &Catalog,
        tree: &mut Tree,
        conversion: &Conversion,
        scope: &Scope,
        template: Option<&dyn Template>,
    ) -> ConvertedBodies {
        let rivals = self.as_other_versions(catalog, tree, conversion, scope, template);
        let mut all = self.convert_as_written(catalog, tree, conversion, scope, template);
        // These kinds have no defaults that a move writes into the values.
        let hides_defaults = !all.holes.is_empty() && !matches!(self.kind, "Ingress" | "HorizontalPodAutoscaler");
        if let Some(Rival { api, .. }) = rivals
            .iter()
            .find(|rival| hides_defaults || rival.result != tree.data(self.object.node))
        {
            all.proposal.add_doubt(format!(
                "With other values or on an older cluster it is {api}, whose defaults differ; set the fields that \
                 the fix adds or leaves out as each install has them."
            ));
        }
        all
    }

    /// What the object would become from each other version that its template can give it.
    fn as_other_versions(
        &self,
        catalog: &Catalog,
        tree: &mut Tree,
        conversion: &Conversion,
        scope: &Scope,
        template: Option<&dyn Template>,
    ) -> Vec<Rival> {
        let (Conversion::Move(route), Some(asked)) = (conversion, template) else {
            return Vec::new();
        };
        if route.keeps_fields() {
            return Vec::new();
        }
        let mut rivals = Vec::new();
        for api in asked.other_versions(tree, self.object.node, route.old_api(), self.kind) {
            let other = match Route::between(catalog, &api, self.kind, &route.to_api) {
                _ if api == route.old_api() => continue,
                Some(other) => Conversion::Move(other),
                None if api == route.to_api => Conversion::Finish { api: api.clone() },
                None => continue,
            };
            let mark = tree.mark();
            self.convert_as_written(catalog, tree, &other, scope, template);
            let result = tree.data(self.object.node);
            tree.roll_back(mark);
            rivals.push(Rival { api, result });
        }
        rivals
    }

    fn convert_as_written(
        &self,
        catalog: &Catalog,
        tree: &mut Tree,
        conversion: &Conversion,
        scope: &Scope,
        template: Option<&dyn Template>,
    ) -> ConvertedBodies {
        let mut all = ConvertedBodies {
            proposal: Proposal::safe(),
            outcome: Ok(()),
            was_half_done: false,
            holes: Vec::new(),
        };
        for &node in &self.nodes {
            let mut rewrite = Rewrite::new(tree, node, self.kind, scope, &mut all.proposal).in_template(template);
            let converted = conversion.apply(catalog, &mut rewrite);
            all.holes.append(&mut rewrite.holes);
            all.was_half_done |= converted.was_half_done;
            all.outcome = all.outcome.and(converted.outcome);
        }
        all
    }

    pub fn write_version(&self, tree: &mut Tree, conversion: &Conversion) {
        if let Conversion::Move(route) = conversion {
            for &node in self.nodes.iter().chain([&self.object.node]) {
                route.write_version(tree, node);
            }
        }
    }
}

/// An object as a fix with everything allowed leaves it; `None` if it is left with a finding that has no fix.
/// No default is written for the keys in `supplied`.
pub fn migrated(target: Target, data: &Value, supplied: &[&'static str]) -> Option<Value> {
    let mut tree = Tree::parse("").ok()?;
    let node = tree.build(data);
    let object = Object::at(&tree, node)?;
    // A version that is merely superseded only has a route with this.
    let settings = &Settings {
        deprecated: true,
        ..target.settings.clone()
    };
    let conversion = match Need::of(Target { settings, ..target }, &tree, &object) {
        Need::Move(route) => Conversion::Move(route),
        Need::Finish => Conversion::finish(&object),
        Need::Retired(_) | Need::TooNew(_) => return None,
        Need::Current => return tree.data(node),
    };
    let scope = Scope {
        supplied: supplied.to_vec(),
        ..Scope::default()
    };
    let bodies = Bodies::of(&tree, &object);
    let converted = bodies.convert(target.catalog, &mut tree, &conversion, &scope, None);
    converted.outcome.ok()?;
    bodies.write_version(&mut tree, &conversion);
    tree.data(node)
}
