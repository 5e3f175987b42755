//! Damaged records are refused, never misread.

use super::record::Record;
use super::stored::{Driver, Stored};

/// Deletes, repeats or inserts a few bytes of ASCII text.
fn damaged(random: &mut fastrand::Rng, text: &str) -> String {
    const PIECES: [&str; 12] = ["\n", " ", "=", "A", "{", "}", "[", "]", ",", ":", "\"", "\\"];
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..=3) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..30));
        match random.u8(..4) {
            0 => text.replace_range(start..end, ""),
            1 => {
                let copy = text[start..end].to_owned();
                text.insert_str(random.usize(..=text.len()), &copy);
            }
            _ => text.insert_str(start, PIECES[random.usize(..PIECES.len())]),
        }
    }
    text
}

const JSON: &str = r#"{"info":{"status":"deployed"},"config":{"n":9007199254740993},"manifest":"kind: A\n","hooks":[{"manifest":"kind: B\n"}]}"#;
const CASES: usize = 2500;

#[test]
fn a_damaged_payload_decodes_as_it_was_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(7);
    for driver in Driver::ALL {
        let object = serde_json::json!({"data": {}});
        let stored = Stored { driver, object }.with_record(JSON).unwrap();
        assert_eq!(stored.decode().unwrap(), JSON);
        let mut refused = 0;
        for _ in 0..CASES {
            let object = serde_json::json!({"data": {"release": damaged(&mut random, stored.payload())}});
            // The checksum leaves no way between the record as it was and a refusal, unless it is no record at all.
            match (Stored { driver, object }).decode() {
                Ok(decoded) => assert!(decoded == JSON || Record::parse(&decoded).is_err(), "{decoded}"),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > CASES / 2, "only {refused} were refused");
    }
}

#[test]
fn a_damaged_record_is_read_as_its_json_says_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut read = 0;
    for _ in 0..CASES {
        let text = damaged(&mut random, JSON);
        let Ok(record) = Record::parse(&text) else { continue };
        let Ok(hooks) = record.hooks() else { continue };
        let whole: serde_json::Value = serde_json::from_str(&text).unwrap();
        let value = |raw: &serde_json::value::RawValue| serde_json::from_str::<serde_json::Value>(raw.get()).unwrap();
        assert_eq!(
            record.manifest.map(value).unwrap_or_default(),
            whole["manifest"],
            "{text}"
        );
        let hooks: Vec<_> = hooks.into_iter().map(value).collect();
        assert_eq!(hooks, whole["hooks"].as_array().cloned().unwrap_or_default(), "{text}");
        read += 1;
    }
    assert!(read > CASES / 20, "only {read} were read");
}
