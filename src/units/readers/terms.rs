//! The words by which one text can refer to part of another.

use hashbrown::HashMap;

use crate::syntax::text::Span;

/// A shorter flag, such as `--port`, is an everyday word without its dashes.
const DISTINCTIVE_LENGTH: usize = 9;

fn is_in_term(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '-'
}

/// The runs of letters and digits, any of which a pattern may match by itself.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    names.filter(|name| name.len() > 1 && !["true", "false"].contains(name))
}

/// Widens a span so that it cuts no term, and holds the sign after the last.
pub fn whole_terms(text: &str, span: &Span) -> Span {
    let start = text[..span.start].trim_end_matches(is_in_term).len();
    let rest = text[span.end..].trim_start_matches(is_in_term);
    start..text.len() - rest.strip_prefix('=').unwrap_or(rest).len()
}

/// The flags, gates, keys and API versions that stand less often in the new text, in their order in the old.
pub fn lost(old: &str, new: &str) -> Vec<String> {
    let mut kept: HashMap<String, usize> = HashMap::new();
    for term in defined(new) {
        *kept.entry(term).or_default() += 1;
    }
    let is_lost = |term: &String| {
        let count = kept.entry_ref(term).or_default();
        count.checked_sub(1).map(|fewer| *count = fewer).is_none()
    };
    defined(old).filter(is_lost).collect()
}

fn defined(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split_inclusive(|c: char| !is_in_term(c));
    let mut end = 0;
    let terms = pieces.filter_map(move |piece| {
        let word = piece.trim_end_matches(|c: char| !is_in_term(c));
        let after = &text[end + word.len()..];
        end += piece.len();
        let bare = word.trim_start_matches('-');
        let is_distinctive = bare.len() >= DISTINCTIVE_LENGTH;
        let is_key = after.trim_start_matches('"').starts_with(':');
        let is_setting = is_distinctive && after.starts_with('=') && bare.contains(char::is_lowercase);
        let is_flag = word.starts_with("--");
        (bare.len() > 1 && (is_flag || is_key || is_setting)).then_some(if is_distinctive { bare } else { word })
    });
    terms.map(str::to_owned).chain(versions(text))
}

/// The terms that a pattern, a test or a patch may mean.
pub fn mentioned(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_in_term(c));
    let spellings = words.flat_map(|word| [word, word.trim_start_matches('-')]);
    spellings.filter(|word| word.len() > 1)
}

/// Each `group/version` in a manifest or a URL, or in kubectl's `resource.version.group`. The group `extensions` is
/// gone as a whole, so `resource.extensions` counts too.
pub fn versions(text: &str) -> Vec<String> {
    let is_version = |part: &str| part.starts_with('v') && (part.contains("beta") || part.contains("alpha"));
    let mut found = Vec::new();
    for path in text.split(|c: char| !is_in_term(c) && c != '.' && c != '/') {
        let mut before = "";
        for part in path.split('/') {
            let mut labels = part.splitn(3, '.').skip(1);
            match (labels.next(), labels.next()) {
                (None, _) if is_version(part) && !before.is_empty() => found.push(format!("{before}/{part}")),
                (Some(version), Some(group)) if is_version(version) => found.push(format!("{group}/{version}")),
                (Some("extensions"), None) => found.push("extensions/v1beta1".to_owned()),
                _ => {}
            }
            before = part;
        }
    }
    found
}

/// The lines of the old text that the new one does not have, or has less often.
pub fn changed_lines<'t>(old: &'t str, new: &str) -> Vec<&'t str> {
    let mut kept: HashMap<&str, usize> = HashMap::new();
    for line in new.lines() {
        *kept.entry(line).or_default() += 1;
    }
    let is_changed = |line: &&str| match kept.get_mut(*line) {
        Some(count) if *count > 0 => {
            *count -= 1;
            false
        }
        _ => true,
    };
    old.lines().filter(is_changed).collect()
}

/// The files that a list of checksums names.
pub fn checksummed(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let is_sum = |sum: &str| sum.len() >= 32 && sum.bytes().all(|byte| byte.is_ascii_hexdigit());
        let (first, rest) = line.trim().split_once(' ')?;
        if is_sum(first) {
            return Some(rest.trim_start_matches([' ', '*']));
        }
        // BSD writes `SHA256 (a.yaml) = ...`.
        let (file, sum) = line.split_once('(')?.1.rsplit_once(')')?;
        is_sum(sum.trim_matches([' ', '='])).then_some(file)
    })
}

/// Whether YAML that follows another document goes on with that one.
pub fn continues_document(text: &str) -> bool {
    let mut lines = text.lines().flat_map(|line| line.split("\\n"));
    let first = lines.find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    first.is_some_and(|line| !line.trim_start().starts_with("---") && !line.starts_with("apiVersion:"))
}

/// Whether a text is an entry or an item of YAML, and not a message or a whole object.
pub fn is_fragment(text: &str) -> bool {
    let mut lines = text.lines().flat_map(|line| line.split("\\n"));
    let first = lines.find(|line| line.contains([':', '-'])).unwrap_or_default();
    let entry = first.trim_start().trim_start_matches("- ");
    let key = entry.split_once(':').map(|(key, _)| key);
    let is_entry = key.is_some_and(|key| !key.is_empty() && !key.contains(' '));
    let is_message = ["error", "warning", "usage", "note", "http", "https"].contains(&key.unwrap_or_default());
    let is_nested = entry.len() < first.len();
    let is_top_key = is_entry && entry.starts_with(char::is_lowercase);
    let is_item = first.starts_with(' ') && first.trim_start().starts_with("- ");
    (is_nested && is_entry || is_top_key || is_item) && !is_message && !text.contains("apiVersion")
}
