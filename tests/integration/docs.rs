//! The documentation says what the program does.

use kubelift::report::rules::Explainer;
use kubelift::rules::docs;

use crate::support::{CATALOG, Repo, files_below, project};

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
    let explainer = Explainer::new(&CATALOG);
    for rule in docs::all(&CATALOG) {
        assert!(
            rule.example
                .as_ref()
                .is_none_or(|example| explainer.try_example(&rule, example).0),
            "the example of {} is not reported",
            rule.id
        );
    }
}

#[test]
fn every_rule_in_the_source_is_documented() {
    let (rules, id) = (
        docs::all(&CATALOG),
        regex::Regex::new(r#""((?:api|kubeadm|gate|flag|field|metric|file)/[a-z][a-z0-9-]{3,})""#).unwrap(),
    );
    let source: String = files_below(&project("src"))
        .into_values()
        .map(|bytes| {
            String::from_utf8(bytes)
                .unwrap()
                .split("#[cfg(test)]")
                .next()
                .unwrap()
                .to_owned()
        })
        .collect();
    let undocumented: Vec<&str> = id
        .captures_iter(&source)
        .map(|found| found.extract::<1>().1[0])
        .filter(|id| *id != "api/widget" && !rules.iter().any(|rule| rule.id == *id))
        .collect();
    assert!(undocumented.is_empty(), "{undocumented:?}");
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
            files_below(&project("testdata"))
                .iter()
                .for_each(|(name, bytes)| repo.write(&format!("testdata/{name}"), bytes));
            for example in format!("\n{block}\n").split("\n$ kubelift ").skip(1) {
                let (arguments, shown) = example.split_once('\n').unwrap_or((example, ""));
                let run = repo.run(arguments);
                let printed = run.out + &run.err;
                assert!(
                    kubelift::syntax::text::wildcard_match(
                        &shown.replace("...\n", "*").trim_end().replace("\n...", "*"),
                        printed.trim_end()
                    ),
                    "{page}: kubelift {arguments}\n{printed}"
                );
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
