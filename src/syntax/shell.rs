//! Splits a shell script, a systemd unit or an environment file into commands and words.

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
}

/// Where the template action that starts at `at` ends. `${` is the shell's own.
fn template_action_end(source: &str, at: usize) -> Option<usize> {
    if !matches!(source.as_bytes().get(at..at + 2)?, b"{{" | b"{%" | b"<%" | b"%{") {
        return None;
    }
    // Looking no further than the line keeps a stray mark from swallowing the script.
    Some(
        crate::syntax::action::at(&source[..text::line_end(source, at)], at)?
            .span
            .end,
    )
}

/// The end of the word that starts at `at`.
fn word_end(source: &str, mut at: usize) -> usize {
    let bytes = source.as_bytes();
    // Quotes and substitutions that are open, by the byte that closes each.
    let mut open: Vec<u8> = Vec::new();
    while let Some(&byte) = bytes.get(at) {
        let (inside, next) = (open.last().copied(), bytes.get(at + 1).copied());
        // A template is rendered before the shell reads it, so its blanks and quotes are not the shell's.
        if let Some(end) = template_action_end(source, at) {
            at = end;
            continue;
        }
        match (inside, byte) {
            (Some(closer), _) if byte == closer => drop(open.pop()),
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
    source.ceil_char_boundary(at)
}

pub fn split(source: &str) -> Script {
    let (mut script, mut command) = (Script::default(), Command::default());
    // Here-documents opened on this line: their delimiters, and where each was opened.
    let mut pending: Vec<(&str, usize)> = Vec::new();
    let (mut at, mut in_array) = (0, false);
    while let Some(&byte) = source.as_bytes().get(at) {
        let rest = &source[at..];
        match byte {
            // In a here-document that the shell expands, a continuation is written with two backslashes.
            b'\\'
                if rest[1..]
                    .strip_prefix('\\')
                    .unwrap_or(&rest[1..])
                    .starts_with(['\n', '\r']) =>
            {
                at = text::next_line(source, at)
            }
            b' ' | b'\t' | b'\r' => at += 1,
            b'#' => at = text::line_end(source, at).max(at + 1),
            b'<' if rest.starts_with("<<") && !rest.starts_with("<<<") => {
                let start = source.len() - rest[2..].trim_start_matches(['-', ' ', '\t']).len();
                at = word_end(source, start);
                pending.push((source[start..at].trim_matches(['"', '\'', '\\']), start));
            }
            b'<' | b'>' if template_action_end(source, at).is_none() => {
                at += rest.len() - rest.trim_start_matches(['<', '>', '&']).len()
            }
            b'(' if source[..at].ends_with('=') => (at, in_array) = (at + 1, true),
            b'\n' if in_array => at += 1,
            b'\n' | b';' | b'&' | b'|' | b'(' | b')' => {
                (at, in_array) = (at + 1, false);
                script
                    .commands
                    .extend(Some(std::mem::take(&mut command)).filter(|command| !command.words.is_empty()));
                for (delimiter, opened) in std::mem::take(&mut pending)
                    .into_iter()
                    .filter(|(delimiter, _)| !delimiter.is_empty())
                {
                    if byte != b'\n' {
                        pending.push((delimiter, opened));
                        continue;
                    }
                    let end = text::lines(&source[at..])
                        .find(|(_, line)| line.trim() == delimiter)
                        .map_or(source.len(), |(end, _)| at + end);
                    let opening = text::line_start(source, opened)..text::line_end(source, opened);
                    script.here_documents.push(HereDocument { opening, body: at..end });
                    at = text::next_line(source, end);
                }
            }
            _ => {
                let end = word_end(source, at).max(source.ceil_char_boundary(at + 1));
                command.words.push(at..end);
                at = end;
            }
        }
    }
    script
        .commands
        .extend(Some(command).filter(|command| !command.words.is_empty()));
    script
}

/// The edits that give words new text or delete them, with the blanks and line continuations that they needed.
pub fn edits(source: &str, words: &[Span], changes: Vec<(usize, Option<String>)>) -> Vec<Edit> {
    let goes = |index: usize| changes.iter().any(|(changed, new)| *changed == index && new.is_none());
    let mut edits: Vec<Edit> = changes
        .iter()
        .filter_map(|(index, new)| Some(Edit::new(words[*index].clone(), new.clone()?)))
        .collect();
    let indices: Vec<usize> = (0..words.len()).collect();
    for run in indices.chunk_by(|a, b| goes(*a) == goes(*b)).filter(|run| goes(run[0])) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let before = first
            .checked_sub(1)
            .map(|previous| words[previous].end..words[first].start);
        let after = words.get(last + 1).map(|next| words[last].end..next.start);
        let is_plain = |gap: &Span| source[gap.clone()].chars().all(|c| c.is_whitespace() || c == '\\');
        let breaks_line = |gap: &Span| source[gap.clone()].contains('\n');
        let span = match (before.filter(is_plain), after.filter(is_plain)) {
            (Some(before), Some(after)) if breaks_line(&after) && !breaks_line(&before) => {
                before.start..words[last].end
            }
            (_, Some(after)) => words[first].start..after.end,
            (Some(before), None) => before.start..words[last].end,
            (None, None) => words[first].start..words[last].end,
        };
        // Comments between the words of an array stay.
        if source[span.clone()].contains(" #") {
            edits.extend(run.iter().map(|index| Edit::new(words[*index].clone(), "")));
        } else {
            edits.push(Edit::new(span, ""));
        }
    }
    edits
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
    fn here_documents_are_not_commands() {
        let source = "cat <<-'EOF' | tee a\nkubelet --x\n\tEOF\nb\n";
        assert_eq!(words(source), [vec!["cat"], vec!["tee", "a"], vec!["b"]]);
        assert_eq!(&source[split(source).here_documents[0].body.clone()], "kubelet --x\n");
    }
}
