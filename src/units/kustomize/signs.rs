//! Tells, without parsing it, whether a text may hold patches or pointers for the objects of other files.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::rules::may_stand_beside;

/// An API's description has these too, but never beside a `target`.
const PATCH_KEYS: [&str; 2] = ["patch:", "patch\":"];

/// The key of an operation of a JSON patch, in YAML, JSON, a quoted string or HCL.
const OPERATION_KEYS: [&str; 7] = ["op: ", "op=", "\"op\"", "'op'", "\"op\\", "op =", "op  "];

const PASSAGES: [&str; 7] = [
    "replacements {",
    "edit add",
    "edit set",
    "kustomize create",
    "--local",
    "kind: Patch",
    "overlay/match",
];

static SIGNS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let signs = [
        PATCH_KEYS[0],
        PATCH_KEYS[1],
        "patches",
        "ignoreDiff",
        "jsonPointers",
        "resource.customizations",
        "ResourceWhitelist",
        "ResourceBlacklist",
        "spec/path",
        "spec.path",
        "spec/source",
        "spec.source",
        "spec/ref",
        "spec/components",
        "/namePrefix",
        "/nameSuffix",
        ".namePrefix",
        ".nameSuffix",
        "/targetNamespace",
        ".targetNamespace",
        "kustomize:",
        "toolkit.fluxcd.io/",
        "argoproj.io/v1",
    ];
    // Only with this kind of match does it search with vector instructions.
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
        .build([&signs[..], &OPERATION_KEYS, &PASSAGES].concat())
        .ok()
});

/// Whether a text is worth parsing.
pub fn may_have_sightings(text: &str) -> bool {
    has_sign(text, |_| false)
}

/// Whether a text is worth parsing, or searching for passages and operations.
pub fn may_hold_readers(text: &str) -> bool {
    has_sign(text, |before| !before.ends_with(char::is_alphanumeric))
}

/// `counts` judges the sign of a passage or an operation by the text before it.
fn has_sign(text: &str, counts: impl Fn(&str) -> bool) -> bool {
    let Some(signs) = SIGNS.as_ref() else { return true };
    let mut has_patch_key = false;
    for sign in signs.find_iter(text) {
        let found = &text[sign.range()];
        let is_of_text = OPERATION_KEYS.contains(&found) || PASSAGES.contains(&found);
        if PATCH_KEYS.contains(&found) {
            has_patch_key = true;
        } else if !is_of_text || counts(&text[..sign.start()]) {
            return true;
        }
    }
    has_patch_key && may_stand_beside(text, "patch", "target")
}
