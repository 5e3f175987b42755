//! Seeded mutations of the fixtures, put to the template lexer, the shell splitter, the editor and the release
//! decoder. `KUBELIFT_FUZZ_CASES` sets how many; the default is quick enough for every run.

use kubelift::engine::Syntax;
use kubelift::release::record::{Record, Store, Stored};
use kubelift::syntax::gotmpl::Template;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{analyse, data, files_below, profile, project};

const PIECES: [&str; 44] = [
    "\n",
    "\r\n",
    " ",
    "  ",
    "\t",
    "#",
    " # c",
    ": ",
    "- ",
    "? ",
    "{",
    "}",
    "[",
    "]",
    ",",
    "\"",
    "'",
    "\\",
    "\\\n",
    "|",
    "|+\n",
    ">-\n",
    "&a ",
    "*a",
    "<<: *a\n",
    "!!str ",
    "---\n",
    "...\n",
    "é",
    "\u{10FF00}",
    "\u{F0001}",
    "{{",
    "}}",
    "{{- ",
    " -}}",
    "{{ end }}",
    "{{ else }}",
    "{{ if .a }}",
    "{{ .x | nindent 2 }}",
    "${",
    "$(",
    "<<EOF\n",
    "=",
    "--",
];

fn cases() -> usize {
    std::env::var("KUBELIFT_FUZZ_CASES").map_or(2500, |cases| cases.parse().unwrap())
}

fn mutate(random: &mut TestRng, text: &str) -> String {
    let mut below = |limit: usize| random.next_u32() as usize % limit.max(1);
    let mut text = text.to_owned();
    for _ in 0..=below(3) {
        let start = text.floor_char_boundary(below(text.len()));
        let end = text.floor_char_boundary(start + below(30));
        match below(5) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(text.floor_char_boundary(below(text.len())), &text.clone()[start..end]),
            2 => text.insert_str(
                kubelift::syntax::text::line_end(&text, start),
                PIECES[below(PIECES.len())],
            ),
            _ => text.insert_str(start, PIECES[below(PIECES.len())]),
        }
    }
    text
}

fn random() -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32])
}

#[test]
fn mutated_fixtures_never_panic_and_never_give_output_that_fails_to_parse() {
    let files = files_below(&project("testdata"))
        .into_values()
        .filter_map(|bytes| String::from_utf8(bytes).ok());
    let seeds: Vec<String> = files
        .flat_map(|text| {
            if text.contains("{{") {
                vec![text]
            } else {
                kubelift::syntax::yaml::documents(&text)
                    .map(|span| text[span].to_owned())
                    .collect()
            }
        })
        .collect();
    let (mut random, profile, mut edited) = (random(), profile(37), 0);
    for case in 0..cases() {
        let text = mutate(&mut random, &seeds[case % seeds.len()]);
        let syntax = Syntax::guess(&text);
        let (_, fixed) = std::panic::catch_unwind(|| analyse(&profile, &text, syntax))
            .unwrap_or_else(|_| panic!("panic on {text:?}"));
        assert!(
            Template::parse(&text).is_err() || syntax == Syntax::Script || Template::parse(&fixed).is_ok(),
            "{text:?} => {fixed:?}"
        );
        assert!(
            syntax == Syntax::Script || text.contains("{{") || data(&text).is_none() || data(&fixed).is_some(),
            "{text:?} => {fixed:?}"
        );
        edited += usize::from(fixed != text);
    }
    assert!(edited > cases() / 20, "too few mutations reach the editor: {edited}");
}

#[test]
fn mutated_records_decode_or_are_refused() {
    let json = r#"{"info":{"status":"deployed"},"config":{"n":9007199254740993},"manifest":"kind: A\n","hooks":[{"manifest":"kind: B\n"}]}"#;
    let (mut random, mut refused) = (random(), 0);
    for store in Store::ALL {
        let stored = Stored {
            store,
            object: serde_json::json!({"data": {}}),
        }
        .holding(json)
        .unwrap();
        assert_eq!(stored.decode().unwrap(), json);
        for _ in 0..cases() {
            let damaged = Stored {
                store,
                object: serde_json::json!({"data": {"release": mutate(&mut random, stored.payload())}}),
            };
            // The checksum leaves no way between the record as it was and a refusal, unless it is no record at all.
            match damaged.decode() {
                Ok(decoded) => assert!(decoded == json || Record::parse(&decoded).is_err()),
                Err(_) => refused += 1,
            }
            let _ = Record::parse(&mutate(&mut random, json)).map(|record| record.hooks().is_ok());
        }
    }
    assert!(refused > cases());
}
