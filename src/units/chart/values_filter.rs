//! Tells the values files that the rules need not see as they stand.

use crate::rules::Prefilter;
use crate::syntax::gotmpl;
use crate::syntax::yaml::{self, Tree};
use crate::units::store::Document;
use crate::units::template::outline;

/// Only a whole object or a query means anything in values. It may stand in a string.
pub fn has_object_or_query(values: &Document, prefilter: &Prefilter) -> bool {
    let string_has_one = |string: &str| {
        if !string.contains(':') || !prefilter.matches(string) {
            return false;
        }
        // It may be meant for `tpl`.
        let text = gotmpl::parse(string).map_or(string.to_owned(), |template| outline(string, &template.body));
        yaml::documents(&text).any(|span| match Tree::parse(&text[span.clone()]) {
            Ok(tree) => holds_object_or_query(&tree, |inner| inner.contains('\n')),
            Err(_) => text[span].trim().contains('\n'),
        })
    };
    // What does not parse is left to the rules, which say so.
    values
        .parsed()
        .ok()
        .is_none_or(|tree| holds_object_or_query(tree, string_has_one))
}

fn holds_object_or_query(tree: &Tree, string_has_one: impl Fn(&str) -> bool) -> bool {
    let mut is_found = false;
    tree.walk(tree.root(), &mut |slot| {
        is_found |=
            matches!(tree.key(slot), "apiVersion" | "expr") || tree.str(tree.value(slot)).is_some_and(&string_has_one);
        !is_found
    });
    is_found
}
