//! The actions of any template language, as far as an edit must respect them: Go, Jinja, ERB and Terraform.

use crate::syntax::text::Span;

/// How the actions of one sort are written.
struct Marks {
    open: &'static str,
    close: &'static str,
    prints: bool,
}

impl Marks {
    const fn expression(open: &'static str, close: &'static str) -> Self {
        Self {
            open,
            close,
            prints: true,
        }
    }

    const fn statement(open: &'static str, close: &'static str) -> Self {
        Self {
            open,
            close,
            prints: false,
        }
    }
}

/// The first that matches counts, so `<%=` comes before `<%`.
const MARKS: [Marks; 7] = [
    Marks::expression("{{", "}}"),
    Marks::statement("{%", "%}"),
    Marks::statement("{#", "#}"),
    Marks::expression("<%=", "%>"),
    Marks::statement("<%", "%>"),
    Marks::statement("%{", "}"),
    Marks::expression("${", "}"),
];
const GO_STATEMENTS: [&str; 9] = [
    "if", "else", "end", "range", "with", "define", "block", "break", "continue",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub span: Span,
    pub prints: bool,
    /// It only prints a value. Any other action steers, declares or trims the text around it.
    pub only_prints: bool,
}

fn marks_at(text: &str) -> Option<&'static Marks> {
    MARKS.iter().find(|marks| text.starts_with(marks.open))
}

/// Whether an action opens anywhere in the text, closed or not.
pub fn has_mark(text: &str) -> bool {
    let opens_at = |start: usize| text.get(start..).and_then(marks_at).is_some();
    // Every mark has one of these as its first or second character.
    memchr::memchr2_iter(b'{', b'%', text.as_bytes()).any(|at| opens_at(at.saturating_sub(1)) || opens_at(at))
}

/// Whether the text starts with a mark that is not the shell's own `${`.
pub fn opens_in_script(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'{' | b'<' | b'%'))
        && MARKS.iter().any(|marks| text.starts_with(marks.open.as_bytes()))
}

/// The action that starts at `start`, if one does and is closed.
pub fn at(text: &str, start: usize) -> Option<Action> {
    let marks = marks_at(text.get(start..)?)?;
    let inside_start = start + marks.open.len();
    let (inside, _) = text[inside_start..].split_once(marks.close)?;
    let first_word = inside.split_whitespace().next().unwrap_or_default();
    let is_statement = GO_STATEMENTS.contains(&first_word);
    let is_declaration = marks.open == "{{" && inside.trim_start().starts_with('$') && inside.contains("= ");
    let trims = inside.starts_with(['-', '~']) || inside.ends_with(['-', '~']);
    Some(Action {
        span: start..inside_start + inside.len() + marks.close.len(),
        prints: marks.prints,
        only_prints: marks.prints && !is_statement && !is_declaration && !trims,
    })
}

/// Every action of a text, up to the first that is never closed.
pub fn all(text: &str) -> impl Iterator<Item = Action> {
    let next_from = |offset: usize| {
        let mut starts = text[offset..]
            .match_indices(['{', '<', '%', '$'])
            .map(|(start, _)| offset + start);
        at(text, starts.find(|start| marks_at(&text[*start..]).is_some())?)
    };
    std::iter::successors(next_from(0), move |action| next_from(action.span.end))
}

/// Whether `text` can be deleted from a template and leave the rest as it rendered: it holds no part of an
/// action, and no whole one that does more than print.
pub fn is_self_contained(text: &str) -> bool {
    let mut offset = 0;
    while let Some(character) = text[offset..].chars().next() {
        let rest = &text[offset..];
        if marks_at(rest).is_some() {
            match at(text, offset) {
                Some(action) if action.only_prints => offset = action.span.end,
                _ => return false,
            }
        } else if ["}}", "%}", "%>"].iter().any(|close| rest.starts_with(close)) {
            return false;
        } else {
            offset += character.len_utf8();
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mark_is_found() {
        for marks in &MARKS {
            assert!(
                has_mark(marks.open) && has_mark(&format!("é{} a", marks.open)),
                "{}",
                marks.open
            );
        }
        assert!(!has_mark("é{a: 50%} <b>"));
    }

    #[test]
    fn only_whole_actions_that_print_can_go() {
        for text in [
            "--a=1",
            "--a={{ ip }}",
            "--a=${ip}:<%= port %>",
            "--a={{ .Values.ending }}",
        ] {
            assert!(is_self_contained(text), "{text}");
        }
        for text in [
            "--a={{",
            "ip }}",
            "${ip}%{ endif }",
            "{% if a %}1",
            "1{{ end }}",
            "{{- .a }}",
            "{{ $a := 1 }}",
        ] {
            assert!(!is_self_contained(text), "{text}");
        }
    }
}
