//! Decides from a document's text alone whether any rule could match it, so that most are never parsed.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::syntax::yaml;

/// Keys are short and come from kubelift itself, so a hash that reads only their ends will do.
#[derive(Default)]
struct EndsHasher(u64);

impl Hasher for EndsHasher {
    fn write(&mut self, bytes: &[u8]) {
        let sample = bytes
            .iter()
            .take(2)
            .chain(bytes.iter().rev().take(5))
            .fold(bytes.len() as u64, |hash, byte| hash << 7 ^ u64::from(*byte));
        self.0 = (self.0 ^ sample).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Table = HashMap<Box<[u8]>, usize, BuildHasherDefault<EndsHasher>>;

/// How often each term occurs in a text.
#[derive(Clone, Debug, Default)]
pub struct Counts(Vec<(usize, u32)>);

impl Counts {
    fn get(&self, term: usize) -> u32 {
        self.0
            .iter()
            .find(|(own, _)| *own == term)
            .map_or(0, |(_, count)| *count)
    }

    fn add(&mut self, term: usize) {
        match self.0.iter_mut().find(|(own, _)| *own == term) {
            Some((_, count)) => *count += 1,
            None => self.0.push((term, 1)),
        }
    }
}

/// Holds if the first term occurs more often than the second; `None` occurs once as the first, never as the second.
type Test = (Option<usize>, Option<usize>);

#[derive(Debug, Default)]
pub struct Prefilter {
    keys: Table,
    /// By the term of a key: the term of that key with a value that is not simple.
    unusual: HashMap<usize, usize>,
    kinds: Table,
    versions: Table,
    words: Vec<(String, usize)>,
    /// For each hash of four bytes, one more than the index of the first word that starts with it; the words are
    /// in order of that hash. A multi-pattern automaton does the same job, but building one takes longer than
    /// checking a small file, and it scans more slowly.
    word_starts: Vec<u16>,
    /// For each term, the triggers that start with it.
    triggers: Vec<Vec<Vec<Test>>>,
}

const STARTS: usize = 1 << 14;

fn hash(start: &[u8; 4]) -> usize {
    (u32::from_le_bytes(*start).wrapping_mul(0x9E37_79B1) >> (32 - STARTS.ilog2())) as usize
}

fn start_of(word: &str) -> usize {
    word.as_bytes().first_chunk().map_or(0, hash)
}

/// Whether a value is `None` or could be a DNS label.
fn is_simple(value: &[u8]) -> bool {
    let word = &value[..value
        .iter()
        .position(|byte| byte.is_ascii_whitespace() || b"\"',".contains(byte))
        .unwrap_or(value.len())];
    let is_label = word.len() < 64 && word.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    word == b"None" || is_label && word.first().is_some_and(|first| *first != b'-') && !word.ends_with(b"-")
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_')
}

/// The name that ends at `end`. In an escaped string, the `n` of a `\n` before it is no part of it.
fn name_before(bytes: &[u8], end: usize) -> usize {
    let start = bytes[..end]
        .iter()
        .rposition(|byte| !is_name(*byte))
        .map_or(0, |before| before + 1);
    if start > 0 && bytes[start - 1] == b'\\' {
        (start + 1).min(end)
    } else {
        start
    }
}

/// Each API version that a text mentions, such as `apps/v1`, with its offset.
pub fn versions_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'/', bytes)
        .filter(move |slash| matches!(bytes[slash + 1..], [b'v', b'0'..=b'9', ..]))
        .filter_map(move |slash| {
            let start = name_before(bytes, slash);
            let end = bytes[slash + 1..]
                .iter()
                .position(|byte| !byte.is_ascii_alphanumeric())
                .map_or(bytes.len(), |length| slash + 1 + length);
            Some((start, text.get(start..end)?))
        })
}

impl Prefilter {
    /// `triggers` are written as [`crate::rules::Trigger`] describes.
    pub fn new(triggers: &[String]) -> Self {
        let mut filter = Self::default();
        for trigger in triggers {
            let tests: Vec<Test> = trigger.split_whitespace().map(|term| filter.test(term)).collect();
            if let Some(first) = tests
                .iter()
                .find_map(|(more, _)| *more)
                .filter(|first| !filter.triggers[*first].contains(&tests))
            {
                filter.triggers[first].push(tests);
            }
        }
        filter.word_starts = vec![0; STARTS];
        filter.words.sort_by_key(|(word, _)| start_of(word));
        for (index, (word, _)) in filter.words.iter().enumerate().rev() {
            filter.word_starts[start_of(word)] = index as u16 + 1;
        }
        filter
    }

    fn test(&mut self, term: &str) -> Test {
        match (term.strip_prefix('!'), term.split_once('>')) {
            (Some(absent), _) => (None, Some(self.term(absent))),
            (None, Some((more, fewer))) => (Some(self.term(more)), Some(self.term(fewer))),
            (None, None) => (Some(self.term(term)), None),
        }
    }

