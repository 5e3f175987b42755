//! The options of a kustomization that a command, a here-document, code or Terraform makes or edits.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::content::BuildOption;
use super::passages::command_at;
use super::vicinity::{clipped, is_in_comment};
use crate::syntax::text::line_start;

static MAKER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let makers = [
        r#"(?<command>kustomize["', ]+create|argocd app (?:create|set))"#,
        r#""kustomization_overlay""#,
        r"(?:>|tee )[^\n>]{0,200}kustomization\.ya?ml",
    ];
    Regex::new(&makers.join("|")).ok()
});

/// The option that a key or a flag sets, however it is spelled.
pub fn option_called(word: &str) -> Option<BuildOption> {
    let word = word.to_lowercase().replace(['-', '_'], "");
    match word.trim_start_matches("kustomize") {
        "commonlabel" | "commonlabels" | "includeselectors" => Some(BuildOption::Labels),
        "includetemplates" | "labelincludetemplates" => Some(BuildOption::PodLabels),
        "namespace" => Some(BuildOption::Namespace),
        "nameprefix" | "namesuffix" => Some(BuildOption::Names),
        _ => None,
    }
}

/// The lines up to the end of a here-document or of a block.
fn body_at(text: &str) -> &str {
    let is_end = |line: &str| {
        let word = line.trim();
        line.starts_with('}') || !word.is_empty() && word.chars().all(|next| next.is_ascii_uppercase() || next == '_')
    };
    let lines = text.split_inclusive('\n').take_while(|line| !is_end(line));
    &text[..lines.map(str::len).sum()]
}

pub fn options_made_in(text: &str) -> Vec<BuildOption> {
    let mut options = Vec::new();
    let mut done = 0;
    for found in MAKER.iter().flat_map(|regex| regex.captures_iter(text)) {
        let offset = found.get_match().start();
        if offset < done || is_in_comment(text, offset) {
            continue;
        }
        let rest = clipped(&text[offset..]);
        let start = done + line_start(&text[done..], offset - done);
        let is_command = found.name("command").is_some();
        let has_body = rest.starts_with('"') || text[start..offset + command_at(rest).len()].contains("<<");
        done = offset + if has_body { body_at(rest) } else { command_at(rest) }.len();
        let passage = &text[if is_command { offset } else { start }..done];
        for word in passage.split(|next: char| !next.is_alphanumeric() && !"-_".contains(next)) {
            let sets_labels = word == "--labels" && passage.starts_with("kustomize");
            options.extend(option_called(word).or(sets_labels.then_some(BuildOption::Labels)));
        }
    }
    options
}

/// Those that a script or a program names beside a kustomization's file, which it may edit in any way.
pub fn options_edited_in(text: &str) -> Vec<BuildOption> {
    const KEYS: [&str; 6] = [
        "ommonLabels",
        "ncludeSelectors",
        "ncludeTemplates",
        "amePrefix",
        "ameSuffix",
        ".namespace",
    ];
    if !text.contains("ustomization.y") {
        return Vec::new();
    }
    let places = KEYS.into_iter().flat_map(|key| text.match_indices(key));
    let words = places
        .filter(|(at, _)| !is_in_comment(text, *at))
        .filter_map(|(at, key)| match key.strip_prefix('.') {
            // Only at the top of a query is it no object's.
            Some(word) => text[..at].ends_with(['\'', '"', ' ']).then_some(word),
            None => text.get(at.checked_sub(1)?..at + key.len()),
        });
    BTreeSet::from_iter(words)
        .into_iter()
        .filter_map(option_called)
        .collect()
}
