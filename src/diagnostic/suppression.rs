//! `kubelift: ignore[RULE]` and `kubelift: ignore-file` comments.

use crate::settings::covers;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml;

const MARK: &str = "kubelift:";

/// The parts of a file in which rules are silenced.
#[derive(Clone, Debug, Default)]
pub struct Suppressions {
    /// Each list is in order, and its spans are equal or apart.
    lines: Vec<Suppression>,
    documents: Vec<Suppression>,
    file: Vec<Rules>,
    /// What was silenced before the text was edited.
    earlier: Option<Box<Self>>,
}

#[derive(Clone, Debug)]
struct Suppression {
    span: Span,
    rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Rules {
    All,
    /// Rule ids or groups.
    Named(Vec<String>),
}

impl Rules {
    fn cover(&self, rule: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(selectors) => selectors.iter().any(|selector| covers(selector, rule)),
        }
    }
}

/// What follows `kubelift:` in a comment.
struct Directive {
    is_for_file: bool,
    rules: Rules,
}

impl Directive {
    /// Only a bare `ignore` silences every rule, so that a slip never hides more than was meant.
    fn parse(text: &str) -> Option<Self> {
        let rest = text.trim_start().strip_prefix("ignore")?;
        let is_for_file = rest.starts_with("-file");
        let rest = rest.strip_prefix("-file").unwrap_or(rest);
        let words = rest.trim_start();
        if let Some(list) = words.strip_prefix('[') {
            let (list, _) = list.split_once(']')?;
            let rules = Rules::Named(list.split(',').map(|rule| rule.trim().to_owned()).collect());
            return Some(Self { is_for_file, rules });
        }
        let ends_comment = words.is_empty() || words.starts_with("*/");
        let gives_reason = words.len() < rest.len() && ["#", "-- "].iter().any(|mark| words.starts_with(mark));
        if !ends_comment && !gives_reason {
            return None;
        }
        Some(Self {
            is_for_file,
            rules: Rules::All,
        })
    }
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty()
        || line.starts_with('#')
        || line.starts_with("---")
        || line.trim_start_matches(['{', '-', ' ']).starts_with("/*")
}

/// A document, and where its first key stands.
struct Document {
    span: Span,
    first_key: usize,
}

fn documents(source: &str) -> Vec<Document> {
    let document = |span: Span| {
        let mut lines = text::lines(&source[span.clone()]);
        let first = lines.find(|(_, line)| !is_comment(line) && !line.trim_start().starts_with("{{"));
        let first_key = first.map_or(span.end, |(offset, _)| span.start + offset);
        Document { span, first_key }
    };
    yaml::documents(source).map(document).collect()
}

/// The first line from `start` that is no comment, with its line end.
fn line_with_content(source: &str, start: usize) -> Span {
    match text::lines(&source[start..]).find(|(_, line)| !is_comment(line)) {
        Some((offset, line)) => start + offset..start + offset + line.len() + 1,
        None => source.len()..source.len(),
    }
}

impl Suppressions {
    pub fn read(source: &str) -> Self {
        let mut found = Self::default();
        let mut all_documents = None;
        let mut line = 0..0;
        for at in memchr::memmem::find_iter(source.as_bytes(), MARK) {
            let start = text::line_start(source, at);
            if !source[start..at].trim_end().ends_with(['#', '*']) {
                continue;
            }
            let Some(Directive { is_for_file, rules }) =
                Directive::parse(&source[at + MARK.len()..text::line_end(source, at)])
            else {
                continue;
            };
            if is_for_file {
                if !found.file.contains(&rules) {
                    found.file.push(rules);
                }
                continue;
            }
            let all_documents: &Vec<Document> = all_documents.get_or_insert_with(|| documents(source));
            let document = &all_documents[all_documents.partition_point(|document| document.span.end <= at)];
            if start < document.first_key && is_comment(&source[start..text::line_end(source, at)]) {
                let span = document.span.clone();
                found.documents.push(Suppression { span, rules });
                continue;
            }
            // A run of comments speaks for one line, which is looked for once.
            if line.start < start || line.is_empty() && line.start < source.len() {
                line = line_with_content(source, start);
            }
            found.lines.push(Suppression {
                span: line.clone(),
                rules,
            });
        }
        found
    }

    /// These, and those that the text had before it was edited.
    pub fn with_earlier(mut self, earlier: Self) -> Self {
        self.earlier = Some(Box::new(earlier));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.documents.is_empty() && self.file.is_empty() && self.earlier.is_none()
    }

    /// The same in other offsets: those of the file around a text, or of the text once it is edited.
    pub fn placed(&self, place: impl Fn(&Span) -> Span) -> Self {
        let mut placed = self.clone();
        placed.place(&place);
        placed
    }

    fn place(&mut self, place: &dyn Fn(&Span) -> Span) {
        for suppression in self.lines.iter_mut().chain(&mut self.documents) {
            suppression.span = place(&suppression.span);
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.place(place);
        }
    }

    pub fn silences(&self, rule: &str, offset: usize) -> bool {
        let silence = |list: &[Suppression]| {
            let first = list.partition_point(|suppression| suppression.span.end <= offset);
            let mut around = list[first..]
                .iter()
                .take_while(|suppression| suppression.span.start <= offset);
            around.any(|suppression| suppression.rules.cover(rule))
        };
        self.file.iter().any(|rules| rules.cover(rule))
            || silence(&self.documents)
            || silence(&self.lines)
            || self
                .earlier
                .as_ref()
                .is_some_and(|earlier| earlier.silences(rule, offset))
    }
}
