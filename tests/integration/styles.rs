//! However an object is written, it migrates to the same data, keeps its comments, and then stays put.

use std::sync::LazyLock;

use kubelift::engine::{Profile, Syntax};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};
use serde_json::Value;

use crate::support::{CATALOG, analyse, data, profile};

static NEWEST: LazyLock<Profile> = LazyLock::new(|| {
    let addons = CATALOG
        .passes()
        .iter()
        .filter(|pass| pass.product != "kubernetes")
        .map(|pass| (pass.product.clone(), pass.release))
        .collect();
    Profile::new(
        &CATALOG,
        kubelift::settings::Settings {
            addons,
            ..profile(37).settings
        },
    )
});

/// The examples of the passes and the manifest fixtures, as data.
static OBJECTS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let examples = CATALOG.apis().filter_map(|api| api.entry.example.clone());
    let fixtures = crate::support::files_below(&crate::support::project("testdata/manifests"))
        .into_values()
        .map(|bytes| String::from_utf8(bytes).unwrap());
    let objects = examples
        .chain(fixtures)
        .filter_map(|text| data(&text))
        .flatten()
        .filter(Value::is_object);
    // An object that the fix deletes has no data to compare.
    objects
        .filter(|object| data(&analyse(&NEWEST, &block(object), Syntax::Yaml).1).unwrap()[0].is_object())
        .collect()
});

fn block(object: &Value) -> String {
    Writer::new(0, true).document(object)
}

/// Writes data as YAML, making each choice of style at random.
struct Writer {
    random: TestRng,
    is_plain: bool,
    step: usize,
    comments: usize,
    /// Collections that have an anchor, by its number.
    anchored: Vec<Value>,
}

impl Writer {
    fn new(seed: u64, is_plain: bool) -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat());
        Self {
            random,
            is_plain,
            step: 2 + seed as usize % 3,
            comments: 0,
            anchored: Vec::new(),
        }
    }

    fn one_in(&mut self, chances: u32) -> bool {
        !self.is_plain && self.random.next_u32().is_multiple_of(chances)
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
        let (indent, entries, mut text) = (indent.filter(|_| !self.one_in(3)), self.entries(value), open.to_owned());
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
            text += &indent.map(|_| self.comment(" ")).unwrap_or_default();
        }
        text + &indent
            .filter(|_| !entries.is_empty())
            .map(|indent| format!("\n{:indent$}", ""))
            .unwrap_or_default()
            + close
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
            let anchor = is_anchored
                .then_some(self.anchored.len())
                .inspect(|_| self.anchored.push(Value::Null));
            text += &anchor.map(|number| format!(" &a{number}")).unwrap_or_default();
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
            anchor
                .into_iter()
                .for_each(|number| self.anchored[number] = item.clone());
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn any_style_migrates_like_the_plain_one(index in any::<prop::sample::Index>(), seed in any::<u64>()) {
        let object = index.get(&OBJECTS);
        let mut writer = Writer::new(seed, false);
        let styled = writer.document(object);
        prop_assert_eq!(data(&styled), Some(vec![object.clone()]), "the writer is wrong:\n{}", &styled);
        let (analysis, fixed) = analyse(&NEWEST, &styled, Syntax::Yaml);
        let messages: Vec<_> = analysis.findings.iter().map(|finding| &finding.message).collect();
        prop_assert!(data(&fixed) == data(&analyse(&NEWEST, &block(object), Syntax::Yaml).1), "{}\n=>\n{}\n{:?}", styled, fixed, messages);
        prop_assert!((1..=writer.comments).all(|number| fixed.contains(&format!("# remark {number}."))), "{}\n=>\n{}", styled, fixed);
        prop_assert!(!styled.contains('\r') || !fixed.replace("\r\n", "").contains('\n'), "{:?}", fixed);
        prop_assert!(serde_json::from_str::<Value>(&styled).is_err() || serde_json::from_str::<Value>(&fixed).is_ok(), "{}", fixed);
        prop_assert_eq!(&analyse(&NEWEST, &fixed, Syntax::Yaml).1, &fixed);
    }
}

#[test]
fn going_through_an_intermediate_target_means_the_same_as_going_straight() {
    let newest = profile(37);
    for minor in [16, 19, 22, 25, 29, 32, 34] {
        let between = profile(minor);
        for text in OBJECTS.iter().map(block) {
            let (straight, direct) = analyse(&newest, &text, Syntax::Yaml);
            // An object that cannot go all the way stays where it is, which an earlier target may have moved.
            if straight.findings.iter().all(|finding| finding.applied) {
                let stepped = analyse(&newest, &analyse(&between, &text, Syntax::Yaml).1, Syntax::Yaml).1;
                assert_eq!(data(&stepped), data(&direct), "through 1.{minor}:\n{text}");
            }
        }
    }
}
