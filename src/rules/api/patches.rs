//! Patches and field paths that follow an object to its new version.

use serde_json::{Value, json};

use super::rewrite::{Attempt, Rewrite, Verdict, blocked};
use super::{Fragment, Route, rewrite_body, set_version};
use crate::catalog::{FieldPath, group_of, version_of};
use crate::finding::{Finding, Fix};
use crate::rules::{Context, Object, Shape, Trigger, select};
use crate::syntax::stand_in;
use crate::syntax::text;
use crate::syntax::yaml::{self, Id, Place, Tree};

pub const RULE: &str = "api/patch";
pub const TRIGGERS: &[Trigger] = &["patches: target:", "patchesJson6902:", "patchesStrategicMerge:"];
pub const UNPROVED: &str = "What it patches is not here to be read, so check that it has moved too.";

/// The ways in which a path to a field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// `/spec/rules/0/host`
    Json,
    /// `spec.rules.0.host`, `spec.rules[0].host` or `spec.rules.[host=a].host`
    Dotted,
    /// `spec/rules/host`, which passes through lists without saying so
    FieldSpec,
}

/// Splits on the dots that stand outside brackets. Each piece keeps the text that came before it.
fn dotted(text: &str) -> Vec<(&str, &str)> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (separator, tail) = rest.split_at(usize::from(rest.starts_with('.')));
        let end = if tail.starts_with('[') {
            tail.find(']').map(|end| end + 1)
        } else {
            tail.find(['.', '[', ']']).filter(|end| *end > 0)
        };
        let (piece, tail) = tail.split_at(end.unwrap_or(tail.len()));
        pieces.push((separator, piece));
        rest = tail;
    }
    pieces
}

fn pointer_keys(pointer: &str) -> Vec<String> {
    pointer
        .split('/')
        .skip(1)
        .map(|key| key.replace("~1", "/").replace("~0", "~"))
        .collect()
}

fn pointer_text(keys: &[String]) -> String {
    keys.iter()
        .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
        .collect()
}

/// Rewrites a string that holds the path of a field whose value is not at hand.
pub fn follow<'c>(
    cx: &Context<'c>,
    tree: &mut Tree,
    string: Id,
    syntax: Pointer,
    api: &str,
    kind: &str,
    route: Option<&Route<'c>>,
) -> Attempt {
    let Some(text) = tree.str(string).map(str::to_owned) else {
        return Ok(());
    };
    let moved = |path: &[String]| {
        let fragment = Fragment {
            api,
            kind,
            path,
            whole: false,
        };
        let as_number = fragment.moved(cx, route, &json!(1))?;
        match as_number {
            Some(_) if as_number != fragment.moved(cx, route, &json!("name"))? => {
                blocked(format!("`{text}` becomes one of two fields, depending on its value."))
            }
            Some(path) => Ok(path),
            None => blocked(format!("`{text}` names a field that is gone.")),
        }
    };
    let new = match syntax {
        Pointer::Json => pointer_text(&moved(&pointer_keys(&text))?),
        Pointer::Dotted => {
            let pieces = dotted(&text);
            let is_item = |piece: &str| {
                piece == "*" || piece.starts_with('[') && piece[1..].contains(|c: char| c == '=' || c.is_ascii_digit())
            };
            let keys: Vec<String> = pieces
                .iter()
                .map(|(_, piece)| if is_item(piece) { "" } else { piece }.to_owned())
                .collect();
            let mut items = pieces.iter().filter(|(_, piece)| is_item(piece));
            let new = moved(&keys)?;
            if new == keys {
                return Ok(());
            }
            let written = new.iter().map(|key| {
                key.is_empty()
                    .then(|| items.next())
                    .flatten()
                    .map_or_else(|| format!(".{key}"), |(separator, piece)| format!("{separator}{piece}"))
            });
            written.collect::<String>().trim_start_matches('.').to_owned()
        }
        Pointer::FieldSpec => {
            const LISTS: [&str; 6] = ["rules", "paths", "metrics", "webhooks", "versions", "endpoints"];
            let spelled = text
                .split('/')
                .flat_map(|key| [Some(key), LISTS.contains(&key.trim_end_matches("[]")).then_some("")]);
            let keys: Vec<String> = spelled
                .flatten()
                .map(|key| key.trim_end_matches("[]").to_owned())
                .collect();
            let mut new = moved(&keys)?;
            if new == keys {
                return Ok(());
            }
            new.retain(|key| !key.is_empty());
            new.join("/")
        }
    };
    tree.set_text(string, &new);
    Ok(())
}

/// A patch being converted.
pub struct Patch<'p, 'c> {
    pub cx: &'p Context<'c>,
    pub api: &'p str,
    pub kind: &'p str,
    /// `None` to finish a patch whose object is already on its version.
    pub route: Option<&'p Route<'c>>,
    /// The patched object as it is before the patch, if that is known.
    pub base: Option<&'p Value>,
    pub verdict: Verdict,
}

