//! The documentation says what the program does.

use regex::Regex;

use crate::passes::every_fix;
use crate::support::{Repo, files_below, project, word};

fn pages() -> Vec<(String, String)> {
    let mut pages = files_below(&project("docs"));
    pages.insert("README.md".into(), std::fs::read(project("README.md")).unwrap());
    pages
        .into_iter()
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn the_rule_reference_is_current() {
    let is_current =
        Repo::new(&[]).run("rules --format markdown").bytes == std::fs::read(project("docs/rules.md")).unwrap();
    assert!(is_current, "run `cargo run -- rules --format markdown > docs/rules.md`");
}

#[test]
fn every_example_shows_its_rule() {
    let repo = Repo::new(&[]);
    let reference = repo.run("rules --format markdown").out;
    let example = Regex::new(r"(?s)\n(?:Before|Example):\n\n```(\w+)\n(.*?\n)```").unwrap();
    let mut rules = Vec::new();
    for section in reference.split("\n## ").skip(1) {
        if let Some(found) = example.captures(section) {
            let rule = section.lines().next().unwrap();
            let [language, text] = found.extract().1;
            repo.write(&format!("{rule}/example.{language}"), text);
            rules.push(rule);
        }
    }
    assert!(rules.len() >= 100, "only {} examples were found", rules.len());

    let findings = repo.findings(&format!("check {}", every_fix(37)));
    rules.retain(|rule| {
        let folder = format!("{rule}/");
        !findings
            .iter()
            .any(|finding| finding["rule"] == *rule && word(finding, "path").starts_with(&folder))
    });
    assert!(rules.is_empty(), "these do not report their examples: {rules:?}");
}

#[test]
fn every_rule_in_the_source_is_documented() {
    let listing = Repo::new(&[]).run("rules --format json").json();
    let documented: Vec<&str> = listing
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| word(rule, "id"))
        .collect();
    let id = Regex::new(r#""((?:api|kubeadm|gate|flag|field|validation|metric|file)/[a-z][a-z0-9-]{3,})""#).unwrap();
    let mut mentions = 0;
    for (name, bytes) in files_below(&project("src")) {
        let source = String::from_utf8_lossy(&bytes);
        for found in id.captures_iter(source.split("#[cfg(test)]").next().unwrap()) {
            let rule = &found[1];
            assert!(
                rule == "api/widget" || documented.contains(&rule),
                "{name} names {rule}, which has no entry"
            );
            mentions += 1;
        }
    }
    assert!(mentions >= 10, "only {mentions} rule ids were found");
}

/// Whether `printed` is `shown`, in which `...` at the end of a line stands for any text.
fn is_shown_as(printed: &str, shown: &str) -> bool {
    let shown = shown.replace("...\n", "\0");
    let shown = shown.trim_end().replace("\n...", "\0");
    let pieces: Vec<String> = shown.split('\0').map(regex::escape).collect();
    Regex::new(&format!("(?s)^{}$", pieces.join(".*")))
        .unwrap()
        .is_match(printed.trim_end())
}

/// A `console` block is run in a copy of `testdata`. A line of `...` stands for any lines. Blocks that need a
/// cluster are left to the server tests.
#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    let mut commands = 0;
    for (page, text) in pages() {
        for block in text
            .split("```console\n")
            .skip(1)
            .filter_map(|rest| rest.split("\n```\n").next())
            .filter(|block| !block.contains("$ helm") && !block.contains("kubelift release"))
        {
            let repo = Repo::new(&[]);
            repo.write_below("testdata", &files_below(&project("testdata")));
            for example in format!("\n{block}\n").split("\n$ kubelift ").skip(1) {
                let (arguments, shown) = example.split_once('\n').unwrap_or((example, ""));
                let run = repo.run(arguments);
                let printed = run.out + &run.err;
                assert!(is_shown_as(&printed, shown), "{page}: kubelift {arguments}\n{printed}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 5);
}

#[test]
fn the_worked_migration_is_the_tested_one() {
    let page = std::fs::read_to_string(project("docs/migrations.md")).unwrap();
    for name in ["migrations/acme-2.0.yaml", "kubelift.toml"] {
        assert!(
            page.contains(&std::fs::read_to_string(project("testdata/own-migrations").join(name)).unwrap()),
            "{name}"
        );
    }
}

#[test]
fn the_worked_rule_is_the_real_one() {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rule = std::fs::read_to_string(project("src/rules/field/frozen_registry.rs")).unwrap();
    let blocks: Vec<&str> = page.split("```rust\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (code, _) = block.split_once("```").unwrap();
        assert!(rule.contains(code), "the rule does not have\n{code}");
    }
}
