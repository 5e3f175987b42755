//! The entries of Argo CD's `ignoreDifferences`, which name a group, a kind and fields.

use serde_json::json;

use crate::catalog::group_of;
use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::patch::Patch;
use crate::rules::convert::pointer::Pointer;
use crate::rules::convert::route::Route;
use crate::settings::Target;
use crate::syntax::yaml::{Id, Place, Tree};

/// Rewrites an entry for the version at the end of a route.
pub fn follow(target: Target, tree: &mut Tree, entry: Id, route: &Route) -> Attempt {
    let patch = Patch {
        target,
        conversion: &Conversion::Move(route.clone()),
        kind: route.kind,
        base: None,
    };
    for pointer in tree.items_at(entry, "jsonPointers") {
        patch.follow(tree, pointer, Pointer::Json)?;
    }
    for expression in tree.strings_at(entry, "jqPathExpressions") {
        if pointers_in(expression).iter().any(|pointer| moves(&patch, pointer)) {
            return blocked(format!("`{expression}` names a field that moves; rewrite it by hand."));
        }
    }
    if route.changes_group() && tree.str_at(entry, "group") == Some(group_of(route.old_api())) {
        tree.set(entry, "group", &json!(group_of(&route.to_api)), Place::End);
    }
    Ok(())
}

fn moves(patch: &Patch, pointer: &str) -> bool {
    Tree::parse("").is_ok_and(|mut tree| {
        let node = tree.build(&json!([pointer]));
        let mark = tree.mark();
        let mut items = tree.items(node).into_iter();
        items.any(|item| patch.follow(&mut tree, item, Pointer::Json).is_err()) || tree.mark() != mark
    })
}

/// The fields that a jq expression walks through or tests, as JSON pointers.
fn pointers_in(expression: &str) -> Vec<String> {
    let is_in_path = |character: char| character.is_alphanumeric() || ".[]?_\"".contains(character);
    let mut walked = String::new();
    let mut pointers = Vec::new();
    for stage in expression.split('|').map(str::trim) {
        let paths = stage.split(|character| !is_in_path(character));
        for path in paths.filter(|path| path.starts_with('.')) {
            let path = path.replace("[]", ".0");
            let keys = path.split(['.', '[', ']', '?', '"']).filter(|key| !key.is_empty());
            pointers.push(keys.fold(walked.clone(), |pointer, key| pointer + "/" + key));
        }
        if stage.starts_with('.') {
            walked = pointers.last().cloned().unwrap_or_default();
        }
    }
    pointers
}
