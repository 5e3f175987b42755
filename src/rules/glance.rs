//! A close look at one key of a text that has not been parsed, for a trigger that depends on values.
//!
//! Whatever the layout does not plainly show is `Unknown`, and a trigger must then fire.

use super::lines::{Line, lines_above, lines_below};
use crate::syntax::{stand_in, text};

/// Says whether a rule may find something at a key.
#[derive(Clone, Copy, Debug)]
pub struct Glance(pub fn(KeyInText) -> bool);

impl PartialEq for Glance {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::fn_addr_eq(self.0, other.0)
    }
}

impl Eq for Glance {}

/// What a text shows of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seen<'t> {
    /// Without its quotes. A null is empty.
    Scalar(&'t str),
    /// No rule can judge it: a template or a variable decides, or it is commented out.
    Dynamic,
    /// A map or a list on the lines below.
    Block,
    /// What stands between the brackets of a list or a map, if that is all on the line.
    Flow(&'t str),
    Unknown,
}

impl Seen<'_> {
    /// Whether it is, or may be, a scalar that passes `test`.
    pub fn may_be(self, test: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Scalar(scalar) => test(scalar),
            Self::Dynamic | Self::Block | Self::Flow(_) => false,
            Self::Unknown => true,
        }
    }
}

/// The arms of the template that has printed a text.
pub trait Arms {
    fn arm_at(&self, offset: usize) -> usize;
}

#[derive(Clone, Copy)]
pub struct KeyInText<'t> {
    pub text: &'t str,
    /// Where its name starts.
    pub offset: usize,
    pub arms: Option<&'t dyn Arms>,
}

impl<'t> KeyInText<'t> {
    /// The entry that a line holds, if its key is a plain word.
    pub fn on(text: &'t str, line: &Line) -> Option<Self> {
        let offset = line.start + line.column;
        line.key().map(|_| Self {
            text,
            offset,
            arms: None,
        })
    }

    /// The arm that prints a part of the text. A text that is no template has only one.
    pub fn arm_of(self, part: &str) -> usize {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.arms.map_or(0, |arms| arms.arm_at(offset))
    }

    pub fn value(self) -> Seen<'t> {
        let rest = &self.text[self.offset..];
        match rest.find(':') {
            Some(colon) => read(self.text, self.offset + colon + 1),
            None => Seen::Unknown,
        }
    }

    /// Whether its value is, or may be, a scalar that passes `test`.
    pub fn may_be(self, test: impl Fn(&str) -> bool) -> bool {
        self.value().may_be(test)
    }

    pub fn line(self) -> Line<'t> {
        Line::at(self.text, text::line_start(self.text, self.offset))
    }

    /// The lines of its value, which must be a `Seen::Block`.
    pub fn lines_inside(self) -> impl Iterator<Item = Line<'t>> {
        let own = self.line();
        let lines = lines_below(self.text, own.start).filter(|line| !line.is_blank());
        lines.take_while(move |line| is_inside(line, &own))
    }

    /// The lines of its map that stand above it, the nearest first, each with how much deeper it starts.
    pub fn lines_before(self) -> impl Iterator<Item = (usize, Line<'t>)> {
        let own = self.line();
        let lines = lines_above(self.text, own.start).filter(|line| !line.is_blank());
        lines.map_while(move |line| Some((line.indentation.checked_sub(own.indentation)?, line)))
    }

    /// The items of its value, where that is a list of scalars. Any other value has none.
    pub fn items(self) -> Vec<Seen<'t>> {
        match self.value() {
            Seen::Block => {
                let items = self.lines_inside().take_while(Line::opens_item);
                items.map(|line| read_item(self.text, &line)).collect()
            }
            Seen::Flow(inside) => {
                let items = inside.split(',').filter(|item| !item.trim().is_empty());
                items.map(|item| read(item, 0)).collect()
            }
            Seen::Unknown => vec![Seen::Unknown],
            Seen::Scalar(_) | Seen::Dynamic => Vec::new(),
        }
    }

    /// The outermost `name` of each item of its value, where that is a list of maps. Any other value has none.
    pub fn item_names(self) -> Vec<Seen<'t>> {
        match self.value() {
            Seen::Block if self.lines_inside().next().is_some_and(|line| line.opens_item()) => {}
            Seen::Block | Seen::Scalar(_) | Seen::Dynamic | Seen::Flow("") => return Vec::new(),
            Seen::Flow(_) | Seen::Unknown => return vec![Seen::Unknown],
        }
        let mut names = Vec::new();
        let mut item_column = None;
        let mut name_column = usize::MAX;
        for line in self.lines_inside() {
            let entry = Self::on(self.text, &line);
            let mut name = entry.filter(|_| line.key() == Some("name")).map(Self::value);
            if line.column <= *item_column.get_or_insert(line.column) && entry.is_none() {
                let inside = line.content.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
                let Some(entries) = inside.filter(|_| line.opens_item()).and_then(plain_entries) else {
                    return vec![Seen::Unknown];
                };
                name = entries
                    .iter()
                    .rfind(|(key, _)| *key == "name")
                    .map(|(_, name)| Seen::Scalar(name));
            }
            if let Some(name) = name
                && line.column <= name_column
            {
                if line.column < name_column {
                    names.clear();
                    name_column = line.column;
                }
                names.push(name);
            }
        }
        names
    }
}

