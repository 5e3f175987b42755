//! The words by which one text can refer to part of another.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::difference;
use crate::syntax::text::{self, Span};

/// A shorter flag, such as `--port`, is an everyday word without its dashes.
const DISTINCTIVE_LENGTH: usize = 9;

/// What stands before the pattern of a replacement, in code or in a task of Ansible.
static REPLACERS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let signs = [
        "replace(",
        "Replace(",
        "replaceAll(",
        "ReplaceAll(",
        "replace_all(",
        "replaceFirst(",
        "sub(",
        "sub!(",
        "-replace ",
        "=~ s",
        "regexp:",
        "regexp=",
        "sed -",
        "sed '",
        "sed \"",
        "'sed'",
        "\"sed\"",
        "yq -",
        "yq '",
        "yq e",
        // The function `search-replace` of kpt and Skaffold.
        "by-path",
        "by-value",
    ];
    AhoCorasick::new(signs).ok()
});
/// A pattern is looked for this far after such a sign.
const MAX_PATTERN_LENGTH: usize = 200;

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
    /// No manifest has these, but `kubectl get -f` prints them.
    const STATUS_OF_V2BETA1: [&str; 3] = ["currentAverageUtilization", "currentAverageValue", "currentValue"];
    let mut lost = difference::surplus(defined(old), defined(new));
    if lost.iter().any(|term| term == "autoscaling/v2beta1") {
        lost.extend(STATUS_OF_V2BETA1.map(Cow::from));
    }
    lost.into_iter().map(Cow::into_owned).collect()
}

/// A key that a fix writes out, and the fields from which the old version derived it.
pub struct Derived {
    pub key: &'static str,
    pub from: &'static [&'static str],
}

/// What the new text spells out and the old left to the server, so that it no longer follows an edit of its sources.
pub fn pinned<'t>(old: &'t str, new: &'t str) -> impl Iterator<Item = &'static Derived> + 't {
    const ALL: &[Derived] = &[
        Derived {
            key: "matchLabels",
            from: &["template", "labels"],
        },
        Derived {
            key: "rollingUpdate",
            from: &["strategy"],
        },
        Derived {
            key: "updateStrategy",
            from: &["updateStrategy"],
        },
    ];
    ALL.iter()
        .filter(|derived| new.matches(derived.key).count() > old.matches(derived.key).count())
}

/// The flags, gates, keys and API versions of a text.
pub fn defined(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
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
    terms.map(Cow::from).chain(versions(text).into_iter().map(Cow::from))
}

/// The terms that a pattern, a test or a patch may mean.
pub fn mentioned(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_in_term(c));
    let spellings = words.flat_map(|word| [word, word.trim_start_matches('-')]);
    spellings.filter(|word| word.len() > 1)
}

/// Those of them that are no everyday words: API versions, flags, and keys such as `servicePort`.
fn distinctive(text: &str) -> impl Iterator<Item = String> {
    let is_distinctive = |word: &&str| {
        let is_compound = word.contains(|c: char| c == '-' || c.is_uppercase()) && word.contains(char::is_lowercase);
        let is_flag = word.starts_with("--") || text.contains(&format!("--{word}"));
        is_flag || is_compound && word.len() >= DISTINCTIVE_LENGTH && *word != "apiVersion"
    };
    let words = mentioned(text).filter(is_distinctive);
    words.map(str::to_owned).chain(versions(text))
}

/// The terms that the pattern of an editor plainly means: those, a version without its group, and any word that is
/// written as a key or as a field of `spec`.
pub fn sought(pattern: &str) -> Vec<String> {
    // The letter of such an escape is no part of the next word.
    let escapes = ["\\b", "\\s", "\\n", "\\t"].into_iter();
    let pattern = &escapes.fold(pattern.to_owned(), |pattern, escape| pattern.replace(escape, " "));
    let has_groups = !versions(pattern).is_empty();
    let is_meant = |word: &&str| {
        let is_field = pattern.contains("spec.") && pattern.contains(&format!(".{word}"));
        is_field || pattern.contains(&format!("{word}:")) || !has_groups && is_version(word)
    };
    let plain = mentioned(pattern).filter(is_meant).map(str::to_owned);
    distinctive(pattern).chain(plain).collect()
}

/// Those of the replacements in code of any language. Only strings and patterns count, not the names of variables.
pub fn replaced_in_code(code: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for sign in REPLACERS.iter().flat_map(|signs| signs.find_iter(code)) {
        let rest = &code[sign.end()..];
        let rest = rest[..rest.floor_char_boundary(MAX_PATTERN_LENGTH)].trim_start();
        // Arguments may go on in the next line.
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        let end = ends.find(|at| !rest[..*at].trim_end().ends_with([',', '\\']));
        let arguments = &rest[..end.unwrap_or(rest.len())];
        let start = match code[..sign.end()].ends_with('(') {
            true => arguments.find(['"', '\'', '`', '/']),
            false => Some(0),
        };
        let arguments = &arguments[start.unwrap_or(arguments.len())..];
        let patterns = arguments
            .split(',')
            .filter(|one| one.contains(['"', '\'', '`', '/']) || !one.contains(')'));
        terms.extend(patterns.flat_map(sought));
    }
    terms
}

fn is_version(part: &str) -> bool {
    part.starts_with('v') && (part.contains("beta") || part.contains("alpha"))
}

/// Each `group/version` in a manifest or a URL, or in kubectl's `resource.version.group`. The group `extensions` is
/// gone as a whole, so `resource.extensions` counts too.
pub fn versions(text: &str) -> Vec<String> {
    static SIGNS: LazyLock<Option<AhoCorasick>> =
        LazyLock::new(|| AhoCorasick::new(["beta", "alpha", ".extensions"]).ok());
    let mut found = Vec::new();
    for line in SIGNS.iter().flat_map(|signs| lines_with(signs, text)) {
        add_versions(line, &mut found);
    }
    found
}

/// Each line once. No term goes over the end of one.
pub fn lines_with<'t>(signs: &AhoCorasick, text: &'t str) -> impl Iterator<Item = &'t str> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let sign = end + signs.find(&text[end..])?.start();
        end = text::next_line(text, sign);
        Some(&text[text::line_start(text, sign)..end])
    })
}

fn add_versions(line: &str, found: &mut Vec<String>) {
    // A pattern may escape its dots and slashes.
    for path in line
        .replace("\\/", "/")
        .replace("\\.", ".")
        .split(|c: char| !is_in_term(c) && c != '.' && c != '/')
    {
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
}
