//! One view of a file in a template language that kubelift does not evaluate: Jinja, ERB, Terraform, envsubst.

use super::actions::{Actions, Column, Content, hole_label};
use super::rendered::{Origin, Rendered, Segment};
use super::views::View;
use crate::diagnostic::FileId;
use crate::syntax::action::{self, Action};
use crate::syntax::text::{self, Span};

/// Every arm is kept, so keys may come twice.
pub fn view(source: &str, file: FileId, actions: &Actions) -> View {
    let mut rendered = Rendered::default();
    let mut start = 0;
    for action in action::all(source) {
        let before = start..action.span.start;
        actions.push_text(
            &mut rendered,
            &source[before.clone()],
            Segment::new(Origin::Text, file, before),
        );
        start = action.span.end;
        rendered.push_segment(
            &stand_in(source, &action, actions),
            Segment::new(Origin::Action, file, action.span),
        );
    }
    actions.push_text(
        &mut rendered,
        &source[start..],
        Segment::new(Origin::Text, file, start..source.len()),
    );
    View {
        rendered,
        ..View::default()
    }
}

fn stand_in(source: &str, action: &Action, actions: &Actions) -> String {
    if !action.prints {
        return String::new();
    }
    let Span { start, end } = action.span;
    let starts_line = source[..start].trim_end_matches(' ').ends_with('\n');
    if starts_line && source[end..text::line_end(source, end)].trim().is_empty() {
        hole_label(actions.hole(&source[start..end], Content::Unknown), Column::Guessed)
    } else {
        actions.placeholder(&source[start..end]).to_string()
    }
}

/// The words of an action, which is all that is known of its syntax.
pub fn words(action: &str) -> impl Iterator<Item = &str> {
    action.split(|character: char| !character.is_alphanumeric())
}

fn names_a_version(word: &str) -> bool {
    const NAMES: [&str; 6] = [
        "version",
        "versions",
        "kubeversion",
        "k8sversion",
        "kubernetesversion",
        "apiversion",
    ];
    word.contains("Version") || NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// The Jinja conditionals that test a version. What they hold may not be meant for the target.
pub fn version_tests(source: &str) -> Vec<Span> {
    // The start of each conditional that is open, if it tests a version.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut tests = Vec::new();
    for action in action::all(source) {
        let Some(statement) = source[action.span.clone()].strip_prefix("{%") else {
            continue;
        };
        let statement = statement.trim_start_matches(['-', '+', ' ']);
        if statement.starts_with("if ") {
            open.push(words(statement).any(names_a_version).then_some(action.span.start));
        } else if statement.starts_with("endif")
            && let Some(Some(start)) = open.pop()
        {
            tests.push(start..action.span.start);
        }
    }
    tests
}