fn is_inside(line: &Line, holder: &Line) -> bool {
    line.column > holder.column && line.indentation >= holder.column
}

fn read_item<'t>(text: &'t str, line: &Line) -> Seen<'t> {
    let next = lines_below(text, line.start).find(|next| !next.is_blank());
    if next.is_some_and(|next| next.indentation > line.indentation) {
        return Seen::Unknown;
    }
    let start = line.start + line.column;
    read(&text[start..start + line.content.len()], 0)
}

/// The value that starts at or after `start`. It reads no further than the next key, so a long line costs its length.
fn read(text: &str, start: usize) -> Seen<'_> {
    let rest = text[start..].trim_start_matches([' ', '\t']);
    match rest.as_bytes() {
        [] | [b'\n' | b'\r' | b'#', ..] => below(text, start).unwrap_or(Seen::Scalar("")),
        [b'{', b'{', ..] => Seen::Dynamic,
        [quote @ (b'"' | b'\''), ..] => read_quoted(&rest[1..], char::from(*quote)),
        [b'[' | b'{', ..] => match rest[1..].split_once([']', '}', '[', '{', '\n', '#']) {
            Some((inside, _)) if rest[1 + inside.len()..].starts_with([']', '}']) => Seen::Flow(inside.trim()),
            _ => Seen::Unknown,
        },
        [b'&' | b'*' | b'!' | b'|' | b'>', ..] => Seen::Unknown,
        _ => read_plain(text, text.len() - rest.len()),
    }
}

fn read_quoted(inside: &str, quote: char) -> Seen<'_> {
    let end = inside.find([quote, '\\', '\n']).unwrap_or(inside.len());
    let (scalar, after) = inside.split_at(end);
    if is_dynamic(scalar) {
        read_dynamic(scalar)
    } else if after.strip_prefix(quote).is_some_and(|after| !after.starts_with(quote)) {
        Seen::Scalar(scalar)
    } else {
        Seen::Unknown
    }
}

fn read_plain(text: &str, start: usize) -> Seen<'_> {
    let rest = &text[start..];
    let end = rest.find(['\n', '#', ':', ',', ']', '}', '\\']).unwrap_or(rest.len());
    let (scalar, after) = rest.split_at(end);
    let ends_line = after.is_empty() || after.starts_with('\n') || after.starts_with('#') && scalar.ends_with(' ');
    if is_dynamic(scalar) {
        read_dynamic(scalar)
    } else if ends_line && below(text, start).is_none() {
        Seen::Scalar(scalar.trim_end())
    } else {
        Seen::Unknown
    }
}

