//! `kubelift: ignore[RULE]` and `kubelift: ignore-file` comments.

use crate::rules::Ruling;
use crate::settings::covers;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml;

const MARK: &str = "kubelift:";

/// The spans of a file in which rules are silenced; an empty list of rules means all.
#[derive(Debug, Default)]
pub struct Suppressions<'t> {
    lines: Vec<(Span, Vec<&'t str>)>,
    wider: Vec<(Span, Vec<&'t str>)>,
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty()
        || line.starts_with('#')
        || line.starts_with("---")
        || line.trim_start_matches(['{', '-', ' ']).starts_with("/*")
}

/// What follows `kubelift:` in a comment.
struct Directive<'t> {
    is_for_file: bool,
    /// Empty for all.
    rules: Vec<&'t str>,
}

impl<'t> Directive<'t> {
    /// Only a bare `ignore` silences every rule, so that a slip never hides more than was meant.
    fn parse(text: &'t str) -> Option<Self> {
        let rest = text.trim_start().strip_prefix("ignore")?;
        let is_for_file = rest.starts_with("-file");
        let rest = rest.strip_prefix("-file").unwrap_or(rest);
        let words = rest.trim_start();
        if let Some(list) = words.strip_prefix('[') {
            let (list, _) = list.split_once(']')?;
            return Some(Self {
                is_for_file,
                rules: list.split(',').map(str::trim).collect(),
            });
        }
        let ends_comment = words.is_empty() || words.starts_with("*/");
        let gives_reason = words.len() < rest.len() && ["#", "-- "].iter().any(|mark| words.starts_with(mark));
        (ends_comment || gives_reason).then_some(Self {
            is_for_file,
            rules: Vec::new(),
        })
    }
}

impl<'t> Suppressions<'t> {
    pub fn read(source: &'t str) -> Self {
        let (mut found, mut documents) = (Self::default(), None);
        for at in memchr::memmem::find_iter(source.as_bytes(), MARK) {
            let (start, end) = (text::line_start(source, at), text::line_end(source, at));
            let opens_comment = source[start..at].trim_end().ends_with(['#', '*']);
            if !opens_comment {
                continue;
            }
            let Some(Directive { is_for_file, rules }) = Directive::parse(&source[at + MARK.len()..end]) else {
                continue;
            };
            if is_for_file {
                found.wider.push((0..source.len() + 1, rules));
                continue;
            }
            if !is_comment(&source[start..end]) {
                found.lines.push((start..end + 1, rules));
                continue;
            }
            let documents: &Vec<Span> = documents.get_or_insert_with(|| yaml::documents(source).collect());
            let document = documents[documents.partition_point(|document| document.end <= at)].clone();
            // Above a document's first key it speaks for the document, elsewhere for the next line.
            if source[document.start..start]
                .lines()
                .all(|line| is_comment(line) || line.trim_start().starts_with("{{"))
            {
                found.wider.push((document, rules));
            } else if let Some((offset, line)) = text::lines(&source[start..]).find(|(_, line)| !is_comment(line)) {
                found
                    .lines
                    .push((start + offset..start + offset + line.len() + 1, rules));
            }
        }
        found.lines.sort_by_key(|(span, _)| span.start);
        found
    }

    pub fn ruling(&self, rule: &str, offset: usize) -> Ruling {
        let on_line = self.lines[self.lines.partition_point(|(span, _)| span.end <= offset)..]
            .iter()
            .take_while(|(span, _)| span.start <= offset);
        let silences = |(span, rules): &(Span, Vec<&str>)| {
            span.contains(&offset) && (rules.is_empty() || rules.iter().any(|own| covers(own, rule)))
        };
        if on_line.chain(&self.wider).any(silences) {
            Ruling::Silence
        } else {
            Ruling::Allow
        }
    }
}
