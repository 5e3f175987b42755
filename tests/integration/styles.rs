//! However an object is written, it migrates to the same data, keeps its comments, and then stays put.

use std::sync::LazyLock;

use serde_json::Value;

use crate::passes::{self, every_fix};
use crate::style_writer::{plain, styled};
use crate::support::{Repo, files_below, project, yaml};

const STYLED_CASES: usize = 1500;

struct Fixed {
    text: String,
    /// The messages of the findings that are left.
    left: Vec<String>,
}

/// Fixes each text as a file of its own, in one run for Kubernetes 1.`minor`.
fn fix_all<'t>(texts: impl IntoIterator<Item = &'t String>, minor: u16) -> Vec<Fixed> {
    let repo = Repo::new(&[]);
    let mut names = Vec::new();
    for text in texts {
        let name = format!("{}.yaml", names.len());
        repo.write(&name, text);
        names.push(name);
    }
    let run = repo.run(&format!("fix --format json {}", every_fix(minor)));
    let report = run.json();
    assert!(matches!(run.code, 0 | 1), "{}", report["problems"]);
    let fixed = |name: &String| {
        let findings = report["findings"].as_array().unwrap().iter();
        let own = findings.filter(|finding| finding["path"] == *name);
        Fixed {
            text: repo.read(name),
            left: own.map(|finding| finding["message"].to_string()).collect(),
        }
    };
    names.iter().map(fixed).collect()
}

/// An object, and what becomes of it when it is written plainly.
struct Sample {
    object: Value,
    plain: String,
    fixed: Fixed,
}

/// The examples of the passes and the manifest fixtures.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let mut sources = passes::examples();
    for bytes in files_below(&project("testdata/manifests")).into_values() {
        sources.push(String::from_utf8(bytes).unwrap());
    }
    let documents = sources.iter().filter_map(|text| yaml::documents(text)).flatten();
    let objects: Vec<Value> = documents.filter(Value::is_object).collect();
    let texts: Vec<String> = objects.iter().map(plain).collect();
    let results = fix_all(&texts, 37);
    let mut samples = Vec::new();
    for ((object, plain), fixed) in objects.into_iter().zip(texts).zip(results) {
        // An object that the fix deletes has no data to compare.
        if !yaml::documents(&fixed.text).unwrap().is_empty() {
            samples.push(Sample { object, plain, fixed });
        }
    }
    assert!(samples.len() >= 80, "only {} objects were found", samples.len());
    samples
});

fn is_json(text: &str) -> bool {
    serde_json::from_str::<Value>(text).is_ok()
}

#[test]
fn any_style_migrates_like_the_plain_one() {
    let sample_of = |case: usize| &SAMPLES[case % SAMPLES.len()];
    let texts: Vec<String> = (0..STYLED_CASES)
        .map(|case| styled(&sample_of(case).object, case as u64))
        .collect();
    let once = fix_all(&texts, 37);
    let twice = fix_all(once.iter().map(|fixed| &fixed.text), 37);
    let mut edited = 0;
    for (case, before) in texts.iter().enumerate() {
        let sample = sample_of(case);
        assert!(
            yaml::documents(before) == Some(vec![sample.object.clone()]),
            "the writer is wrong:\n{before}"
        );

        let after = &once[case].text;
        let story = format!("\n{before}\n=>\n{after}\n{:?}", once[case].left);
        assert!(
            yaml::documents(after) == yaml::documents(&sample.fixed.text),
            "the data differs:{story}"
        );
        for number in 1..=before.matches("# remark ").count() {
            assert!(
                after.contains(&format!("# remark {number}.")),
                "remark {number} is lost:{story}"
            );
        }
        let has_bare_line_feed = after.replace("\r\n", "").contains('\n');
        assert!(
            !(before.contains('\r') && has_bare_line_feed),
            "line ends are mixed:{story}"
        );
        assert!(!is_json(before) || is_json(after), "it is no longer JSON:{story}");
        assert!(twice[case].text == *after, "a second run changes it:{story}");
        edited += usize::from(after != before);
    }
    assert!(edited > STYLED_CASES / 2, "only {edited} cases were edited");
}

#[test]
fn going_through_an_intermediate_target_means_the_same_as_going_straight() {
    // An object that cannot go all the way stays where it is, which an earlier target may have moved.
    let samples: Vec<&Sample> = SAMPLES.iter().filter(|sample| sample.fixed.left.is_empty()).collect();
    assert!(
        samples.len() > SAMPLES.len() / 2,
        "only {} objects go all the way",
        samples.len()
    );
    let mut moved_twice = 0;
    for minor in [16, 19, 22, 25, 29, 32, 34] {
        let between = fix_all(samples.iter().map(|sample| &sample.plain), minor);
        let stepped = fix_all(between.iter().map(|fixed| &fixed.text), 37);
        for (index, sample) in samples.iter().enumerate() {
            let (between, stepped) = (&between[index].text, &stepped[index].text);
            assert_eq!(
                yaml::documents(stepped),
                yaml::documents(&sample.fixed.text),
                "through 1.{minor}:\n{}",
                sample.plain
            );
            moved_twice += usize::from(*between != sample.plain && between != stepped);
        }
    }
    assert!(moved_twice >= 10, "only {moved_twice} objects were moved in two steps");
}
