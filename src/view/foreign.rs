//! One view of a file in a template language that kubelift does not evaluate: Jinja, ERB, Terraform, envsubst.

use super::{Actions, Origin, Rendered, View};
use crate::syntax::stand_in::HOLE;
use crate::syntax::text;

/// Opening and closing marks, and whether what they enclose prints anything.
const MARKS: [(&str, &str, bool); 7] = [
    ("{{", "}}", true),
    ("{%", "%}", false),
    ("{#", "#}", false),
    ("<%=", "%>", true),
    ("<%", "%>", false),
    ("%{", "}", false),
    ("${", "}", true),
];

/// Whether `{{` in this text opens something other than a Go action: `{{ name }}`, `{{ a.b | c("d") }}`.
pub fn is_other_language(source: &str) -> bool {
    const GO_WORDS: [&str; 11] = [
        "end", "else", "now", "true", "false", "nil", "break", "continue", "uuidv4", "list", "dict",
    ];
    let is_bare_name = |action: &str| {
        let action = action.trim_start_matches(['-', ' ']);
        let (name, rest) = action.split_at(
            action
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(action.len()),
        );
        name.starts_with(char::is_alphabetic)
            && !GO_WORDS.contains(&name)
            && (rest.starts_with(['.', '[']) || rest.trim_start().starts_with(['|', '}']))
    };
    let has_statements = ["{%", "<%", "%{ ", "%{~"].iter().any(|mark| source.contains(mark));
    has_statements || source.split("{{").skip(1).any(is_bare_name)
}

/// The Jinja conditionals that test a version. What they hold may not be meant for the target.
pub fn version_guarded(source: &str) -> Vec<text::Span> {
    let (mut open, mut guarded) = (Vec::new(), Vec::new());
    for (at, _) in source.match_indices("{%") {
        let statement = source[at + 2..]
            .split("%}")
            .next()
            .unwrap_or_default()
            .trim_start_matches(['-', '+', ' ']);
        if statement.starts_with("if ") {
            open.push((at, statement.to_lowercase().contains("version")));
        } else if let Some((start, true)) = statement.starts_with("endif").then(|| open.pop()).flatten() {
            guarded.push(start..at);
        }
    }
    guarded
}

/// Every arm is kept, so keys may come twice.
pub fn view(source: &str, file: usize, actions: &Actions) -> View {
    let (mut rendered, mut at, mut scanned) = (Rendered::default(), 0, 0);
    while let Some(start) = source[scanned..]
        .find(['{', '<', '%', '$'])
        .map(|start| scanned + start)
    {
        scanned = start + 1;
        let Some((open, close, prints)) = MARKS.into_iter().find(|(open, ..)| source[start..].starts_with(open)) else {
            continue;
        };
        let Some(end) = source[start + open.len()..]
            .find(close)
            .map(|length| start + open.len() + length + close.len())
        else {
            break;
        };
        rendered.push(&Rendered::of(&source[at..start], Origin::Text, file, at..start));
        let is_alone = source[..start].trim_end_matches(' ').ends_with('\n')
            && source[end..text::line_end(source, end)].trim().is_empty();
        let stand_in = match (prints, is_alone) {
            (false, _) => String::new(),
            (true, true) => format!(
                "#{HOLE}{}?",
                actions.hole(&source[start..end], super::Hole { values: None })
            ),
            (true, false) => actions.placeholder(&source[start..end]).to_string(),
        };
        rendered.push(&Rendered::of(&stand_in, Origin::Action, file, start..end));
        (at, scanned) = (end, end);
    }
    rendered.push(&Rendered::of(&source[at..], Origin::Text, file, at..source.len()));
    View {
        rendered,
        ..View::default()
    }
}