    fn term(&mut self, term: &str) -> usize {
        if let Some(key) = term.strip_suffix('~').map(|key| self.term(key)) {
            self.triggers.push(Vec::new());
            return *self.unusual.entry(key).or_insert(self.triggers.len() - 1);
        }
        let next = self.triggers.len();
        let numbered = |table: &mut Table, name: &str| *table.entry(name.as_bytes().into()).or_insert(next);
        let number = match (
            term.strip_suffix(':').filter(|key| key.bytes().all(is_name)),
            term.strip_prefix("kind="),
        ) {
            (Some(key), _) => numbered(&mut self.keys, key),
            (_, Some(kind)) => numbered(&mut self.kinds, kind),
            _ if versions_in(term).next() == Some((0, term)) => numbered(&mut self.versions, term),
            _ => {
                let start = term.trim_end_matches(':').replace('+', " ");
                self.words
                    .iter()
                    .find(|(word, _)| *word == start)
                    .map(|(_, number)| *number)
                    .unwrap_or_else(|| {
                        self.words.push((start, next));
                        next
                    })
            }
        };
        self.triggers.resize(next.max(number + 1), Vec::new());
        number
    }

    /// Counts only keys and kinds.
    pub fn count_keys(&self, text: &str) -> Counts {
        let (bytes, mut counts) = (text.as_bytes(), Counts::default());
        let is_padding = |byte: &u8| matches!(byte, b'"' | b'\'' | b'\\' | b' ' | b'\t');
        for colon in memchr::memchr_iter(b':', bytes) {
            let end = bytes[..colon]
                .iter()
                .rposition(|byte| !is_padding(byte))
                .map_or(0, |last| last + 1);
            let key = &bytes[name_before(bytes, end)..end];
            let value = || {
                &bytes[bytes[colon + 1..]
                    .iter()
                    .position(|byte| !is_padding(byte))
                    .map_or(bytes.len(), |start| colon + 1 + start)..]
            };
            if key == b"kind" {
                let value = value().trim_ascii_start();
                let kind = &value[..value.iter().position(|byte| !is_name(*byte)).unwrap_or(value.len())];
                self.kinds.get(kind).into_iter().for_each(|term| counts.add(*term));
            } else if let Some(term) = self.keys.get(key) {
                counts.add(*term);
                self.unusual
                    .get(term)
                    .filter(|_| !is_simple(value()))
                    .into_iter()
                    .for_each(|term| counts.add(*term));
            }
        }
        counts
    }

    pub fn count(&self, text: &str) -> Counts {
        let (bytes, mut counts) = (text.as_bytes(), self.count_keys(text));
        versions_in(text)
            .filter_map(|(_, version)| self.versions.get(version.as_bytes()))
            .for_each(|term| counts.add(*term));
        let Some(starts) = self.word_starts.first_chunk::<STARTS>() else {
            return counts;
        };
        let mut at = 0;
        while let Some(skipped) = bytes[at..].array_windows().position(|start| starts[hash(start)] != 0) {
            let rest = &bytes[at + skipped..];
            at += skipped + 1;
            let start = rest.first_chunk().map_or(0, hash);
            let candidates = self.words[usize::from(starts[start]) - 1..]
                .iter()
                .take_while(|(word, _)| start_of(word) == start);
            // `apiextensions` does not hold the word `extensions`.
            let is_inside = |word: &str| word == "extensions" && bytes[..at - 1].ends_with(b"api");
            let found = candidates.filter(|(word, _)| {
                rest.get(word.len() - 1) == word.as_bytes().last()
                    && rest.starts_with(word.as_bytes())
                    && !is_inside(word)
            });
            found.for_each(|(_, term)| counts.add(*term));
        }
        counts
    }

    /// Whether a trigger fires on `counts`. Terms after its first may also occur in `beside`.
    pub fn fires(&self, counts: &Counts, beside: &Counts) -> bool {
        let count = |term: usize| counts.get(term) + beside.get(term);
        let holds = |(more, fewer): &Test| more.map_or(1, count) > fewer.map_or(0, count);
        counts
            .0
            .iter()
            .any(|(term, _)| self.triggers[*term].iter().any(|tests| tests.iter().all(holds)))
    }

    pub fn matches_document(&self, text: &str) -> bool {
        // An old version at the top settles it without reading the rest of a long document.
        let is_enough = |term: &usize| {
            self.triggers[*term]
                .iter()
                .any(|tests| tests[..] == [(Some(*term), None)])
        };
        let head = &text[..crate::syntax::text::line_start(text, text.floor_char_boundary(512))];
        versions_in(head)
            .filter_map(|(_, version)| self.versions.get(version.as_bytes()))
            .any(is_enough)
            || self.fires(&self.count(text), &Counts::default())
    }

    pub fn matches(&self, text: &str) -> bool {
        yaml::documents(text).any(|span| self.matches_document(&text[span]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_found_however_they_are_quoted() {
        let filter = Prefilter::new(&[
            "apps/v1 kind=Deployment !selector:".into(),
            "backend:>pathType:".into(),
            "k8s.gcr.io".into(),
            "serviceName:~".into(),
        ]);
        for (text, expected) in [
            ("apiVersion: apps/v1\nkind: Deployment\n", true),
            (r#"x: "{\"apiVersion\":\"apps/v1\",\"kind\" : \"Deployment\"}""#, true),
            (r#"x: "apiVersion: apps/v1\nkind: Deployment\n""#, true),
            ("apiVersion: apps/v1\nkind: Deployment\nselector: {}\n", false),
            ("apiVersion: apps/v1\nkind: Deployment\n---\nselector: {}\n", true),
            ("apiVersion: apps/v1beta1\nkind: Deployment\n", false),
            ("backend: a\npathType: b\n", false),
            ("backend: a\npathType: b\n'backend': c\n", true),
            ("serviceName: db-1\n", false),
            ("serviceName: db.internal\n", true),
            ("image: k8s.gcr.io/pause", true),
        ] {
            assert_eq!(filter.matches(text), expected, "{text}");
        }
    }
}
