//! Objects and the patches that pick them: converts the patches, and proves that every build means the same.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::Trees;
use super::layer::Spot;
use super::model::{Built, Fit, Follower, Model, Step, patch_data};
use super::simulate;
use crate::engine::Job;
use crate::finding::Fix;
use crate::rules::api::patches::{self, Patch};
use crate::rules::api::rewrite::{Attempt, Verdict, blocked};
use crate::rules::api::{self, Route};
use crate::rules::{Context, Object, Ruling, Scope};
use crate::settings::Settings;
use crate::syntax::yaml::{Place, Tree};

/// Fields that a build can supply, so that no default belongs in the base.
const SUPPLIED: [(&str, &str); 4] = [
    ("selector", "/spec/selector"),
    ("preserveUnknownFields", "/spec/preserveUnknownFields"),
    ("sideEffects", "/webhooks/0/sideEffects"),
    ("admissionReviewVersions", "/webhooks/0/admissionReviewVersions"),
];

const KEEP_SELECTOR: &str = "# The selector is immutable, and here it has only ever held this kustomization's labels.\n- op: remove\n  path: /spec/selector\n";

/// Resources that must move together because a patch or a reference picks more than one of them.
#[derive(Default)]
pub struct Group<'m> {
    pub resources: Vec<usize>,
    pub followers: Vec<usize>,
    /// Each resource in each build, with that build's layer.
    pub builds: Vec<(usize, &'m Built)>,
}

pub struct Converter<'c, 'm> {
    pub model: &'c Model<'m>,
    pub job: Job<'c>,
    /// The name of each layer, for messages.
    pub names: &'c [String],
    /// The job's settings with every fix allowed: what is held back is decided later, for the whole group.
    pub settings: Settings,
    pub supplied: HashMap<usize, Vec<&'static str>>,
    pub verdict: Verdict,
    /// Layers and resources for which a new patch takes out the selector that the base gains.
    pub unselected: HashSet<(usize, usize)>,
}

fn is_deployable(workload: &Value) -> bool {
    ["/spec/selector", "/spec/template/metadata/labels"]
        .iter()
        .any(|pointer| workload.pointer(pointer).is_some())
}

/// Runs `change` on the node of a patch, or on the text that the node holds.
fn in_patch(tree: &mut Tree, spot: Spot, mut change: impl FnMut(&mut Tree, crate::syntax::yaml::Id)) -> Attempt {
    let Some(text) = tree.str(spot.node).map(str::to_owned) else {
        change(tree, spot.node);
        return Ok(());
    };
    let changed = patches::edit_documents(&text, |inner| {
        change(inner, inner.root());
        Ok(())
    })?;
    tree.set_text(spot.node, &changed);
    Ok(())
}

