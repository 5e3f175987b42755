//! Splits a shell script, a systemd unit or an environment file into commands and words.

use crate::syntax::action;
use crate::syntax::text::{self, Edit, Span};

#[derive(Debug, Default)]
pub struct Command {
    pub words: Vec<Span>,
}

#[derive(Debug)]
pub struct HereDocument {
    /// The line that opens it, which says where it is written to.
    pub opening: Span,
    pub body: Span,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub here_documents: Vec<HereDocument>,
    /// Each with its descriptor and its target, neither of which is a word of the command.
    pub redirections: Vec<Span>,
    /// A quote or a substitution is never closed.
    pub ends_open: bool,
}

struct WordEnd {
    offset: usize,
    is_open: bool,
}

/// Where the template action that starts at `at` ends. `${` is the shell's own.
fn template_action_end(source: &str, at: usize) -> Option<usize> {
    if !action::opens_in_script(source.as_bytes().get(at..)?) {
        return None;
    }
    // Looking no further than the line keeps a stray mark from swallowing the script.
    let action = action::at(&source[..text::line_end(source, at)], at)?;
    Some(action.span.end)
}

/// The end of the word that starts at `at`.
fn word_end(source: &str, mut at: usize) -> WordEnd {
    let bytes = source.as_bytes();
    // Quotes and substitutions that are open, by the byte that closes each.
    let mut open: Vec<u8> = Vec::new();
    while let Some(&byte) = bytes.get(at) {
        // A template is rendered before the shell reads it, so its blanks and quotes are not the shell's.
        if let Some(end) = template_action_end(source, at) {
            at = end;
            continue;
        }
        let inside = open.last().copied();
        let next = bytes.get(at + 1).copied();
        match (inside, byte) {
            (Some(closer), _) if byte == closer => {
                open.pop();
            }
            (Some(b'\''), _) => {}
            (None, b'\\') if matches!(next, Some(b'\n' | b'\r')) => break,
            (_, b'\\') => at += 1,
            (_, b'$') if matches!(next, Some(b'(' | b'{')) => {
                open.push(if next == Some(b'(') { b')' } else { b'}' });
                at += 1;
            }
            (Some(b'"'), _) => {}
            (_, b'"' | b'\'' | b'`') => open.push(byte),
            (Some(b')'), b'(') => open.push(b')'),
            (None, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')') => break,
            _ => {}
        }
        at += 1;
    }
    WordEnd {
        offset: source.ceil_char_boundary(at),
        is_open: !open.is_empty(),
    }
}

pub fn split(source: &str) -> Script {
    let mut splitter = Splitter {
        source,
        at: 0,
        script: Script::default(),
        words: Vec::new(),
        awaited: Vec::new(),
        in_array: false,
    };
    while let Some(&byte) = source.as_bytes().get(splitter.at) {
        splitter.read(byte);
    }
    splitter.end_command();
    splitter.script
}

/// A here-document whose body starts on the next line.
struct Awaited<'s> {
    delimiter: &'s str,
    opened_at: usize,
}

struct Splitter<'s> {
    source: &'s str,
    at: usize,
    script: Script,
    /// Those of the command being read.
    words: Vec<Span>,
    awaited: Vec<Awaited<'s>>,
    /// Inside `name=(...)`, a line end does not end the command.
    in_array: bool,
}

impl Splitter<'_> {
    /// Reads the token that starts with `byte`.
    fn read(&mut self, byte: u8) {
        let source = self.source;
        let rest = &source[self.at..];
        match byte {
            b'\\' if is_continuation(rest) => self.at = text::next_line(source, self.at),
            b' ' | b'\t' | b'\r' => self.at += 1,
            b'#' => self.at = text::line_end(source, self.at),
            b'<' if rest.starts_with("<<") && !rest.starts_with("<<<") => self.open_here_document(),
            _ if starts_redirection(source, self.at) => self.read_redirection(),
            b'(' if source[..self.at].ends_with('=') => {
                self.at += 1;
                self.in_array = true;
            }
            b'\n' if self.in_array => self.at += 1,
            b'\n' | b';' | b'&' | b'|' | b'(' | b')' => {
                self.at += 1;
                self.end_command();
                if byte == b'\n' {
                    self.read_here_documents();
                }
            }
            _ => {
                let word_end = word_end(source, self.at);
                self.script.ends_open = word_end.is_open;
                let end = word_end.offset.max(source.ceil_char_boundary(self.at + 1));
                self.words.push(self.at..end);
                self.at = end;
            }
        }
    }

    fn read_redirection(&mut self) {
        let source = self.source;
        let start = self.at;
        let operator = source[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let after_operator = operator.trim_start_matches(['<', '>', '&']);
        let after_operator = after_operator.strip_prefix('|').unwrap_or(after_operator);
        let mut target = after_operator.trim_start_matches([' ', '\t']);
        while is_continuation(target) {
            target = target[text::next_line(target, 0)..].trim_start_matches([' ', '\t']);
        }
        self.at = source.len() - after_operator.len();
        // No file is named like a flag, so that `>` only closes a `<placeholder>`.
        if !target.starts_with("--") && !target.starts_with('#') {
            let target_end = word_end(source, source.len() - target.len());
            self.script.ends_open = target_end.is_open;
            self.at = target_end.offset;
        }
        self.script.redirections.push(start..self.at);
    }

    fn end_command(&mut self) {
        self.in_array = false;
        if !self.words.is_empty() {
            let words = std::mem::take(&mut self.words);
            self.script.commands.push(Command { words });
        }
    }

    fn open_here_document(&mut self) {
        let source = self.source;
        let after_operator = source[self.at + 2..].trim_start_matches(['-', ' ', '\t']);
        let opened_at = source.len() - after_operator.len();
        self.at = word_end(source, opened_at).offset;
        let delimiter = source[opened_at..self.at].trim_matches(['"', '\'', '\\']);
        if !delimiter.is_empty() {
            self.awaited.push(Awaited { delimiter, opened_at });
        }
    }

    fn read_here_documents(&mut self) {
        let source = self.source;
        for Awaited { delimiter, opened_at } in self.awaited.drain(..) {
            let end = match text::lines(&source[self.at..]).find(|(_, line)| line.trim() == delimiter) {
                Some((offset, _)) => self.at + offset,
                None => source.len(),
            };
            self.script.here_documents.push(HereDocument {
                opening: text::line_start(source, opened_at)..text::line_end(source, opened_at),
                body: self.at..end,
            });
            self.at = text::next_line(source, end);
        }
    }
}

