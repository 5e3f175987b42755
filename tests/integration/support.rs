//! A scratch repository to run kubelift in, and the engine without the program around it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use kubelift::catalog::Catalog;
use kubelift::catalog::Version;
use kubelift::engine::{Analysis, Job, Profile, Syntax};
use kubelift::rules::{Ruling, Scope};
use kubelift::settings::Settings;
use serde_json::Value;

pub const OLD_ROLE: &str = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: reader\n";
pub const NEW_ROLE: &str = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata:\n  name: reader\n";
pub const OLD_JOB: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: sweep\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file below a folder, by its path from there.
pub fn files_below(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().unwrap().is_file());
    files
        .map(|file| {
            (
                file.path()
                    .strip_prefix(folder)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .replace('\\', "/"),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

pub struct Run {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A run that does not read its input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
            bytes: output.stdout,
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }
}

pub struct Repo(tempfile::TempDir);

impl Repo {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        fs::create_dir(repo.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| repo.write(name, text));
        repo
    }

    /// A copy of a folder of the project.
    pub fn of(folder: &str) -> Self {
        let repo = Self::new(&[]);
        files_below(&project(folder))
            .iter()
            .for_each(|(name, bytes)| repo.write(name, bytes));
        repo
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_below(self.0.path())
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kubelift"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        for name in ["KUBELIFT_TARGET", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }

    pub fn findings(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --format json")).json()["findings"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Each finding as `path:line rule`.
    pub fn places(&self, arguments: &str) -> Vec<String> {
        self.findings(arguments)
            .iter()
            .map(|finding| {
                format!(
                    "{}:{} {}",
                    word(finding, "path"),
                    finding["line"],
                    word(finding, "rule")
                )
            })
            .collect()
    }
}

pub fn word<'v>(finding: &'v Value, key: &str) -> &'v str {
    finding[key].as_str().unwrap()
}

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::load(&[]).unwrap());

/// Every fix allowed, for Kubernetes 1.`minor`.
pub fn profile(minor: u16) -> Profile {
    Profile::new(
        &CATALOG,
        Settings {
            deprecated: true,
            unsafe_fixes: true,
            ..Settings::new(Version::kubernetes(minor))
        },
    )
}

pub fn analyse(profile: &Profile, text: &str, syntax: Syntax) -> (Analysis, String) {
    let job = Job {
        catalog: &CATALOG,
        profile,
        wants_edits: true,
        depth: 0,
    };
    let analysis = job.text(text, syntax, &|_| Scope::default(), &|_, _| Ruling::Allow);
    let fixed =
        kubelift::syntax::text::apply(text, &analysis.edits).unwrap_or_else(|| panic!("edits overlap in:\n{text}"));
    (analysis, fixed)
}

/// The data of each document; `None` if one does not parse.
pub fn data(text: &str) -> Option<Vec<Value>> {
    kubelift::syntax::yaml::documents(text)
        .map(|span| {
            kubelift::syntax::yaml::Tree::parse(&text[span])
                .ok()
                .and_then(|tree| tree.data(tree.root()))
        })
        .collect()
}
