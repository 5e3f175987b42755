//! Tells, without parsing it, whether a text may hold patches or pointers for the objects of other files.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::selections::selecting_documents;
use crate::catalog::Catalog;
use crate::rules::may_stand_beside;

/// An API's description has these too, but never beside a `target`.
const PATCH_KEYS: [&str; 2] = ["patch:", "patch\":"];

/// The key of an operation of a JSON patch, in YAML, JSON, a quoted string, HCL or Python.
const OPERATION_KEYS: [&str; 8] = ["op: ", "op='", "op=\"", "\"op\"", "'op'", "\"op\\", "op =", "op  "];

const PASSAGES: [&str; 6] = [
    "replacements {",
    "edit ",
    "argocd app ",
    "--local",
    "kind: Patch",
    "overlay/match",
];

/// These count as steps of a path.
const OPTIONS: [&str; 3] = ["namePrefix", "nameSuffix", "targetNamespace"];

const OTHERS: [&str; 13] = [
    "atches",
    "gnoreDiff",
    "jsonPointers",
    "clusions",
    "fieldPaths",
    "Whitelist",
    "Blacklist",
    "spec/",
    "spec.",
    "kustomiz",
    "toolkit.fluxcd.io/",
    "argoproj.io/v1",
    "karmada.io/",
];

/// The search takes half as long with at most 32 signs, each of at least four bytes.
static SIGNS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    // Only with this kind of match does it search with vector instructions.
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
        .build([&PATCH_KEYS[..], &OPERATION_KEYS, &PASSAGES, &OPTIONS, &OTHERS].concat())
        .ok()
});

/// Whether a text is worth parsing.
pub fn may_have_sightings(text: &str) -> bool {
    has_sign(text, |_| false)
}

/// Whether a text is worth parsing, or searching for passages, operations and selections.
pub fn may_hold_readers(catalog: &Catalog, text: &str) -> bool {
    has_sign(text, |before| !before.ends_with(char::is_alphanumeric)) || !selecting_documents(catalog, text).is_empty()
}

/// `counts` judges the sign of a passage or an operation by the text before it.
fn has_sign(text: &str, counts: impl Fn(&str) -> bool) -> bool {
    let Some(signs) = SIGNS.as_ref() else { return true };
    let mut has_patch_key = false;
    for sign in signs.find_iter(text) {
        let (before, found, after) = (&text[..sign.start()], &text[sign.range()], &text[sign.end()..]);
        let is_before = |words: &[&str]| words.iter().any(|word| after.starts_with(word));
        let is_sign = match found {
            "atches" => before.ends_with('p') || before.ends_with("strategicMergeP"),
            "spec/" => is_before(&["path", "source", "ref", "components"]),
            "spec." => is_before(&["path", "source"]),
            "Whitelist" | "Blacklist" => before.ends_with("Resource"),
            "clusions" => ["resource.in", "resource.ex", "resourceIn", "resourceEx"]
                .iter()
                .any(|start| before.ends_with(start)),
            "kustomiz" if is_before(&["e create"]) => counts(before),
            "kustomiz" if is_before(&["e:"]) => true,
            "kustomiz" => is_before(&["ation_overlay", "ation.y"]) && counts(""),
            "edit " => is_before(&["add", "set", "remove patch"]) && counts(before),
            _ if OPTIONS.contains(&found) => before.ends_with(['/', '.']),
            _ if OPERATION_KEYS.contains(&found) || PASSAGES.contains(&found) => counts(before),
            _ => !PATCH_KEYS.contains(&found),
        };
        if is_sign {
            return true;
        }
        has_patch_key |= PATCH_KEYS.contains(&found);
    }
    has_patch_key && may_stand_beside(text, "patch", "target")
}
