//! The fixture harness. A fixture is a file or a folder in one of these folders of `testdata`. It is fixed for
//! 1.37, unless its first line is `# args: ...` or it has a file named `ARGS`.

use std::fs;
use std::path::Path;

use crate::support::{Repo, data, files_below, project, word};

fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter_map(|line| {
            line.trim_start()
                .strip_prefix("# ")
                .or_else(|| Some(line.rsplit_once(" # ")?.1))
        })
        .map(str::trim)
}

fn check_fixture(area: &str, path: &Path) {
    let (repo, name) = (Repo::new(&[]), path.file_name().unwrap().to_str().unwrap());
    let before = if path.is_dir() {
        files_below(path)
    } else {
        [(name.to_owned(), fs::read(path).unwrap())].into()
    };
    before.iter().for_each(|(name, bytes)| repo.write(name, bytes));
    let text = |name: &str| {
        before
            .get(name)
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    let arguments = text("ARGS")
        .or_else(|| Some(text(name)?.lines().next()?.strip_prefix("# args:")?.to_owned()))
        .unwrap_or("--target 1.37".into());
    let findings = repo.findings(&format!("check {arguments}"));
    let line = |finding: &serde_json::Value| {
        let [path, severity, rule, fix, message] =
            ["path", "severity", "rule", "fix", "message"].map(|key| word(finding, key));
        format!(
            "{path}:{}:{} {severity} {rule} ({fix})\n    {message}\n",
            finding["line"], finding["column"]
        )
    };
    let diff = repo.run(&format!("diff {arguments} --format json"));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&diff.err).unwrap()["findings"]
            .as_array()
            .unwrap(),
        &findings,
        "{name}: diff and check disagree"
    );
    assert_eq!(repo.files(), before, "{name}: check or diff wrote something");
    assert_ne!(repo.run(&format!("fix {arguments}")).code, 2, "{name}");
    let after = repo.files();
    for (file, old) in &before {
        let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(&after[file]));
        assert!(
            data(&old).is_none() || old.contains("{{") || data(&new).is_some(),
            "{name}: {file} no longer parses"
        );
        comments(&old).for_each(|comment| assert!(new.contains(comment), "{name}: {file} lost `{comment}`"));
    }
    let left = repo.findings(&format!("fix {arguments}"));
    assert!(repo.files() == after, "{name}: a second run changed something");
    assert!(
        left.iter()
            .all(|finding| finding["fix"] == "none" || finding["held_back"].is_object()),
        "{name}: a fix was promised and not made"
    );
    let snapshot = format!("{}\n{}", findings.iter().map(line).collect::<String>(), diff.out);
    insta::with_settings!({snapshot_path => project("snapshots").join(area), prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, snapshot);
    });
}

fn check_area(area: &str) {
    let fixtures: Vec<_> = fs::read_dir(project("testdata").join(area))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!fixtures.is_empty());
    fixtures.iter().for_each(|path| check_fixture(area, path));
}

#[test]
fn manifests() {
    check_area("manifests");
}

#[test]
fn layouts() {
    check_area("layouts");
}

#[test]
fn cluster_configuration() {
    check_area("config");
}

#[test]
fn charts() {
    check_area("charts");
}

#[test]
fn kustomize_trees() {
    check_area("kustomize");
}

#[test]
fn addons() {
    check_area("addons");
}
