//! Whether a text of any language seems to set a chart's value in its old shape.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::syntax::{text, yaml};

/// What stands before a chart's values in the path of a HelmRelease's or an Application's field.
const HOLDERS: [&str; 3] = ["values", "valuesObject", "valuesInline"];
/// What shows that a value is taken from elsewhere: by a shell, a template, Terraform or an alias.
const REFERENCES: [&str; 6] = ["$", "{{", "(", "var.", "local.", "*"];

pub struct OldValue<'o> {
    /// Its path, without the steps into lists.
    pub keys: Vec<&'o str>,
    /// The keys that only its old shape has. Empty if they are not known.
    pub lost_keys: &'o [&'o str],
    /// That of the object which it goes into.
    pub kind: &'o str,
}

impl OldValue<'_> {
    pub fn is_set_in(&self, text: &str) -> bool {
        let mut documents = yaml::documents(text).map(|span| &text[span]);
        documents.any(|document| !self.is_about_objects(document) && self.is_set_in_document(document))
    }

    /// Whether Helm is given a block around it as JSON that the text does not spell out.
    pub fn may_be_in_json_of(&self, text: &str) -> bool {
        let path = self.keys.join(".") + ".";
        let settings = text.split("--set-json").skip(1);
        settings
            .filter_map(|rest| rest.trim_start_matches([' ', '=', '"', '\'']).split_once('='))
            .any(|(name, json)| {
                path.starts_with(&format!("{name}.")) && json.trim_start_matches(['"', '\'']).starts_with(['$', '`'])
            })
    }

    /// An object or a patch has the same keys as the values that go into one.
    fn is_about_objects(&self, document: &str) -> bool {
        let speaks_of_helm = || {
            ["values", "Values", "helm", "Helm"]
                .iter()
                .any(|word| document.contains(word))
        };
        let has_spec = || keys_in(document, "spec").next().is_some() || document.contains("patches");
        match yaml::plain_value(document, "kind") {
            Some(kind) if kind == self.kind => true,
            Some("ConfigMap" | "Secret") => false,
            Some(_) => !speaks_of_helm(),
            None => has_spec() && !speaks_of_helm(),
        }
    }

    fn is_set_in_document(&self, document: &str) -> bool {
        let Some((last, outer)) = self.keys.split_last() else {
            return false;
        };
        let after_key = |from: usize, key: &&str| keys_in(document, key).find(|start| *start >= from);
        let Some(from) = outer.iter().try_fold(0, after_key) else {
            return false;
        };
        let is_old = self.lost_keys.is_empty() || self.lost_keys.iter().any(|key| has_word(document, key));
        keys_in(document, last).filter(|start| *start >= from).any(|start| {
            let rest = &document[start + last.len()..text::line_end(document, start)];
            // A key by itself could be anything's.
            let is_in_values = !outer.is_empty()
                || HOLDERS
                    .iter()
                    .any(|holder| keys_in(&document[..start], holder).next().is_some());
            let is_computed = is_in_values && REFERENCES.iter().any(|sign| rest.contains(sign));
            is_old || is_computed || ends_path(&document[..start], outer)
        })
    }
}

/// Whether a key that follows this text ends a path such as `a.b` or `/a/b`, whose value may then stand anywhere.
fn ends_path(before: &str, outer: &[&str]) -> bool {
    let Some(before) = before.strip_suffix(['.', '/']) else {
        return false;
    };
    match outer.last() {
        Some(key) => before.ends_with(key),
        None => HOLDERS.iter().any(|holder| before.ends_with(holder)),
    }
}

fn words_in<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let starts = memchr::memmem::find_iter(text.as_bytes(), word);
    starts.filter(move |start| !text[..*start].ends_with(is_part) && !text[start + word.len()..].starts_with(is_part))
}

fn has_word(text: &str, word: &str) -> bool {
    words_in(text, word).next().is_some()
}

/// Where a word stands as a key or as a step of a path, rather than in a sentence or in another name.
fn keys_in<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = usize> {
    words_in(text, key).filter(move |start| {
        let after = text[start + key.len()..].trim_start_matches(['"', '\'', '\\', ' ']);
        after.starts_with([':', '=', '.', '[', ']', '/', '{']) || text[..*start].ends_with(['.', '/'])
    })
}

/// What of a file can set a value: its lines without the comments, and what its Secrets encode.
pub fn effective(text: &str) -> String {
    let mut effective = String::with_capacity(text.len());
    for document in yaml::documents(text).map(|span| &text[span]) {
        let is_secret = yaml::plain_value(document, "kind") == Some("Secret");
        for line in document.lines().filter(|line| !line.trim_start().starts_with('#')) {
            let line = if is_secret { decoded(line) } else { line.into() };
            effective.extend([&line, "\n"]);
        }
        effective.push_str("---\n");
    }
    effective
}

fn decoded(line: &str) -> Cow<'_, str> {
    let word = line.split_whitespace().last().unwrap_or_default();
    let bytes = STANDARD.decode(word.trim_matches(['"', '\''])).ok();
    let plain = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    plain.map_or(line.into(), |plain| format!("{line}\n{plain}").into())
}