/// Whether `>`, `<`, `&>`, or a descriptor and one of the first two, stands at the start of a token.
fn starts_redirection(source: &str, at: usize) -> bool {
    let rest = &source[at..];
    let operator = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let opens_here_document = operator.starts_with("<<") && !operator.starts_with("<<<");
    if rest.starts_with("&>") {
        return true;
    }
    operator.starts_with(['<', '>'])
        && !opens_here_document
        && template_action_end(source, source.len() - operator.len()).is_none()
}

/// In a here-document that the shell expands, a continuation is written with two backslashes.
fn is_continuation(text: &str) -> bool {
    let rest = text.strip_prefix("\\\\").or(text.strip_prefix('\\'));
    rest.is_some_and(|rest| rest.starts_with(['\n', '\r']))
}

/// The edits that give words new text or delete them, with the blanks and line continuations that they needed.
///
/// Each change is the index of a word and its new text, or `None` to delete it.
pub fn edits(source: &str, words: &[Span], changes: Vec<(usize, Option<String>)>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut deleted = Vec::new();
    for (index, new_text) in changes {
        let Some(word) = words.get(index) else { continue };
        match new_text {
            Some(new_text) => edits.push(Edit::new(word.clone(), new_text)),
            None => deleted.push(index),
        }
    }
    deleted.sort_unstable();
    deleted.dedup();
    let are_neighbours = |index: &usize, next: &usize| {
        index + 1 == *next && !source[words[*index].end..words[*next].start].contains(['<', '>'])
    };
    for run in deleted.chunk_by(are_neighbours) {
        let span = deletion_span(source, words, run[0], run[run.len() - 1]);
        // Comments between the words of an array stay.
        if source[span.clone()].contains(" #") {
            edits.extend(run.iter().map(|index| Edit::new(words[*index].clone(), "")));
        } else {
            edits.push(Edit::new(span, ""));
        }
    }
    edits
}

/// The words from `first` to `last`, with the gap on one side of them.
fn deletion_span(source: &str, words: &[Span], first: usize, last: usize) -> Span {
    let span = words[first].start..words[last].end;
    let before = words[..first].last().map(|previous| previous.end..span.start);
    let after = words.get(last + 1).map(|next| span.end..next.start);
    let is_blank = |gap: &Span| source[gap.clone()].chars().all(|c| c.is_whitespace() || c == '\\');
    let breaks_line = |gap: &Span| source[gap.clone()].contains('\n');
    // Without its gap, the word before could become the descriptor of this redirection.
    if source[span.end..].starts_with(['<', '>']) {
        return span;
    }
    match (before.filter(is_blank), after.filter(is_blank)) {
        // The next word keeps its own line.
        (Some(before), Some(after)) if breaks_line(&after) && !breaks_line(&before) => before.start..span.end,
        (_, Some(after)) => span.start..after.end,
        (Some(before), None) => before.start..span.end,
        (None, None) if first > 0 => source[..span.start].trim_end_matches([' ', '\t']).len()..span.end,
        (None, None) => span,
    }
}

/// A text as one word of a command line.
pub fn quoted(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-,=:@".contains(c)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(source: &str) -> Vec<Vec<&str>> {
        split(source)
            .commands
            .iter()
            .map(|command| command.words.iter().map(|word| &source[word.clone()]).collect())
            .collect()
    }

    #[test]
    fn quotes_substitutions_and_continuations_keep_words_and_commands_whole() {
        let script = "a --x=\"1 $(b \"c d\")\" \\\n  --y # z\nd && e 'f; g'";
        assert_eq!(
            words(script),
            [
                vec!["a", "--x=\"1 $(b \"c d\")\"", "--y"],
                vec!["d"],
                vec!["e", "'f; g'"]
            ]
        );
    }

    #[test]
    fn a_redirection_is_no_word() {
        assert_eq!(
            words("a 2 2>&1 b>>'c d' &>e f <<<g >| h i"),
            [["a", "2", "b", "f", "i"]]
        );
        assert_eq!(words("a --b=<ip> --c <%= d %>"), [["a", "--b=", "--c", "<%= d %>"]]);
    }

    #[test]
    fn here_documents_are_not_commands() {
        let source = "cat <<-'EOF' | tee a\nkubelet --x\n\tEOF\nb\n";
        assert_eq!(words(source), [vec!["cat"], vec!["tee", "a"], vec!["b"]]);
        assert_eq!(&source[split(source).here_documents[0].body.clone()], "kubelet --x\n");
    }
}
