//! Where a field of a built object is written, if a step of the build has put it there.

use serde_json::Value;

use super::built_review::Part;
use super::compare::{FieldPath, value_at};
use super::effect::Effect;
use super::followers::PatchBody;
use super::images::split_image;
use super::layer::Spot;
use super::model::{BuildStep, FollowerId, Model};
use super::operations::{is_index, pointer_keys};
use crate::diagnostic::Position;
use crate::syntax::stand_in;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::store::Store;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// At this path in the data of a follower's patch.
    Patch(FollowerId, FieldPath),
    /// The value that names an image in an entry of `images`.
    Image(Spot),
    /// The entry of a label or an annotation.
    Pair(Spot),
    /// Nothing closer is known than this entry, or this kustomization.
    Entry(Spot),
}

#[derive(Clone, Copy)]
pub struct Origins<'o> {
    pub model: &'o Model,
    pub store: &'o Store,
}

impl Origins<'_> {
    /// The last of the steps that writes the very value which `object` has at `path`.
    pub fn of(self, steps: &[BuildStep], object: &Value, path: &[String]) -> Option<Origin> {
        steps.iter().rev().find_map(|&step| match step {
            BuildStep::Apply(id) => match self.model[id].follower.data() {
                Some(patch) => Some(Origin::Patch(id, place_in_patch(patch, object, path)?)),
                None if matches!(self.model[id].follower.effect, Effect::Writes(_)) => {
                    self.in_options(step, object, path)
                }
                None => None,
            },
            BuildStep::Transform(_) => self.in_options(step, object, path),
            BuildStep::Replace(..) | BuildStep::Miss(..) => None,
        })
    }

    /// The entry or the kustomization that a step comes from.
    pub fn entry_of(self, step: BuildStep) -> Option<Spot> {
        match step {
            BuildStep::Transform(layer) => self.model[layer]
                .root
                .or_else(|| self.root_of(self.model[layer].carrier?)),
            _ => Some(self.model[step.applied()?].follower.entry),
        }
    }

    fn root_of(self, document: Position) -> Option<Spot> {
        let node = self.store[document.file].document_at(document.offset)?.tree()?.root();
        Some(Spot { document, node })
    }

    /// Looks among the labels, annotations and images of the document that a step comes from.
    fn in_options(self, step: BuildStep, object: &Value, path: &[String]) -> Option<Origin> {
        let [.., parent, key] = path else { return None };
        let text = value_at(object, path).as_str()?;
        let document = self.entry_of(step)?.document;
        let tree = self.root_of(document)?.tree(self.store)?;
        let is_pair = matches!(parent.as_str(), "labels" | "matchLabels" | "annotations");
        let is_new_name = |slot: Id, written: &str| match tree.key(slot) {
            "newName" => written == split_image(text).0,
            "" => (written.split_once('=')).is_some_and(|(_, new)| split_image(new).0 == split_image(text).0),
            _ => false,
        };
        let mut found = None;
        tree.walk(tree.root(), &mut |slot| {
            let node = tree.value(slot);
            let Some(written) = tree.str(node) else {
                return !tree.key(slot).starts_with("patches") && tree.key(slot) != "metadata";
            };
            if is_pair && tree.key(slot) == key && written == text {
                found = Some(Origin::Pair(Spot { document, node: slot }));
            } else if key == "image" && is_new_name(slot, written) {
                found = Some(Origin::Image(Spot { document, node }));
            }
            false
        });
        found
    }

    /// The place in its file of some part of an origin.
    pub fn site(self, origin: &Origin, part: &Part) -> Option<(Position, Span)> {
        let (spot, span) = match origin {
            Origin::Patch(id, path) => {
                let patch = self.model[*id].follower.patch.as_ref()?;
                (
                    patch.spot,
                    span_in_patch(patch.spot.tree(self.store)?, patch, path, part)?,
                )
            }
            Origin::Pair(spot) => (*spot, span_of_part(spot.tree(self.store)?, spot.node, part)),
            Origin::Image(spot) | Origin::Entry(spot) => {
                let tree = spot.tree(self.store)?;
                let span = tree.span(spot.node);
                (*spot, span.start..span.end.min(text::line_end(tree.text(), span.start)))
            }
        };
        Some((spot.document, text::shift(&span, spot.document.offset)))
    }
}