impl<'c, 'm> Converter<'c, 'm> {
    fn context(&self, supplied: &[&'static str]) -> Context<'_> {
        Context::new(
            self.job.catalog,
            &self.settings,
            Scope {
                supplied: supplied.to_vec(),
                ..Scope::default()
            },
            &|_, _| Ruling::Allow,
        )
    }

    /// The object as `fix` would leave it; `None` if it would be left with a finding.
    fn migrated(&self, data: &Value, supplied: &[&'static str]) -> Option<Value> {
        let mut tree = Tree::parse("").ok()?;
        let node = tree.build(data);
        let (mut cx, object) = (self.context(supplied), Object::at(&tree, node)?);
        api::migrate(&mut cx, &mut tree, &object);
        cx.findings
            .iter()
            .all(|finding| finding.fix != Fix::None)
            .then(|| tree.data(node))?
    }

    fn run(
        &self,
        mut object: Value,
        built: &Built,
        patch: &dyn Fn(usize) -> Option<Value>,
        merges_lists: bool,
    ) -> Option<Value> {
        for step in &built.steps {
            match *step {
                Step::Transform(layer) => {
                    let is_migrated = object["apiVersion"] != self.model.resources[built.resource].data["apiVersion"];
                    if let Some(spec) = object
                        .get_mut("spec")
                        .and_then(Value::as_object_mut)
                        .filter(|_| is_migrated && self.unselected.contains(&(layer, built.resource)))
                    {
                        spec.shift_remove("selector");
                    }
                    let layer = &self.model.layers[layer];
                    layer.labels.iter().for_each(|(key, value, in_selectors)| {
                        simulate::add_label(&mut object, (key, value), *in_selectors)
                    });
                    layer
                        .namespace
                        .iter()
                        .for_each(|namespace| simulate::set_namespace(&mut object, namespace));
                }
                Step::Patch(follower) => match patch(follower)? {
                    Value::Array(operations) => simulate::json_patch(&mut object, &operations)?,
                    Value::Object(mut changes)
                        if changes.get("$patch").is_none_or(|directive| directive != "delete") =>
                    {
                        changes.retain(|key, _| key != "apiVersion" && key != "kind");
                        simulate::merge(&mut object, &changes.into(), "", merges_lists);
                    }
                    _ => return None,
                },
            }
        }
        Some(object)
    }

    fn before(&self, built: &Built, merges_lists: bool) -> Option<Value> {
        let old = |follower: usize| {
            self.model.followers[follower]
                .body
                .as_ref()
                .map(|(_, data)| data.clone())
        };
        self.run(
            self.model.resources[built.resource].data.clone(),
            built,
            &old,
            merges_lists,
        )
    }

    /// Notes the fields that every build of a resource supplies.
    pub fn find_supplied(&mut self, group: &Group) {
        for &number in &group.resources {
            let resource = &self.model.resources[number];
            let mut lacking: Vec<_> = SUPPLIED
                .into_iter()
                .filter(|(_, pointer)| resource.is_alone && resource.data.pointer(pointer).is_none_or(Value::is_null))
                .collect();
            let could_lack = |key: &str| match key {
                "selector" => resource.data["spec"]["template"].is_object(),
                "preserveUnknownFields" => resource.object.kind == "CustomResourceDefinition",
                _ => resource.data["webhooks"].is_array(),
            };
            lacking.retain(|(key, _)| could_lack(key));
            // On its own version, an object that one build completes is a base, not a migration left half done.
            let is_current = Route::find(
                self.job.catalog,
                &self.settings,
                &resource.object.api,
                &resource.object.kind,
            )
            .is_none();
            let mut builds: Vec<Value> = group
                .builds
                .iter()
                .filter(|(_, built)| built.resource == number && !lacking.is_empty())
                .filter_map(|(_, built)| self.before(built, true))
                .collect();
            // A base with neither selector nor labels is never deployed by itself.
            builds.retain(|built| !built["spec"]["template"].is_object() || is_deployable(built));
            let supplies = |pointer: &str| builds.iter().filter(|built| built.pointer(pointer).is_some()).count();
            lacking.retain(|(_, pointer)| supplies(pointer) > 0 && (is_current || supplies(pointer) == builds.len()));
            self.supplied
                .insert(number, lacking.into_iter().map(|(key, _)| key).collect());
        }
    }

    /// Converts a follower for one resource that it picks. `route` is `None` to finish its fields only.
    pub fn convert(
        &mut self,
        trees: &mut Trees<'m>,
        follower: &Follower,
        resource: usize,
        route: Option<&Route>,
    ) -> Attempt {
        let resource = &self.model.resources[resource];
        let (cx, kind) = (self.context(&[]), resource.object.kind.as_str());
        let api = route.map_or(&resource.object.api, |route| &route.from.entry.api);
        let mut patch = Patch {
            cx: &cx,
            api,
            kind,
            route,
            base: Some(&resource.data),
            verdict: Verdict::default(),
        };
        if let Some((spot, tree)) = follower
            .body
            .as_ref()
            .and_then(|(spot, _)| Some((spot, trees.edit(*spot)?)))
        {
            patch.convert(tree, spot.node)?;
        }
        if let Some((spot, tree)) = follower.target.and_then(|spot| Some((spot, trees.edit(spot)?))) {
            follower
                .paths
                .iter()
                .try_for_each(|(path, syntax)| patches::follow(&cx, tree, *path, *syntax, api, kind, route))?;
            route
                .into_iter()
                .for_each(|route| patches::retarget(tree, spot.node, route, kind));
        }
        let reviews = patch.verdict.reviews;
        self.verdict.reviews.extend(reviews);
        Ok(())
    }

    /// Converts the group's followers along its resources' routes, and checks every build.
    pub fn convert_group(&mut self, trees: &mut Trees<'m>, group: &Group, routes: &HashMap<usize, Route>) -> Attempt {
        for follower in group.followers.iter().map(|number| &self.model.followers[*number]) {
            let name = &self.names[follower.layer];
            let mut done = HashSet::new();
            for (resource, route) in follower
                .picks
                .iter()
                .filter(|(_, fit)| *fit != Fit::Behind)
                .filter_map(|(resource, _)| Some((*resource, routes.get(resource)?)))
            {
                let object = &self.model.resources[resource].object;
                if done.insert((&object.api, &object.kind)) {
                    self.convert(trees, follower, resource, Some(route)).or_else(|why| {
                        blocked(format!("A patch or reference in {name} cannot follow it: {}", why.0))
                    })?;
                }
            }
            self.check_aim(trees, follower, routes)?;
            if follower
                .picks
                .iter()
                .any(|(resource, fit)| *fit == Fit::Ahead && routes.contains_key(resource))
            {
                let news =
                    format!("A patch or reference in {name} names the new version, and so starts to apply to it.");
                // One that names its kind is what a killed run leaves, and was meant for this object either way.
                if follower.selector.kind.is_some() {
                    &mut self.verdict.notes
                } else {
                    &mut self.verdict.reviews
                }
                .push(news);
            }
        }
        let mut checked = HashSet::new();
        for (layer, built) in group
            .builds
            .iter()
            .filter(|(_, built)| !built.steps.is_empty() && checked.insert((built.resource, &built.steps)))
        {
            self.check_build(trees, &self.names[*layer], built)?;
        }
        Ok(())
    }

    /// A target that names a version must still pick all that it did, though they move to different ones.
    fn check_aim(&self, trees: &mut Trees<'m>, follower: &Follower, routes: &HashMap<usize, Route>) -> Attempt {
        let Some(target) = follower.target.and_then(|spot| trees.get(spot)?.data(spot.node)) else {
            return Ok(());
        };
        let selector = super::model::Selector::of_target(&target);
        let is_lost = |(resource, fit): &(usize, Fit)| {
            *fit != Fit::Behind
                && !selector.names(
                    routes
                        .get(resource)
                        .map_or(&self.model.resources[*resource].object.api, |route| &route.to_api),
                )
        };
        match follower.picks.iter().any(is_lost) {
            true => blocked(format!(
                "A target in {} picks objects that end up in different versions; split it.",
                self.names[follower.layer]
            )),
            false => Ok(()),
        }
    }

    fn check_build(&mut self, trees: &mut Trees<'m>, name: &str, built: &Built) -> Attempt {
        let resource = &self.model.resources[built.resource];
        // A build that fails today, or that deletes the object, has no meaning to keep.
        let Some(before) = self.before(built, true) else {
            return Ok(());
        };
        let Some(base) = self.migrated(
            &resource.data,
            self.supplied.get(&built.resource).map_or(&[], Vec::as_slice),
        ) else {
            return Ok(());
        };
        if before["spec"]["template"].is_object() && !is_deployable(&before) {
            return Ok(());
        }
        let Some(expected) = self.migrated(&before, &[]) else {
            return blocked(format!("What {name} makes of it cannot be converted."));
        };
        if !simulate::merges_lists(&resource.data) && simulate::merges_lists(&base) {
            // Containers left with no image were never deployed: that patch was written for a kustomize that merged.
            let has_images = |object: &Value| {
                object.to_string().matches("\"image\":").count() > 0
                    && object["spec"]["template"]["spec"]["containers"]
                        .as_array()
                        .is_none_or(|all| all.iter().all(|one| one["image"].is_string()))
            };
            if self.before(built, false).is_some_and(|replaced| {
                has_images(&replaced) && simulate::first_difference(&replaced, &before).is_some()
            }) {
                self.verdict.reviews.push(format!("kustomize 5 replaces the lists that {name} patches while the object is on its old version, and merges them on the new one; compare the builds."));
            }
        }
        self.keep_overlay_selector(trees, built, &base)?;
        // Each repair takes one key out, so a few tries are enough.
        for _ in 0..4 {
            let patches: HashMap<usize, Value> = built
                .steps
                .iter()
                .filter_map(|step| {
                    if let Step::Patch(number) = step {
                        Some((*number, self.current(trees, *number)?))
                    } else {
                        None
                    }
                })
                .collect();
            let Some(actual) = self.run(base.clone(), built, &|number| patches.get(&number).cloned(), true) else {
                break;
            };
            let Some(path) = simulate::first_difference(&expected, &actual) else {
                return Ok(());
            };
            if !self.repair(trees, built, &path, &expected)? {
                return blocked(format!(
                    "In the build of {name}, `{}` would change; convert the object and that kustomization's patches by hand.",
                    path.join(".")
                ));
            }
        }
        blocked(format!("The patches of {name} would no longer apply to it."))
    }

    /// An overlay whose labels made the selector gave it those labels alone. Once the base has a selector they
    /// would be added to it, and a selector is immutable; so the overlay first takes the base's out.
    fn keep_overlay_selector(&mut self, trees: &mut Trees<'m>, built: &Built, base: &Value) -> Attempt {
        let (model, resource) = (self.model, &self.model.resources[built.resource]);
        let makes_selector = |layer: &usize| {
            model.layers[*layer]
                .labels
                .iter()
                .any(|(.., in_selectors)| *in_selectors)
        };
        let layer = built
            .steps
            .iter()
            .filter_map(|step| {
                if let Step::Transform(layer) = step {
                    Some(*layer)
                } else {
                    None
                }
            })
            .find(makes_selector);
        let gains_selector = resource.data["spec"]["selector"].is_null() && !base["spec"]["selector"].is_null();
        let Some((layer, root)) = layer
            .filter(|layer| gains_selector && !self.unselected.contains(&(*layer, built.resource)))
            .and_then(|layer| Some((layer, model.layers[layer].root?)))
        else {
            return Ok(());
        };
        let identity = |number: usize| {
            (
                &model.resources[number].object.kind,
                &model.resources[number].object.name,
            )
        };
        let has_namesake = model.builds[layer]
            .iter()
            .flat_map(|all| all.iter())
            .any(|other| other.resource != built.resource && identity(other.resource) == identity(built.resource));
        let (Some(name), Some(tree), false) = (&resource.object.name, trees.edit(root), has_namesake) else {
            return Ok(());
        };
        let (target, patch) = (
            tree.build_entry("target", &json!({"kind": resource.object.kind, "name": name})),
            tree.new_literal(KEEP_SELECTOR),
        );
        let patch = tree.new_entry("patch", patch);
        let entry = tree.new_map(vec![target, patch]);
        let item = tree.new_item(entry);
        if tree.get(root.node, "patches").is_none() {
            tree.set(root.node, "patches", &json!([]), Place::End);
        }
        tree.get(root.node, "patches")
            .into_iter()
            .for_each(|patches| tree.insert(patches, item, Place::Index(0)));
        self.unselected.insert((layer, built.resource));
        Ok(())
    }

    /// A follower's patch as it has been converted so far.
    fn current(&self, trees: &mut Trees<'m>, follower: usize) -> Option<Value> {
        let (spot, old) = self.model.followers[follower].body.as_ref()?;
        let mut documents = patch_data(trees.get(*spot)?, spot.node);
        let index = documents
            .iter()
            .position(|data| data["kind"] == old["kind"] && data["metadata"]["name"] == old["metadata"]["name"])?;
        Some(documents.swap_remove(index))
    }

    /// Where a patch changes the parent of a field that the base has just gained, as `type: Recreate` does to a
    /// rollout default, the patch takes that field out again. Returns whether there was such a patch.
    fn repair(&self, trees: &mut Trees<'m>, built: &Built, path: &[String], expected: &Value) -> Attempt<bool> {
        let Some((key, parents)) = path.split_last() else {
            return Ok(false);
        };
        let pointer: String = parents.iter().map(|key| format!("/{key}")).collect();
        if !expected
            .pointer(&pointer)
            .is_some_and(|parent| parent.is_object() && parent[key].is_null())
            || parents.last().is_some_and(|parent| parent == "matchLabels")
        {
            return Ok(false);
        }
        for step in built.steps.iter().rev() {
            let Step::Patch(number) = *step else { continue };
            let (Some(data), Some((spot, _))) = (self.current(trees, number), &self.model.followers[number].body)
            else {
                continue;
            };
            let touches = |operation: &Value| {
                operation["path"]
                    .as_str()
                    .is_some_and(|own| own.starts_with(&format!("{pointer}/")))
            };
            let Some(tree) = trees.edit(*spot).filter(|_| {
                data.as_array().map_or(data.pointer(&pointer).is_some(), |operations| {
                    operations.iter().any(touches)
                })
            }) else {
                continue;
            };
            in_patch(tree, *spot, |tree, root| match tree.at(root, &parents.join(".")) {
                Some(parent) => tree.set(parent, key, &Value::Null, Place::End),
                None if tree.is_list(root) => {
                    let operation = tree.build(&json!({"op": "remove", "path": format!("{pointer}/{key}")}));
                    let item = tree.new_item(operation);
                    tree.insert(root, item, Place::End);
                }
                None => {}
            })?;
            return Ok(true);
        }
        Ok(false)
    }
}
