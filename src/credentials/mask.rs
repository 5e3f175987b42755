//! Puts stars in place of credentials, one for each character, so that columns stay as they are.

use super::names::is_secret;
use super::shapes;
use super::values::{self, Joint};
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::indented::has_content;

/// A credential's name is looked for this many bytes around a part, on its own lines and those next to them.
const REACH: usize = 1024;
/// The key of a scalar is looked for this far above a part.
const LONGEST_SCALAR: usize = 8192;

/// Part of a text, with what the text around it shows to be a credential masked.
pub fn masked(text: &str, part: Span) -> String {
    let mut result = String::with_capacity(part.len());
    let mut cursor = part.start;
    for span in credentials_in(text, &part) {
        let start = span.start.max(cursor);
        let end = span.end.min(part.end);
        if start < end {
            result.push_str(&text[cursor..start]);
            result.extend(text[start..end].chars().map(|c| if c == '\n' { c } else { '*' }));
            cursor = end;
        }
    }
    result + &text[cursor..part.end]
}

pub fn holds_credential(text: &str, part: Span) -> bool {
    !credentials_in(text, &part).is_empty()
}

/// Masks what a sentence quotes in backticks. In its own words, a colon is only punctuation.
pub fn mask_sentence(sentence: &mut String) {
    if memchr::memchr2(b'=', b'@', sentence.as_bytes()).is_none() {
        return;
    }
    let mask = |word: &str| {
        if word.contains(['=', '@']) {
            masked(word, 0..word.len())
        } else {
            word.to_owned()
        }
    };
    let mut parts = Vec::new();
    for (index, part) in sentence.split('`').enumerate() {
        if index % 2 == 1 {
            parts.push(mask(part));
        } else {
            parts.push(part.split(' ').map(mask).collect::<Vec<_>>().join(" "));
        }
    }
    *sentence = parts.join("`");
}

/// Those that reach into `part`, in order of their starts.
fn credentials_in(text: &str, part: &Span) -> Vec<Span> {
    let offset = start_of_line_above(text, start_of_long_secret(text, part.start).unwrap_or(part.start));
    let near = &text[offset..text.floor_char_boundary(part.end + REACH)];
    let end = text::next_line(near, text::next_line(near, part.end - offset));
    let window = &near[..end];

    let mut spans = named_values(window);
    spans.extend(shapes::random_runs(window));
    spans.extend(shapes::in_urls(window));
    let mut spans: Vec<Span> = spans.iter().map(|span| text::shift(span, offset)).collect();
    spans.retain(|span| span.start < part.end && part.start < span.end);
    spans.sort_by_key(|span| span.start);
    spans
}

/// Within reach of `offset`.
fn start_of_line_above(text: &str, offset: usize) -> usize {
    let limit = text.floor_char_boundary(offset.saturating_sub(REACH));
    let near = &text[limit..offset];
    limit + text::line_start(near, text::line_start(near, near.len()).saturating_sub(1))
}

/// The line with the key of a scalar that goes on down to `offset`, if that key may name a credential.
fn start_of_long_secret(text: &str, offset: usize) -> Option<usize> {
    let limit = text.floor_char_boundary(offset.saturating_sub(LONGEST_SCALAR));
    let near = &text[limit..offset];
    let mut start = text::line_start(near, near.len());
    let own = &text[limit + start..];
    let mut depth = text::indentation(own).len();
    // With no block scalar around, only the key just above can have this line as its value.
    let may_be_in_block = memchr::memchr2(b'|', b'>', near.as_bytes()).is_some();
    let mut found = None;
    while depth > 0 && start > 0 {
        let end = start - 1;
        start = text::line_start(near, end);
        let line = &near[start..end];
        let indentation = text::indentation(line).len();
        if indentation >= depth || !has_content(line) {
            continue;
        }
        let key = line
            .split_once(':')
            .map_or("", |(key, _)| key.trim_matches([' ', '-', '"', '\'']));
        if key == "value" || is_secret(key) {
            found = Some(limit + start);
        }
        depth = if may_be_in_block { indentation } else { 0 };
    }
    found
}

/// In an escaped string, the `n` of a `\n` is no part of the word after it.
fn without_escape(text: &str, mut word: Span) -> Option<Span> {
    if text[..word.start].ends_with('\\') && text[word.clone()].starts_with(['n', 'r', 't']) {
        word.start += 1;
    }
    (!word.is_empty()).then_some(word)
}