/// The path in a patch's data of the value that `object` has at `path`.
fn place_in_patch(patch: &Value, object: &Value, path: &[String]) -> Option<FieldPath> {
    let Some(operations) = patch.as_array() else {
        return place_in(patch, object, path);
    };
    operations.iter().enumerate().rev().find_map(|(number, operation)| {
        let value = operation.get("value").filter(|_| operation["op"] != "test")?;
        let keys = pointer_keys(operation["path"].as_str()?);
        let (above, below) = path.split_at_checked(keys.len())?;
        // Later steps may have shifted the items of a list.
        let is_same = |(one, other): (&String, &String)| one == other || is_index(one) && is_index(other);
        if !keys.iter().zip(above).all(is_same) {
            return None;
        }
        let inner = place_in(value, value_at(object, above), below)?;
        Some([vec![number.to_string(), "value".to_owned()], inner].concat())
    })
}

fn place_in(written: &Value, built: &Value, path: &[String]) -> Option<FieldPath> {
    let Some((key, rest)) = path.split_first() else {
        return (written == built).then(Vec::new);
    };
    let inner = value_at(built, &path[..1]);
    let below = |key: String, written| Some([vec![key], place_in(written, inner, rest)?].concat());
    let Some(items) = written.as_array() else {
        return below(key.clone(), written.get(key)?);
    };
    let own_index = key.parse::<usize>().ok().filter(|index| *index < items.len());
    let mut indices = own_index.into_iter().chain(0..items.len());
    indices.find_map(|index| {
        let is_namesake = items[index]["name"] == inner["name"];
        is_namesake.then(|| below(index.to_string(), &items[index]))?
    })
}

/// The slot at a path of data.
pub fn slot_at(tree: &Tree, root: Id, path: &[String]) -> Option<Id> {
    let mut found = None;
    for key in path {
        let node = found.map_or(root, |slot| tree.value(slot));
        found = Some(if tree.is_list(node) {
            *tree.slots(node).get(key.parse::<usize>().ok()?)?
        } else {
            tree.slot(node, key)?
        });
    }
    found
}

fn span_in_patch(tree: &Tree, patch: &PatchBody, path: &[String], part: &Part) -> Option<Span> {
    let span_in = |tree: &Tree, root: Id| match (path, part) {
        // The key stands in the operation's pointer.
        ([number, _], Part::Key) if tree.is_list(root) => {
            let pointer = slot_at(tree, root, &[number.clone(), "path".to_owned()])?;
            Some(tree.span(tree.value(pointer)))
        }
        _ => Some(span_of_part(tree, slot_at(tree, root, path)?, part)),
    };
    let Some(source) = tree.str(patch.spot.node) else {
        return span_in(tree, patch.spot.node);
    };
    let parsed = yaml::documents(source).filter_map(|span| Some((span.start, stand_in::parse(&source[span]).ok()?)));
    let mut patches = parsed.filter(|(_, inner)| !inner.slots(inner.root()).is_empty());
    let (start, inner) = patches.nth(patch.number)?;
    let span = text::shift(&span_in(&inner, inner.root())?, start);
    Some(span_in_string(tree, patch.spot.node, &span))
}

fn span_of_part(tree: &Tree, slot: Id, part: &Part) -> Span {
    match part {
        Part::Key => tree.span(tree.key_node(slot)),
        Part::Value => tree.span(tree.value(slot)),
        Part::Text(span) => span_in_string(tree, tree.value(slot), span),
    }
}

/// `span` is in the string's value.
fn span_in_string(tree: &Tree, string: Id, span: &Span) -> Span {
    let offsets = tree.value_offsets(string);
    let outer = |offset: usize| Some(*offsets.get(offset).or(offsets.last())? as usize);
    match (outer(span.start), outer(span.end)) {
        (Some(start), Some(end)) => start..end,
        _ => tree.span(string),
    }
}
