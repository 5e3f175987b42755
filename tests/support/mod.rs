//! A scratch repository to run kubelift in. Every test goes through the built program; none imports the library.

#![allow(dead_code, reason = "each test binary uses a part of this module")]

pub mod yaml;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const OLD_ROLE: &str = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata:\n  name: reader\n";
pub const NEW_ROLE: &str = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata:\n  name: reader\n";
pub const OLD_JOB: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: sweep\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program under test: the one that `KUBELIFT` names, or else the one that Cargo built.
pub fn program() -> PathBuf {
    match std::env::var_os("KUBELIFT") {
        Some(path) => std::path::absolute(path).unwrap(),
        None => env!("CARGO_BIN_EXE_kubelift").into(),
    }
}

/// The contents of files, by their paths from a folder.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn files_below(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry.unwrap();
        if entry.file_type().unwrap().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
            files.insert(name.replace('\\', "/"), fs::read(entry.path()).unwrap());
        }
    }
    files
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
        for (name, text) in files {
            repo.write(name, text);
        }
        repo
    }

    /// A copy of a folder of the project.
    pub fn of(folder: &str) -> Self {
        let repo = Self::new(&[]);
        repo.write_below(".", &files_below(&project(folder)));
        repo
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name.trim_start_matches("./"))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_below(&self, folder: &str, files: &Files) {
        for (name, bytes) in files {
            self.write(&format!("{folder}/{name}"), bytes);
        }
    }

    /// Leaves the folder on disk, for a person to look at.
    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Files {
        files_below(self.0.path())
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program());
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
