//! Credentials that show what they are without a name.

use crate::syntax::text::Span;

/// How the tokens of well-known issuers start. `eyJ` is a JSON Web Token.
const PREFIXES: [&str; 13] = [
    "eyJ",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "ASIA",
    "hvs.",
    "AGE-SECRET-KEY-",
];
const MIN_TOKEN: usize = 16;
const MIN_RANDOM: usize = 32;

/// The longest runs of the bytes that `belongs` accepts.
pub fn runs(text: &str, belongs: fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let mut start = 0;
    let parts = text.as_bytes().split(move |byte| !belongs(*byte));
    let spans = parts.map(move |part| {
        let span = start..start + part.len();
        start = span.end + 1;
        span
    });
    spans.filter(|span| !span.is_empty())
}

pub fn is_token(word: &str) -> bool {
    let is_part = |part: &str, length| {
        part.len() == length
            && part
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_bootstrap_token = word
        .split_once('.')
        .is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16));
    is_bootstrap_token || word.len() >= MIN_TOKEN && PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// Long runs of Base64 or hexadecimal digits, but for digests.
pub fn random_runs(text: &str) -> impl Iterator<Item = Span> {
    let is_random = |span: &Span| {
        let count = |is_of_class: fn(&u8) -> bool| text[span.clone()].bytes().filter(is_of_class).count();
        let is_base64 = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
            .into_iter()
            .all(|class| count(class) >= 3);
        is_base64 || count(u8::is_ascii_hexdigit) == span.len() && !text[..span.start].ends_with("sha256:")
    };
    runs(text, |byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
        .filter(move |span| span.len() >= MIN_RANDOM && is_random(span))
}

/// In `scheme://user:password@host` the password, and in `scheme://token@host` the token.
pub fn in_urls(text: &str) -> impl Iterator<Item = Span> {
    let words = runs(text, |byte| !byte.is_ascii_whitespace() && !b"\"'`".contains(&byte));
    words.filter_map(|word| {
        let start = word.start + text[word.clone()].find("://")? + "://".len();
        let (login, host) = text[start..word.end].rsplit_once('@')?;
        let end = start + login.len();
        match login.find(':') {
            _ if host.starts_with("sha256:") && !login.contains('@') => None,
            Some(colon) => Some(start + colon + 1..end),
            None if login.contains('/') || login == "git" => None,
            None => Some(start..end),
        }
    })
}
