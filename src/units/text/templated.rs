//! What a fix may do in a template that kubelift does not evaluate as its tool would.

use hashbrown::HashMap;

use crate::diagnostic::{Applicability, FileId, Reason};
use crate::syntax::action::{self, Action};
use crate::syntax::text::{self, Span};
use crate::syntax::yaml;
use crate::units::draft::{Draft, Fault, OwnedEdit, all_owners};
use crate::units::template::version_tests;

const CUTS_OR_COPIES: Reason = Reason::fixed(
    Applicability::Manual,
    "The fix would cut or copy one of the template's actions, so it must be made by hand.",
);
const COPIES: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The fix copies a value that a template seems to fill in, and that may change from one release to the next.",
);
const AMONG_STATEMENTS: Reason = Reason::fixed(
    Applicability::Manual,
    "The template's own logic decides what this object holds, so it must be changed by hand.",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Templated {
    No,
    /// It is valid as it stands, and some of its strings look like Jinja.
    Perhaps,
    Yes,
}

impl Templated {
    /// No action may be copied or cut, and only one that prints may go.
    pub fn prove(self, file: FileId, before: &str, after: &str, draft: &Draft) -> Option<Fault> {
        let reason = match self {
            Self::No => return None,
            Self::Perhaps => COPIES,
            Self::Yes => CUTS_OR_COPIES,
        };
        let (old, new) = (self.actions(before), self.actions(after));
        let mut spare: HashMap<&str, usize> = HashMap::new();
        for action in &old {
            *spare.entry(&before[action.span.clone()]).or_default() += 1;
        }
        let is_old = |action: &Action| {
            let count = spare.entry(&after[action.span.clone()]).or_default();
            count.checked_sub(1).map(|fewer| *count = fewer).is_some()
        };
        if new.iter().all(is_old) && statements(before, &old).eq(statements(after, &new)) {
            return None;
        }
        let edits = draft.edits.iter().filter(|edit| edit.file == file);
        Some(Fault::of_one(&all_owners(edits.map(|edit| &edit.owners)), reason))
    }

    /// In a text that may be no template, whatever starts with `$` is a variable that holds one value throughout.
    fn actions(self, source: &str) -> Vec<Action> {
        let mut actions: Vec<Action> = action::in_script(source).collect();
        actions.retain(|action| !source[..action.span.start].ends_with('$'));
        for (start, _) in source.match_indices("${").filter(|_| self == Self::Yes) {
            actions.extend(action::at(
                &source[..source.floor_char_boundary(start + action::MAX_LENGTH)],
                start,
            ));
        }
        actions
    }
}

fn statements<'s>(source: &'s str, actions: &'s [Action]) -> impl Iterator<Item = &'s str> {
    let statements = actions.iter().filter(|action| !action.is_value);
    statements.map(|action| &source[action.span.clone()])
}

/// The rules see all arms of a foreign template as one document. Where statements stand between its lines, that only
/// vouches for an edit inside a line, and not even for that if one arm stands in for another.
pub(super) fn among_statements(source: &str, edits: &[OwnedEdit]) -> Vec<Fault> {
    if edits.is_empty() {
        return Vec::new();
    }
    let is_statement = |action: &Action| !action.is_value && !source[action.span.clone()].starts_with("{#");
    let statements: Vec<Span> = action::all(source)
        .filter(is_statement)
        .map(|action| action.span)
        .collect();
    let among = |span: &Span| {
        let first = statements.partition_point(|statement| statement.start < span.start);
        &statements[first
            ..statements
                .partition_point(|statement| statement.start < span.end)
                .max(first)]
    };
    let mut tested = version_tests(source);
    tested.sort_by_key(|test| test.start);
    let mut tested = tested.into_iter().peekable();
    let mut edits: Vec<&OwnedEdit> = edits.iter().collect();
    edits.sort_by_key(|owned| owned.edit.span.start);
    let mut edits = edits.into_iter().peekable();
    let mut faults = Vec::new();
    for document in yaml::documents(source) {
        let content = content(source, &document);
        let has_logic = !among(&content).is_empty();
        let has_choice = among(&content).iter().any(|span| is_alternative(&source[span.clone()]));
        while let Some(OwnedEdit { edit, owners, .. }) = edits.next_if(|owned| owned.edit.span.start <= document.end) {
            while tested.next_if(|test| test.end <= edit.span.start).is_some() {}
            let is_tested = tested.peek().is_some_and(|test| test.contains(&edit.span.start));
            let moves_lines = edit.text.contains('\n') || source[edit.span.clone()].contains('\n');
            let is_outside = edit.span.start < content.start || edit.span.end > text::next_line(source, content.end);
            if is_tested || has_choice || moves_lines && (has_logic || is_outside && !among(&document).is_empty()) {
                faults.push(Fault::of_all(owners, AMONG_STATEMENTS));
            }
        }
    }
    faults
}

fn is_alternative(statement: &str) -> bool {
    let keyword = statement.trim_start_matches(|c: char| !c.is_alphabetic());
    ["else", "elif", "elsif", "when"]
        .iter()
        .any(|word| keyword.starts_with(word))
}

/// From the first to the last line of a document that is neither a comment nor an action alone.
fn content(source: &str, document: &Span) -> Span {
    let is_content = |(_, line): &(usize, &str)| {
        let line = line.trim();
        let is_statement = action::at(line, 0).is_some_and(|action| !action.is_value && action.span.end == line.len());
        !line.is_empty() && !line.starts_with('#') && !line.starts_with("---") && !is_statement
    };
    let lines = text::lines(&source[document.clone()]).filter(is_content);
    let spans = lines.map(|(start, line)| start..start + line.len());
    let content = spans.reduce(|first, last| first.start..last.end);
    text::shift(&content.unwrap_or_default(), document.start)
}
