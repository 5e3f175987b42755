//! Values that are lists of entries with commas between them.

use crate::syntax::action;
use crate::syntax::text::{self, Edit, Span};

const QUOTES: [char; 2] = ['"', '\''];

/// One entry of a comma-separated value.
pub struct ValueEntry<'a> {
    /// As it is written, with the blanks around it.
    pub text: &'a str,
    pub span: Span,
}

impl ValueEntry<'_> {
    /// What the program is given: a shell's quotes may begin and end anywhere in a word.
    pub fn unquoted(&self) -> String {
        if has_foreign_quotes(self.text) {
            return self.text.trim().to_owned();
        }
        self.text.trim().replace(QUOTES, "")
    }
}

/// Whether the quotes in a text may be escaped, or belong to a template or a substitution.
fn has_foreign_quotes(text: &str) -> bool {
    ["\\", "{{", "{%", "<%", "$(", "`"]
        .iter()
        .any(|mark| text.contains(mark))
}

/// The text of each entry. A comma inside a template's action is the template's own.
pub fn split(value: &str) -> Vec<&str> {
    let mut actions = action::all(value).peekable();
    let mut entries = Vec::new();
    let mut start = 0;
    for (comma, _) in value.match_indices(',') {
        while actions.next_if(|action| action.span.end <= comma).is_some() {}
        if actions.peek().is_none_or(|action| comma < action.span.start) {
            entries.push(&value[start..comma]);
            start = comma + 1;
        }
    }
    entries.push(&value[start..]);
    entries
}

/// Writes a value anew. `new` has the text of each of its entries, or `None` for one that goes.
pub fn rewritten(old: &str, new: &[Option<String>]) -> String {
    let mut value = String::new();
    let mut is_first = true;
    // The quotes that an entry leaves open or closes stay, for the entries that share them.
    let mut open = String::new();
    for (old, new) in split(old).into_iter().zip(new) {
        if let Some(new) = new {
            value.push_str(if is_first { "" } else { "," });
            value.push_str(&std::mem::take(&mut open));
            value.push_str(if is_first { new.trim_start() } else { new });
            is_first = false;
        } else if !has_foreign_quotes(old) {
            for quote in old.chars().filter(|letter| QUOTES.contains(letter)) {
                if open.ends_with(quote) {
                    open.pop();
                } else {
                    open.push(quote);
                }
            }
            if old.ends_with(QUOTES) {
                value.push_str(&std::mem::take(&mut open));
            }
        }
    }
    value + &open
}

/// The edits of a value that has no quotes, in order. An entry goes with the comma before it, or else the one after.
pub fn edits(old: &str, new: &[Option<String>]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let mut start = 0;
    let mut has_kept_one = false;
    for (old, new) in split(old).into_iter().zip(new) {
        let end = start + old.len();
        match new {
            Some(new) if new != old => {
                let (prefix, suffix) = text::common_ends(old, new);
                edits.push(Edit::new(
                    start + prefix..end - suffix,
                    &new[prefix..new.len() - suffix],
                ));
            }
            Some(_) => {}
            None => {
                let span = if has_kept_one { start - 1..end } else { start..end + 1 };
                match edits.last_mut() {
                    Some(last) if last.text.is_empty() && last.span.end == span.start => last.span.end = span.end,
                    _ => edits.push(Edit::new(span, "")),
                }
            }
        }
        has_kept_one |= new.is_some();
        start = end + 1;
    }
    edits
}

/// Joins two parts of a word, without the pair of quotes that would hold nothing between them.
pub fn joined(before: &str, after: &str) -> String {
    for quote in QUOTES {
        if let (Some(before), Some(after)) = (before.strip_suffix(quote), after.strip_prefix(quote))
            && !before.ends_with('\\')
        {
            return format!("{before}{after}");
        }
    }
    format!("{before}{after}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_is_never_split() {
        assert_eq!(
            split("a,b={{ f(1,2) }},${c:-d,e},"),
            ["a", "b={{ f(1,2) }}", "${c:-d,e}", ""]
        );
    }

    #[test]
    fn quotes_stay_around_the_entries_that_stay() {
        for (old, expected) in [
            ("a,x,b", "a,b"),
            ("x, a", "a"),
            ("a,'x',b", "a,b"),
            ("a,'x,b',c", "a,'b',c"),
            ("a,'b,x',c", "a,'b',c"),
            ("a,'x,x',b", "a,b"),
            ("a,x='1',b", "a,b"),
        ] {
            let kept = |entry: &str| (!entry.contains('x')).then(|| entry.to_owned());
            let new: Vec<_> = old.split(',').map(kept).collect();
            assert_eq!(rewritten(old, &new), expected, "{old}");
        }
    }
}
