//! Names under which a credential is kept.

/// Anywhere in a name.
const TELLING: [&str; 9] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "apikey",
    "privatekey",
    "from-literal",
];
/// As a name's last word.
const TELLING_LAST: [&str; 12] = [
    "pass",
    "pwd",
    "pw",
    "auth",
    "authorization",
    "bearer",
    "dsn",
    "psk",
    "pat",
    "cookie",
    "creds",
    "salt",
];
/// A last word which says that the value only leads to a credential, or is about it.
const HARMLESS_LAST: [&str; 12] = [
    "file",
    "path",
    "dir",
    "name",
    "names",
    "namespace",
    "ref",
    "ttl",
    "expiration",
    "duration",
    "config",
    "issuer",
];
/// In front of `key`, these name no credential.
const HARMLESS_KEYS: [&str; 5] = ["", "topology", "label", "taint", "annotation"];

/// A name without its last word, and that word, in lower case.
fn split_last_word(name: &str) -> (String, String) {
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let is_seam =
        |pair: &[u8]| !pair[0].is_ascii_alphabetic() || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let start = name.as_bytes().windows(2).rposition(is_seam).map_or(0, |seam| seam + 1);
    let before = name[..start].trim_matches(['-', '_', '.']);
    (before.to_ascii_lowercase(), name[start..].to_ascii_lowercase())
}

/// `name` is ASCII.
pub fn is_secret(name: &str) -> bool {
    let (before, last) = split_last_word(name);
    match last.as_str() {
        "key" | "keys" if name == "--key" || name == "KEY" => true,
        "key" | "keys" => !HARMLESS_KEYS.contains(&before.as_str()),
        "data" if before.ends_with("key") => true,
        last if HARMLESS_LAST.contains(&last) => false,
        last => {
            let name = name.to_ascii_lowercase();
            TELLING_LAST.contains(&last) || TELLING.iter().any(|word| name.contains(word))
        }
    }
}
