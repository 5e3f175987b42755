//! Components' arguments in YAML: a container's `command` and `args`, a map, or a list of names and values.

use super::words::{self, Word};
use super::{Argument, Change, component_of_command, component_of_image, review};
use crate::catalog::Component;
use crate::rules::Context;
use crate::syntax::yaml::{Id, Tree, Type};

/// Takes `key` out of the map under `holder`'s `name`, and that map too if it is left empty.
pub fn remove_entry(tree: &mut Tree, holder: Id, name: &str, key: &str) {
    if let Some(map) = tree.get(holder, name) {
        tree.take(map, key);
        drop_if_empty(tree, holder, name);
    }
}

pub fn drop_if_empty(tree: &mut Tree, holder: Id, name: &str) {
    if tree.get(holder, name).is_some_and(|value| tree.is_empty(value)) {
        tree.take(holder, name);
    }
}

/// Where a scalar's value starts, if it stands in the text byte for byte.
fn verbatim_start(tree: &Tree, scalar: Id) -> Option<usize> {
    let span = tree.span(scalar);
    Some(span.start + tree.text().get(span)?.find(tree.str(scalar)?)?)
}

/// Reviews scalars that are one word each. `scalars` pairs each with the key of the list that holds it.
fn check_words(
    cx: &mut Context,
    tree: &mut Tree,
    component: Component,
    holder: Id,
    scalars: &[(&str, Id)],
    bare: bool,
) {
    let word = |(_, scalar): &(&str, Id)| {
        let (text, start) = (tree.str(*scalar).unwrap_or_default(), verbatim_start(tree, *scalar));
        Word {
            text,
            span: start.map_or(tree.span(*scalar), |start| start..start + text.len()),
            is_verbatim: start.is_some(),
        }
    };
    let words: Vec<Word> = scalars.iter().map(word).collect();
    for (index, new) in words::check(cx, Some(component), &words, bare) {
        let (key, scalar) = scalars[index];
        match (new, tree.get(holder, key).filter(|list| tree.is_list(*list))) {
            (Some(new), _) => tree.set_text(scalar, &new),
            (None, Some(list)) => {
                let slot = tree
                    .slots(list)
                    .iter()
                    .copied()
                    .find(|slot| tree.value(*slot) == scalar);
                slot.into_iter().for_each(|slot| tree.remove_slot(list, slot));
                drop_if_empty(tree, holder, key);
            }
            (None, None) => drop(tree.take(holder, key)),
        }
    }
}

