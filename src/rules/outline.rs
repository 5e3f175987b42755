//! A CustomResourceDefinition is nearly all schema, which names most of what the rules look for and holds none of it.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::lines::{Line, outer_lines_below};
use crate::syntax::text;

/// Cutting a shorter text saves nothing.
const MIN_LENGTH: usize = 4096;
const KEY: &str = "openAPIV3Schema";
const STUB: &str = " {type: object}\n";

static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("\nkind: CustomResourceDefinition"));
static SCHEMA: LazyLock<Finder> = LazyLock::new(|| Finder::new("openAPIV3Schema:"));

/// A definition with a stub for each schema in block style. `None` for any other document.
pub fn without_schemas(document: &str) -> Option<String> {
    if document.len() < MIN_LENGTH {
        return None;
    }
    KIND.find(document.as_bytes())?;
    let mut outline = String::new();
    let mut kept = 0;
    let mut searched = 0;
    while let Some(found) = SCHEMA.find(&document.as_bytes()[searched..]) {
        let line = Line::at(document, text::line_start(document, searched + found));
        searched = text::next_line(document, searched + found);
        if line.value_of(KEY) == Some("") {
            outline.push_str(&document[kept..text::line_end(document, line.start)]);
            outline.push_str(STUB);
            let mut outer = outer_lines_below(document, line.start, line.column);
            let next = outer.find(|next| !next.content.is_empty() && !next.is_comment());
            kept = next.map_or(document.len(), |next| next.start);
            searched = kept;
        }
    }
    outline.push_str(&document[kept..]);
    // An alias can bring part of a schema to where it counts.
    (kept > 0 && !outline.contains('*')).then_some(outline)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn definition(rest: &str) -> String {
        let fields = "          glusterfs: {type: object}\n\n# a remark\n".repeat(200);
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      \
             openAPIV3Schema:\n        properties:\n{fields}{rest}"
        )
    }

    #[test]
    fn what_follows_a_schema_is_kept() {
        let outline = without_schemas(&definition("    name: v1\n  version: v1\n")).unwrap();
        assert!(outline.ends_with("      openAPIV3Schema: {type: object}\n    name: v1\n  version: v1\n"));
    }

    #[test]
    fn an_alias_or_another_kind_keeps_the_whole_text() {
        assert_eq!(without_schemas(&definition("metadata: *a\n")), None);
        assert_eq!(
            without_schemas(&definition("").replace("\nkind:", "\nkind: List\n kind:")),
            None
        );
    }
}