impl<'p, 'c> Patch<'p, 'c> {
    /// For an object out of sight. With no version named, the patch may well be written for the new one: only
    /// its fields can tell.
    pub fn unseen(cx: &'p Context<'c>, route: &'p Route<'c>, kind: &'p str, names_version: bool) -> Self {
        let (api, route) = if names_version {
            (&route.from.entry.api, Some(route))
        } else {
            (&route.to_api, None)
        };
        Self {
            cx,
            api,
            kind,
            route,
            base: None,
            verdict: Verdict::default(),
        }
    }

    /// Converts a merge patch, a JSON patch, or a string that holds either.
    pub fn convert(&mut self, tree: &mut Tree, node: Id) -> Attempt {
        if let Some(text) = tree.str(node).map(str::to_owned) {
            let converted = edit_documents(&text, |inner| self.convert(inner, inner.root()))?;
            tree.set_text(node, &converted);
            return Ok(());
        }
        if tree.is_list(node) {
            return tree
                .items(node)
                .into_iter()
                .try_for_each(|operation| self.operation(tree, operation));
        }
        let mut rw = Rewrite::patching(self.cx, tree, node, self.kind);
        rw.verdict = std::mem::take(&mut self.verdict);
        let outcome = rewrite_body(self.cx, &mut rw, self.api, self.route).1;
        self.verdict = rw.verdict;
        let names_old_version = |route: &&Route| {
            tree.str_at(node, "apiVersion")
                .is_some_and(|own| own != route.to_api && self.cx.catalog.api(own, self.kind).is_some())
        };
        if let Some(route) = self.route.filter(names_old_version) {
            set_version(tree, node, route, self.kind);
        }
        outcome
    }

    fn operation(&mut self, tree: &mut Tree, operation: Id) -> Attempt {
        let Some(pointer) = tree.get(operation, "path") else {
            return Ok(());
        };
        if let Some(from) = tree.get(operation, "from") {
            follow(self.cx, tree, from, Pointer::Json, self.api, self.kind, self.route)?;
        }
        let Some(value) = tree.slot(operation, "value") else {
            return follow(self.cx, tree, pointer, Pointer::Json, self.api, self.kind, self.route);
        };
        let text = tree.str(pointer).unwrap_or_default().to_owned();
        if let Some(route) = self
            .route
            .filter(|route| text == "/apiVersion" && tree.str(tree.value(value)) == Some(&route.from.entry.api))
        {
            tree.set_text(tree.value(value), &route.to_api);
        }
        let named = tree
            .str(tree.value(value))
            .filter(|_| text == "/apiVersion")
            .and_then(|api| Route::find(self.cx.catalog, self.cx.settings, api, self.kind));
        if let Some(route) = named.filter(|route| route.is_error() && !route.hops.is_empty()) {
            self.verdict.reviews.push(format!(
                "A patch sets `apiVersion` to {}, whose defaults may differ.",
                route.from.entry.api
            ));
            tree.set_text(tree.value(value), &route.to_api);
        }
        let keys = pointer_keys(&text);
        let fragment = Fragment {
            api: self.api,
            kind: self.kind,
            path: &keys,
            whole: true,
        };
        let (verdict, moved) = fragment.rewrite(self.cx, tree, value, self.route);
        self.verdict.reviews.extend(verdict.reviews);
        let Some(mut moved) = moved? else {
            return blocked(format!("`{text}` names a field that is gone."));
        };
        // A port by name and a port by number are two fields now, and only one may be set.
        let same_type =
            |old: &Value| old.is_number() == tree.data(tree.value(value)).is_some_and(|new| new.is_number());
        if keys.last().is_some_and(|key| key == "servicePort")
            && moved != keys
            && !self.base.and_then(|base| base.pointer(&text)).is_some_and(same_type)
        {
            let entry = tree.new_entry(&moved.pop().unwrap_or_default(), tree.value(value));
            let port = tree.new_map(vec![entry]);
            tree.set_value(value, port);
        }
        if moved != keys {
            tree.set_text(pointer, &pointer_text(&moved));
        }
        Ok(())
    }
}

/// Applies `change` to each document of a text, and returns the text with the changes written.
pub fn edit_documents(source: &str, mut change: impl FnMut(&mut Tree) -> Attempt) -> Attempt<String> {
    let mut edits = Vec::new();
    for span in yaml::documents(source) {
        let mut tree = stand_in::parse(&source[span.clone()])
            .or_else(|error| blocked(format!("The patch cannot be read: {}.", error.message)))?;
        if !tree.slots(tree.root()).is_empty() {
            change(&mut tree)?;
        }
        let Some(own) = tree.verified_edits_with(stand_in::parse) else {
            return blocked("The patch's layout cannot be edited safely.");
        };
        edits.extend(own.into_iter().map(|edit| edit.shifted(span.start)));
    }
    text::apply(source, &edits).map_or_else(|| blocked("The patch's layout cannot be edited safely."), Ok)
}

