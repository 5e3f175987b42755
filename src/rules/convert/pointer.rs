//! Paths to fields, as patches and kustomizations write them.

/// The ways in which a path to a field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// `/spec/rules/0/host`
    Json,
    /// `spec.rules.0.host`, `spec.rules[0].host` or `spec.rules.[host=a].host`
    Dotted,
    /// `spec/rules/host`, which passes through lists without saying so
    FieldSpec,
}

impl Pointer {
    /// The keys of a path. An index or `""` stands for a list item. `lists` are the keys that hold one.
    pub(super) fn keys(self, text: &str, lists: &[&str]) -> Vec<String> {
        let mut keys = Vec::new();
        match self {
            Self::Json => {
                for key in text.split('/').skip(1) {
                    keys.push(key.replace("~1", "/").replace("~0", "~"));
                }
            }
            Self::Dotted => {
                for piece in pieces(text) {
                    keys.push(if piece.is_item() { "" } else { piece.text }.to_owned());
                }
            }
            Self::FieldSpec => {
                for key in text.split('/').map(|key| key.trim_end_matches("[]")) {
                    keys.push(key.to_owned());
                    if lists.contains(&key) {
                        keys.push(String::new());
                    }
                }
            }
        }
        keys
    }

    /// Writes `keys` as a path, which picks the items of lists as `old` does.
    pub(super) fn write(self, keys: &[String], old: &str) -> String {
        let mut text = String::new();
        match self {
            Self::Json => {
                for key in keys {
                    text.extend(["/", &key.replace('~', "~0").replace('/', "~1")]);
                }
                text
            }
            Self::Dotted => {
                let mut items = pieces(old).into_iter().filter(DottedPiece::is_item);
                for key in keys {
                    if key.is_empty()
                        && let Some(item) = items.next()
                    {
                        text.extend([item.separator, item.text]);
                    } else {
                        text.extend([".", key]);
                    }
                }
                text.trim_start_matches('.').to_owned()
            }
            Self::FieldSpec => {
                let named: Vec<&str> = keys.iter().map(String::as_str).filter(|key| !key.is_empty()).collect();
                named.join("/")
            }
        }
    }
}

struct DottedPiece<'t> {
    /// The dot before it, if there is one.
    separator: &'t str,
    text: &'t str,
}

impl DottedPiece<'_> {
    fn is_item(&self) -> bool {
        let picks = |inside: &str| inside.contains(|c: char| c == '=' || c.is_ascii_digit());
        self.text == "*" || self.text.strip_prefix('[').is_some_and(picks)
    }
}

/// Splits on the dots that stand outside brackets.
fn pieces(mut rest: &str) -> Vec<DottedPiece<'_>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let (separator, tail) = rest.split_at(usize::from(rest.starts_with('.')));
        let end = if tail.starts_with('[') {
            tail.find(']').map(|end| end + 1)
        } else {
            tail.find(['.', '[', ']']).filter(|end| *end > 0)
        };
        let (text, tail) = tail.split_at(end.unwrap_or(tail.len()));
        pieces.push(DottedPiece { separator, text });
        rest = tail;
    }
    pieces
}
