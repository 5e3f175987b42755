//! An `apiVersion` that a variable or a template gives.

use crate::catalog::versions_in;
use crate::diagnostic::{Diagnostic, Severity};
use crate::settings::Target;
use crate::syntax::{action, stand_in, text};
use crate::units::reviewer::Reviewer;

const KEY: &str = "apiVersion";
const COMPUTED: &str = "its version is only known once a variable is filled in";
/// How far from its version an object's kind is looked for, in bytes.
const REACH: usize = 400;

/// An old version, followed by those of its kinds that `text` names. `None` if it names none.
pub(super) fn with_kinds(target: Target, api: &str, text: &str) -> Option<String> {
    let kinds = target.catalog.old_version(api).flat_map(|old| &old.entry.kinds);
    let named: Vec<&str> = kinds.map(String::as_str).filter(|kind| text.contains(kind)).collect();
    (!named.is_empty()).then(|| format!("{api} {}", named.join(" ")))
}

/// One for each such version that the text may set to a removed one.
pub(super) fn computed(reviewer: &Reviewer, source: &str) -> Vec<Diagnostic> {
    let keys = memchr::memmem::find_iter(source.as_bytes(), KEY);
    let mut computed = keys.filter(|at| is_computed(&source[at + KEY.len()..])).peekable();
    if computed.peek().is_none() {
        return Vec::new();
    }
    let candidates = candidates(reviewer.target(), source);
    let told = computed.filter(|_| !candidates.is_empty()).filter_map(|at| {
        let kind = kind_near(source, at)?;
        let named = candidates
            .iter()
            .filter_map(|api| with_kinds(reviewer.target(), api, kind));
        let mut told = named.filter_map(|named| reviewer.not_analysed(&named, at, COMPUTED));
        told.find(|diagnostic| diagnostic.finding.severity == Severity::Error)
    });
    told.collect()
}

fn is_computed(after_key: &str) -> bool {
    let Some(value) = after_key.trim_start_matches(['"', '\\']).strip_prefix(':') else {
        return false;
    };
    let value = value.trim_start_matches([' ', '"', '\'', '\\']);
    let value = &value[..value.floor_char_boundary(REACH)];
    let first_word = value.split([' ', ',', '\r', '\n']).next().unwrap_or_default();
    let is_chosen = action::at(value, 0).is_some_and(|action| !action.is_value);
    !is_chosen && stand_in::is_dynamic(first_word) || first_word.starts_with('`') || first_word.starts_with("%s")
}

/// The old versions that the text names anywhere but in a comment or as an object's own.
fn candidates<'s>(target: Target, source: &'s str) -> Vec<&'s str> {
    let mut candidates = Vec::new();
    for (_, line) in text::lines(source).filter(|(_, line)| !line.trim_start().starts_with('#')) {
        for mention in versions_in(line) {
            let api = mention.api;
            let before = line[..mention.offset].trim_end_matches([' ', '"', '\'', '\\']);
            let is_own = before
                .strip_suffix(':')
                .is_some_and(|key| key.trim_end_matches(['"', '\\']).ends_with(KEY));
            if !is_own && !candidates.contains(&api) && target.catalog.old_version(api).next().is_some() {
                candidates.push(api);
            }
        }
    }
    candidates
}

/// The rest of the line of the nearest `kind`.
fn kind_near(source: &str, at: usize) -> Option<&str> {
    let start = source.floor_char_boundary(at.saturating_sub(REACH));
    let near = &source[start..source.floor_char_boundary(at + REACH)];
    let keys = near.match_indices("kind").map(|(offset, _)| offset);
    let keys = keys.filter(|offset| near[offset + "kind".len()..].starts_with([':', '"', '\\']));
    let lines_away = |offset: &usize| {
        let between = &near[(at - start).min(*offset)..(at - start).max(*offset)];
        between.matches('\n').count() + if between.contains("---") { REACH } else { 0 }
    };
    near[keys.min_by_key(lines_away)?..].lines().next()
}