/// Points a selector of `group`, `version` and `kind` at a route's destination, in the parts that it names.
pub fn retarget(tree: &mut Tree, selector: Id, route: &Route, kind: &str) {
    let (old, new) = (route.from.entry.api.as_str(), route.to_api.as_str());
    for (key, old, new) in [
        ("group", group_of(old), group_of(new)),
        ("version", version_of(old), version_of(new)),
        ("apiVersion", old, new),
        ("kind", kind, &route.to_kind),
    ] {
        if tree.str_at(selector, key) == Some(old) {
            tree.set(selector, key, &json!(new), Place::End);
        }
    }
}

/// The lists of patches in an object that is not a kustomization but runs kustomize.
pub fn carried_lists(tree: &Tree, object: &Object) -> Vec<Id> {
    let holders: &[&str] = match (object.group(), object.kind.as_str()) {
        ("kustomize.toolkit.fluxcd.io", _) => &["spec"],
        ("helm.toolkit.fluxcd.io", _) => &["spec.postRenderers[].kustomize"],
        ("argoproj.io", "Application") => &["spec.source.kustomize", "spec.sources[].kustomize"],
        ("argoproj.io", "ApplicationSet") => &[
            "spec.template.spec.source.kustomize",
            "spec.template.spec.sources[].kustomize",
        ],
        _ => &[],
    };
    let holders = holders
        .iter()
        .flat_map(|path| select(tree, object.node, &FieldPath::of(path).0));
    holders
        .flat_map(|holder| ["patches", "patchesStrategicMerge", "patchesJson6902"].map(|key| tree.get(holder, key)))
        .flatten()
        .collect()
}

/// The route that an unseen object of this group, version and kind must take.
pub fn unseen_route<'c>(cx: &Context<'c>, group: Option<&str>, version: Option<&str>, kind: &str) -> Option<Route<'c>> {
    let fits = |api: &str, own: &str| {
        own == kind
            && group.is_none_or(|group| group == group_of(api))
            && version.is_none_or(|version| version == version_of(api))
    };
    let routes = Route::all_for(cx.catalog, cx.settings, fits)
        .into_iter()
        .map(|(_, route)| route)
        .filter(|route| !route.hops.is_empty());
    // Where no version is named, the newest old one changes least, and only a removed one says anything.
    routes
        .filter(|route| version.is_some() || route.is_error())
        .min_by_key(|route| route.hops.len())
}

/// Converts a patch that is aimed at an object out of sight. Returns the finding, if there is anything to change.
fn convert_unseen(cx: &Context, tree: &mut Tree, entry: Id) -> Option<Finding> {
    let (body, target) = (tree.get(entry, "patch").unwrap_or(entry), tree.get(entry, "target"));
    let aim = match (target, tree.str(body)) {
        (None, Some(text)) => stand_in::parse(text).ok().and_then(|inner| inner.data(inner.root()))?,
        _ => tree.data(target.unwrap_or(body))?,
    };
    let (kind, api) = (aim["kind"].as_str()?, aim["apiVersion"].as_str());
    let version = aim["version"].as_str().or(api.map(version_of));
    let route = unseen_route(cx, aim["group"].as_str().or(api.map(group_of)), version, kind)?;
    let (mark, mut patch) = (tree.mark(), Patch::unseen(cx, &route, kind, version.is_some()));
    let outcome = patch.convert(tree, body);
    target
        .into_iter()
        .for_each(|target| retarget(tree, target, &route, kind));
    let finding = route.finding(RULE, tree.span(entry), &format!("A patch for {kind} is written for"));
    (version.is_some() || tree.mark() != mark)
        .then(|| patch.verdict.judge(&outcome, finding).demoted(Fix::Unsafe, UNPROVED))
}

/// Checks the patches of Flux and Argo CD objects. The kustomize module silences those whose base it has read.
pub fn check_unresolved(cx: &mut Context, tree: &mut Tree, object: &Object) {
    match (object.group(), object.kind.as_str()) {
        ("helm.toolkit.fluxcd.io", "HelmRelease") if cx.scope.shape == Shape::Whole => {
            cx.notes.saw_reference("Flux HelmRelease", 1)
        }
        ("argoproj.io", "Application" | "ApplicationSet") if cx.scope.shape == Shape::Whole => {
            cx.notes.saw_reference("Argo CD Application", 1)
        }
        _ => {}
    }
    for entry in carried_lists(tree, object)
        .into_iter()
        .flat_map(|list| tree.items(list))
        .collect::<Vec<_>>()
    {
        let mark = tree.mark();
        if !convert_unseen(cx, tree, entry).is_some_and(|finding| cx.offer(finding)) {
            tree.roll_back(mark);
        }
    }
}