/// The component that a container runs directly, and its arguments.
pub fn container_arguments(tree: &Tree, container: Id) -> Option<(Component, Vec<(&'static str, Id)>)> {
    // Kubernetes' own images are tagged v1. Others, such as scheduler-plugins, are not upgraded with the cluster.
    if tree
        .str_at(container, "image")
        .is_some_and(|image| image.contains(":v0.") && component_of_image(image).is_some())
    {
        return None;
    }
    let listed = |key: &'static str| tree.items_at(container, key).into_iter().map(move |item| (key, item));
    let mut scalars: Vec<(&str, Id)> = listed("command").chain(listed("args")).collect();
    let texts: Vec<&str> = scalars
        .iter()
        .map(|(_, scalar)| tree.str(*scalar).unwrap_or_default())
        .collect();
    let by_image = || {
        Some((component_of_image(tree.str_at(container, "image")?)?, 0))
            .filter(|_| tree.get(container, "command").is_none())
    };
    let starts_with_flag = texts.first().is_none_or(|first| first.starts_with('-'));
    let (component, first) = if starts_with_flag {
        by_image()?
    } else {
        component_of_command(&texts)?
    };
    Some((component, scalars.split_off(first)))
}

pub fn check_container(cx: &mut Context, tree: &mut Tree, container: Id) {
    if let Some((component, scalars)) = container_arguments(tree, container) {
        check_words(cx, tree, component, container, &scalars, false);
    }
}

/// Reviews a list of `flag=value` strings, or one such string.
pub fn check_bare_list(cx: &mut Context, tree: &mut Tree, component: Component, holder: Id, key: &str) {
    let Some(value) = tree.get(holder, key) else { return };
    let scalars = if tree.is_list(value) {
        tree.items(value)
    } else {
        vec![value]
    };
    check_words(
        cx,
        tree,
        component,
        holder,
        &scalars.into_iter().map(|scalar| (key, scalar)).collect::<Vec<_>>(),
        true,
    );
}

fn argument(tree: &Tree, name: &str, name_node: Id, value: Option<Id>) -> Argument {
    let joined = value.filter(|value| tree.is_list(*value)).map(|list| {
        tree.items(list)
            .into_iter()
            .filter_map(|item| tree.str(item))
            .collect::<Vec<_>>()
            .join(",")
    });
    let text = joined
        .as_deref()
        .or(value.map(|value| tree.str(value).unwrap_or_default()));
    Argument {
        value_start: value.and_then(|value| verbatim_start(tree, value)),
        ..Argument::new(name, text, tree.span(name_node))
    }
}

fn set_argument_value(tree: &mut Tree, value: Id, new: &str) {
    if !tree.is_list(value) {
        return tree.set_text(value, new);
    }
    let is_kept = |slot: &Id| {
        tree.str(tree.value(*slot))
            .is_some_and(|item| new.split(',').any(|kept| kept == item))
    };
    let kept = tree.slots(value).iter().copied().filter(is_kept).collect();
    tree.set_slots(value, kept);
}

/// Reviews the `extraArgs` under `holder`'s `key`: a map, or a list of `{name, value}`.
pub fn check_extra_args(cx: &mut Context, tree: &mut Tree, component: Component, holder: Id, key: &str) {
    let Some(collection) = tree.get(holder, key) else {
        return;
    };
    let is_list = tree.is_list(collection);
    let parts = |slot: Id| match is_list {
        true => Some((
            slot,
            tree.get(tree.value(slot), "name")?,
            tree.get(tree.value(slot), "value"),
        )),
        false => Some((slot, tree.key_node(slot), Some(tree.value(slot)))),
    };
    let slots = if is_list {
        tree.slots(collection).to_vec()
    } else {
        tree.entries(collection)
    };
    let places: Vec<_> = slots.into_iter().filter_map(parts).collect();
    // A name that the move to a list has just made has no place of its own; its value has.
    let shown = |name: Id, value: Option<Id>| {
        value
            .filter(|_| tree.span(name).is_empty())
            .map_or(name, |value| tree.key_node(tree.parent(value)))
    };
    let mut arguments: Vec<Argument> = places
        .iter()
        .map(|(_, name, value)| argument(tree, tree.str(*name).unwrap_or_default(), shown(*name, *value), *value))
        .collect();
    review(cx, component, &mut arguments);
    for ((slot, name, value), argument) in places.into_iter().zip(arguments) {
        match (argument.change, value) {
            (Change::Remove, _) => {
                if is_list {
                    tree.remove_slot(collection, slot);
                } else {
                    let written = tree.key(slot).to_owned();
                    tree.take(collection, &written);
                }
                drop_if_empty(tree, holder, key);
            }
            (Change::Rename(new), _) => tree.set_text(name, &new),
            (Change::Value(new), Some(value)) => set_argument_value(tree, value, &new),
            _ => {}
        }
    }
}

/// Reviews a map whose keys stand for flags; `flag_of` says for which. Such a field cannot be renamed.
pub fn check_fields(
    cx: &mut Context,
    tree: &mut Tree,
    component: Component,
    map: Id,
    flag_of: impl Fn(&str) -> String,
) {
    let is_set = |slot: &Id| {
        tree.key(*slot) != "featureGates"
            && (tree.is_list(tree.value(*slot))
                || tree
                    .scalar_type(tree.value(*slot))
                    .is_some_and(|kind| kind != Type::Null))
    };
    for slot in tree.entries(map).into_iter().filter(is_set).collect::<Vec<_>>() {
        let (key, value) = (tree.key(slot).to_owned(), tree.value(slot));
        let mut arguments = [argument(tree, &flag_of(&key), tree.key_node(slot), Some(value))];
        let is_renamed = super::flags::removal(cx.catalog, component, &arguments[0].name)
            .is_some_and(|(_, flag)| flag.rename.is_some());
        let limit = is_renamed.then_some((crate::finding::Fix::None, "Use the field that stands for the new flag."));
        cx.limited(limit, |cx| review(cx, component, &mut arguments));
        match &arguments[0].change {
            Change::Remove => drop(tree.take(map, &key)),
            Change::Value(new) => set_argument_value(tree, value, new),
            _ => {}
        }
    }
}