/// A survey puts the arms of a block side by side, and a word without a placeholder may be all that one prints.
fn read_dynamic(scalar: &str) -> Seen<'_> {
    let has_placeholder = |text: &str| text.contains(stand_in::is_unknown);
    if has_placeholder(scalar) && !scalar.split_ascii_whitespace().all(has_placeholder) {
        Seen::Unknown
    } else {
        Seen::Dynamic
    }
}

fn is_dynamic(scalar: &str) -> bool {
    scalar.contains("{{") || scalar.contains("${") || stand_in::is_dynamic(scalar)
}

/// What the lines below add to the value on the line at `offset`; `None` if nothing.
fn below(text: &str, offset: usize) -> Option<Seen<'_>> {
    let own = Line::at(text, text::line_start(text, offset));
    if own.is_comment() {
        return Some(Seen::Dynamic);
    }
    let next = lines_below(text, own.start).find(|line| !line.is_blank())?;
    if own.key().is_some() && !is_inside(&next, &own) {
        return None;
    }
    let is_block = own.key().is_some() && (next.opens_item() || next.key().is_some());
    Some(if is_block { Seen::Block } else { Seen::Unknown })
}

/// The keys and values between the braces of a map, if each is one plain word.
pub fn plain_entries(inside: &str) -> Option<Vec<(&str, &str)>> {
    let is_word = |text: &str| {
        !text.is_empty()
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
            && !text.eq_ignore_ascii_case("null")
    };
    let entries = inside.split(',').map(|entry| entry.trim_ascii().split_once(": "));
    entries
        .map(|entry| entry.filter(|(key, value)| is_word(key) && is_word(value)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> KeyInText<'_> {
        let offset = text.find('k').unwrap();
        KeyInText {
            text,
            offset,
            arms: None,
        }
    }

    #[test]
    fn a_value_is_only_read_where_nothing_can_add_to_it() {
        for (text, seen) in [
            ("k: a b # c\nn: 1\n", Seen::Scalar("a b")),
            ("- k: 'a'\r\n- n\r\n", Seen::Scalar("a")),
            ("{\"k\": \"a\", \"n\": 1}", Seen::Scalar("a")),
            ("k:\nn: 1\n", Seen::Scalar("")),
            ("k:\n  type: string\n", Seen::Block),
            ("k:\n- a\n", Seen::Block),
            ("k: [a, b]\n", Seen::Flow("a, b")),
            ("k: a-{{ .b }}\n", Seen::Dynamic),
            ("k: a-\u{F0000} \u{F0001}\n", Seen::Dynamic),
            ("k: \u{F0000} a\n", Seen::Unknown),
            ("k:\n  \u{F0000}\n  - a\n", Seen::Block),
            ("k: a\n  b\n", Seen::Unknown),
            ("k:\n  a\n", Seen::Unknown),
            ("k: 'a''b'\n", Seen::Unknown),
            ("k: \"a\\x20\"\n", Seen::Unknown),
            ("k: a#b\n", Seen::Unknown),
            ("k: *a\n", Seen::Unknown),
            ("k: [a,\n  b]\n", Seen::Unknown),
            (r#"x: "k: a\n  b""#, Seen::Unknown),
        ] {
            assert_eq!(key(text).value(), seen, "{text}");
        }
    }

    #[test]
    fn items_are_read_in_either_style() {
        let both = [Seen::Scalar("a"), Seen::Scalar("b c")];
        assert_eq!(key("k: [a, 'b c']\n").items(), both);
        assert_eq!(key("k:\n- a\n- b c\nn: 1\n").items(), both);
        assert_eq!(key("k:\n- a\n  b\n").items(), [Seen::Unknown]);
    }

    #[test]
    fn only_the_outermost_names_count() {
        let text = "k:\n- configMap:\n    name: c\n  name: a\n- name: b\nname: d\n";
        assert_eq!(key(text).item_names(), [Seen::Scalar("a"), Seen::Scalar("b")]);
        assert_eq!(key("k:\n- {port: 1, name: a}\n").item_names(), [Seen::Scalar("a")]);
        assert_eq!(key("k:\n- {ref: {name: a}}\n").item_names(), [Seen::Unknown]);
    }
}