fn named_values(text: &str) -> Vec<Span> {
    let runs = shapes::runs(text, |byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let words: Vec<Span> = runs.filter_map(|run| without_escape(text, run)).collect();
    let word = |index: usize| words.get(index).map_or("", |span| &text[span.clone()]);
    // On a long line, an object's kind may be out of reach.
    let may_have_secret_object = text.contains("Secret") || text.len() >= REACH;
    // Short options mean a credential only to some programs.
    let joins_cluster = text.contains("k3s") || text.contains("rke2");
    let logs_in = text.contains("login");

    let mut found: Vec<Span> = Vec::new();
    for (index, span) in words.iter().enumerate() {
        if found.last().is_some_and(|last| span.start < last.end) {
            continue;
        }
        let name = word(index);
        if shapes::is_token(name) {
            found.push(span.clone());
            continue;
        }
        let (joint, start) = values::joint_after(text, span.end);
        // An environment variable has its name beside its value.
        let is_named_nearby = || {
            let mut around = index.saturating_sub(2)..index + 8;
            around.any(|other| word(other) == "name" && is_secret(word(other + 1)))
        };
        let names_credential = match (name, joint) {
            ("stringData", Joint::Colon) => true,
            ("data", Joint::Colon) => may_have_secret_object,
            ("value", Joint::Colon) => is_named_nearby(),
            ("Bearer" | "Basic", Joint::Blank) | ("-u" | "--user", _) => true,
            ("-t", _) => joins_cluster,
            ("-p", _) => logs_in,
            (_, Joint::Blank) => name.starts_with('-') && is_secret(name),
            (_, Joint::Equals | Joint::Colon) => is_secret(name),
        };
        if names_credential {
            found.extend(values::value(text, joint, start));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_masked(text: &str) -> String {
        masked(text, 0..text.len())
    }

    #[test]
    fn a_credential_is_masked_and_what_follows_it_is_not() {
        for text in [
            "k3s agent --token=sesame --kept",
            "k3s agent -t sesame --kept",
            "kept: \"env:\\n- name: DB_PASSWORD\\n  value: sesame\"",
            "run --api-key 'open sesame' --kept",
            "run --password=a'b sesame'é --kept",
            "run --token \\\n  sesame --kept",
            "DB_PASS=\"a \\\" sesame\" kept",
            "X=\"--token=sesame\" kept",
            "run --token=${TOKEN:-sesame} kept",
            "curl -H 'Authorization: Bearer sesame'\nkept",
            "curl -u admin:sesame kept",
            "--datastore-endpoint=mysql://root:se/sesame@tcp(db)/k3s kept",
            "[\"--token\", \"sesame\", \"kept\"]",
            "- --client-secret\n- sesame\n- kept",
            "adminPassword: open sesame\nkept: 1",
            "password: 'it''s sesame', kept",
            "password: |\n  sesame\nkept: 1",
            "- name: DB_PASSWORD\n  value: sesame\n- name: kept",
            r#"{"value": "sesame", "name": "API_TOKEN", "kept": 1}"#,
            r#"{"kind":"Secret","data":{"a":"}","b":"sesame"},"kept":1}"#,
            r#""{\"token\":\"a sesame\",\"kept\":1}""#,
            "join sesame.0123456789abcdef kept",
            "x ghp_0123456789sesame kept",
            "x QUJD0123456789QUJD0123456789sesame== kept",
        ] {
            let masked = all_masked(text);
            assert!(!masked.contains("sesame") && masked.contains("kept"), "{masked}");
            assert_eq!(masked.chars().count(), text.chars().count());
        }
    }

    #[test]
    fn each_line_of_a_long_credential_is_masked() {
        for text in [
            "a:\n  private-key: |2 # why\n    one\n\n    two\n    sesame\n  kept: 1",
            "a:\n  password:\n    # rotated\n    sesame\n  kept: 1",
            "- password: one\n    two\n    sesame\n  kept: 1",
            "- name: TOKEN\n  value: >-\n    {\n      a: {\n        b: sesame}}\n- kept",
        ] {
            let shown: String = text::lines(text)
                .map(|(start, line)| masked(text, start..start + line.len()))
                .collect();
            assert!(!shown.contains("sesame") && shown.contains("kept"), "{shown}");
        }
    }

    #[test]
    fn what_only_leads_to_a_credential_is_shown() {
        for text in [
            "--token-auth-file=/etc/tokens.csv --token \"$TOKEN\" --token={{ token }}",
            "--feature-gates=BoundServiceAccountTokenVolume=true,CSIMigration=false",
            "secretName: tls\nsecret:\n  optional: yes",
            "key: node-role.kubernetes.io/master\ntopologyKey: zone",
            "image: oci://k8s.gcr.io:443/pause@sha256:0123456789abcdef0123456789abcdef0123456789abcdef",
        ] {
            assert_eq!(all_masked(text), text);
        }
    }

    #[test]
    fn a_sentence_keeps_its_own_words() {
        let mut sentence = "The token: `--token=sesame` is set to https://a:sesame@host too.".to_owned();
        mask_sentence(&mut sentence);
        assert_eq!(
            sentence,
            "The token: `--token=******` is set to https://a:******@host too."
        );
    }
}
