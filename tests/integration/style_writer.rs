//! Writes data as YAML, making each choice of style at random.

use fastrand::Rng;
use serde_json::Value;

/// In block style, with no comments and no anchors.
pub fn plain(object: &Value) -> String {
    Writer::new(0, true).document(object)
}

/// In the styles that the seed picks. Each comment is `# remark N.`, with a number of its own.
pub fn styled(object: &Value, seed: u64) -> String {
    Writer::new(seed, false).document(object)
}

struct Writer {
    random: Rng,
    is_plain: bool,
    step: usize,
    comments: usize,
    /// Collections that have an anchor, by its number.
    anchored: Vec<Value>,
}

impl Writer {
    fn new(seed: u64, is_plain: bool) -> Self {
        let random = Rng::with_seed(seed);
        Self {
            random,
            is_plain,
            step: 2 + seed as usize % 3,
            comments: 0,
            anchored: Vec::new(),
        }
    }

    fn one_in(&mut self, chances: u32) -> bool {
        !self.is_plain && self.random.u32(..chances) == 0
    }

    fn comment(&mut self, before: &str) -> String {
        if !self.one_in(5) {
            return String::new();
        }
        self.comments += 1;
        format!("{before}# remark {}.", self.comments)
    }

    fn string(&mut self, text: &str) -> String {
        let is_word = text.starts_with(char::is_alphabetic)
            && text.len() > 5
            && text.chars().all(|c| c.is_alphanumeric() || "./-".contains(c));
        match (is_word, self.one_in(4), self.one_in(2)) {
            (true, false, _) => text.to_owned(),
            (true, true, true) => format!("'{text}'"),
            _ => Value::from(text).to_string(),
        }
    }

    fn entries<'v>(&mut self, value: &'v Value) -> Vec<(Option<&'v String>, &'v Value)> {
        let mut entries: Vec<_> = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (Some(key), value))
            .collect();
        // The order of `extraArgs` becomes the order of a list, so it is data.
        if self.one_in(4) && !entries.iter().all(|(_, value)| value.is_string()) {
            entries.reverse();
        }
        entries
            .into_iter()
            .chain(value.as_array().into_iter().flatten().map(|item| (None, item)))
            .collect()
    }

    fn flow(&mut self, value: &Value, indent: Option<usize>) -> String {
        let (open, close) = match value {
            Value::Object(_) => ("{", "}"),
            Value::Array(_) => ("[", "]"),
            Value::String(text) => return self.string(text),
            other => return other.to_string(),
        };
        let indent = if self.one_in(3) { None } else { indent };
        let entries = self.entries(value);
        let mut text = open.to_owned();
        let has_trailing_comma = indent.is_some() && self.one_in(2);
        for (index, (key, item)) in entries.iter().enumerate() {
            let line = indent.map(|indent| format!("\n{}", " ".repeat(indent + self.step)));
            text += &line.map_or(if index > 0 { " " } else { "" }.to_owned(), |line| {
                self.comment(&line) + &line
            });
            text += &key.map(|key| self.string(key) + ": ").unwrap_or_default();
            text += &self.flow(item, indent.map(|indent| indent + self.step));
            text += if index + 1 < entries.len() || has_trailing_comma {
                ","
            } else {
                ""
            };
            if indent.is_some() {
                text += &self.comment(" ");
            }
        }
        if let Some(indent) = indent
            && !entries.is_empty()
        {
            text += &format!("\n{:indent$}", "");
        }
        text + close
    }

    fn lines(&mut self, value: &Value, indent: usize) -> String {
        let (line, mut text) = (format!("\n{:indent$}", ""), String::new());
        for (key, item) in self.entries(value) {
            text += if self.one_in(9) { "\n" } else { "" };
            text += &(self.comment(&line) + &line + &key.map_or("-".to_owned(), |key| self.string(key) + ":"));
            let is_filled = item.as_object().is_some_and(|map| !map.is_empty())
                || item.as_array().is_some_and(|list| !list.is_empty());
            if let Some(number) = self.anchored.iter().position(|other| other == item) {
                text += &if item.is_object() && self.one_in(2) {
                    format!("{line}  <<: *a{number}")
                } else {
                    format!(" *a{number}")
                };
                continue;
            }
            let is_anchored = is_filled && self.one_in(2) && item.to_string().len() < 200;
            let anchor = self.anchored.len();
            if is_anchored {
                // Nothing inside may refer to it, so its value comes later.
                self.anchored.push(Value::Null);
                text += &format!(" &a{anchor}");
            }
            text += &match key {
                _ if !is_filled || self.one_in(6) => {
                    format!(" {}{}", self.flow(item, Some(indent + 1)), self.comment(" "))
                }
                None if !is_anchored => format!(" {}", self.lines(item, indent + 2).trim_start()),
                _ => {
                    let step = if item.is_array() && key.is_some() && self.one_in(2) {
                        0
                    } else {
                        self.step
                    };
                    self.comment(" ") + &self.lines(item, indent + step)
                }
            };
            if is_anchored {
                self.anchored[anchor] = item.clone();
            }
        }
        text
    }

    fn document(&mut self, object: &Value) -> String {
        let text = match [self.one_in(8), self.one_in(8), self.one_in(12)] {
            [true, ..] => serde_json::to_string_pretty(object).unwrap(),
            [_, true, _] => self.flow(object, Some(0)),
            [.., true] => object.to_string(),
            _ => self.lines(object, 0).trim_start().to_owned(),
        };
        let text = text + if self.one_in(4) { "" } else { "\n" };
        if self.one_in(4) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}
