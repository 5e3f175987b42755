//! Which files may read others, and in which language.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::syntax::language::{Interpreter, is_template_name};
use crate::units::readers::{included_paths, may_patch, may_select};

static KUBECTL: LazyLock<Finder> = LazyLock::new(|| Finder::new("kubectl"));
static SED: LazyLock<Finder> = LazyLock::new(|| Finder::new("sed "));
static YQ: LazyLock<Finder> = LazyLock::new(|| Finder::new("yq "));
static STATEMENT: LazyLock<Finder> = LazyLock::new(|| Finder::new("{%"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// A shell script or a unit.
    Script,
    Dockerfile,
    Makefile,
    /// A pipeline, a playbook or a cloud-init file.
    Document,
    /// Its containers may run kubectl, or an editor.
    Manifest,
    /// It is nothing else, and may include a file.
    Template,
    /// A program in a language that kubelift does not read.
    Code,
    Patch,
    Checksums,
}

impl Sort {
    /// Goes by a file's name.
    pub fn of(name: &str) -> Option<Self> {
        Self::of_rendered(name).or_else(|| is_template_name(name).then_some(Self::Template))
    }

    fn of_rendered(name: &str) -> Option<Self> {
        const OF_DOCKER: [&str; 2] = ["Dockerfile", "Containerfile"];
        let mut inner_names = [".j2", ".template", ".in"]
            .into_iter()
            .filter_map(|ending| name.strip_suffix(ending));
        let name = inner_names.next().unwrap_or(name);
        if ["Makefile", "GNUmakefile", "makefile"]
            .iter()
            .any(|start| name.starts_with(start))
            || name.ends_with(".mk")
        {
            return Some(Self::Makefile);
        }
        let is_list_of_sums = |stem: &str| ["sums", "SUMS", "sum"].iter().any(|end| stem.ends_with(end));
        let Some((stem, ending)) = name.rsplit_once('.') else {
            return match name {
                "Jenkinsfile" | "Tiltfile" | "Vagrantfile" | "Rakefile" => Some(Self::Code),
                _ if is_list_of_sums(name) => Some(Self::Checksums),
                _ if OF_DOCKER.contains(&name) => Some(Self::Dockerfile),
                _ if name == "Justfile" || name.starts_with(char::is_lowercase) => Some(Self::Script),
                _ => None,
            };
        };
        match ending {
            "sh" | "bash" | "zsh" | "bats" | "service" | "conf" | "env" | "envrc" => Some(Self::Script),
            "yaml" | "yml" => Some(Self::Document),
            "py" | "rb" | "pl" | "ps1" | "groovy" | "tf" | "tfvars" => Some(Self::Code),
            "patch" | "diff" => Some(Self::Patch),
            "sha1" | "sha256" | "sha512" | "md5" | "sig" | "asc" => Some(Self::Checksums),
            _ if is_list_of_sums(ending) || ending == "txt" && is_list_of_sums(stem) => Some(Self::Checksums),
            _ if OF_DOCKER.contains(&stem) || OF_DOCKER.contains(&ending) => Some(Self::Dockerfile),
            _ if stem == "Justfile" => Some(Self::Script),
            _ => None,
        }
    }

    /// Likewise, but a file with no ending is what its `#!` line says.
    pub fn of_file(name: &str, text: &str) -> Option<Self> {
        match Interpreter::of(text).filter(|_| !name.contains('.')) {
            Some(Interpreter::Shell) => Some(Self::Script),
            Some(Interpreter::Make) => Some(Self::Makefile),
            // The recipes of `just` are commands.
            Some(Interpreter::Other) if !name.eq_ignore_ascii_case("justfile") => Some(Self::Code),
            _ => Some(Self::of(name)?.with_text(text)),
        }
    }

    /// Tells a manifest from other YAML.
    pub fn with_text(self, text: &str) -> Self {
        const OF_PIPELINES: [&str; 3] = ["tekton.dev/", "skaffold/", "argoproj.io/"];
        // A manifest shows itself in its first lines.
        let is_manifest = |version: &str| {
            let version = version.trim_start_matches([' ', '"', '\'']);
            !OF_PIPELINES.iter().any(|group| version.starts_with(group))
        };
        match self {
            Self::Document if top_entry(text, "apiVersion:").is_some_and(is_manifest) => Self::Manifest,
            _ => self,
        }
    }
}

/// Whether a file with this name may read others.
pub fn may_read_others(name: &str) -> bool {
    Sort::of(name).is_some()
}

/// Whether a file with this name is source code or a build file that is only searched, and only if it names a fixed file.
pub fn is_program(name: &str) -> bool {
    const GENERATED: [&str; 4] = [".pb.go", ".min.js", ".d.ts", ".bundle.js"];
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_known = match ending {
        "go" | "rs" | "c" | "cc" | "cpp" | "cs" | "csx" | "fs" | "fsx" | "swift" | "dart" | "zig" | "nim" => true,
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "php" | "lua" | "ex" | "exs" | "erl" => true,
        "java" | "kt" | "kts" | "scala" | "sbt" | "clj" | "gradle" | "hs" | "ml" | "r" | "R" | "jl" | "tcl" => true,
        "jsonnet" | "libsonnet" | "cue" | "dhall" | "nix" | "pkl" | "k" | "hcl" | "bicep" | "pp" | "sls" => true,
        "bazel" | "bzl" | "star" | "cmake" | "toml" | "ini" | "just" | "rake" | "cake" | "csproj" | "ipynb" => true,
        "bat" | "cmd" | "psm1" | "fish" | "nu" | "ksh" | "awk" | "sed" | "jq" | "pm" | "jenkinsfile" => true,
        "json" | "jsonc" | "json5" => ["package", "composer", "deno", "project", "tasks", "renovate"].contains(&stem),
        "xml" => ["pom", "build"].contains(&stem),
        _ => [
            "BUILD",
            "BUCK",
            "Earthfile",
            "Jenkinsfile",
            "Kptfile",
            "Tiltfile",
            "Procfile",
            "SConstruct",
        ]
        .contains(&stem),
    };
    is_known && !name.starts_with("zz_generated") && !GENERATED.iter().any(|end| name.ends_with(end))
}

/// Whether a file is YAML that may run commands in a checkout or on workloads, as a chart's values do not, or a
/// template that includes a file.
pub fn may_hold_commands(name: &str, text: &str) -> bool {
    let is_template = is_template_name(name) || STATEMENT.find(text.as_bytes()).is_some();
    if is_template && included_paths(text).next().is_some() {
        return true;
    }
    match Sort::of(name).map(|sort| sort.with_text(text)) {
        Some(Sort::Document) => {}
        Some(Sort::Manifest) => {
            return KUBECTL.find(text.as_bytes()).is_some() && (may_select(text) || may_patch(text))
                || runs_editor(text);
        }
        _ => return false,
    }
    let is_pipeline = || {
        let keys = ["jobs:", "stages:", "steps:", "tasks:", "pipelines:"];
        keys.iter().any(|key| top_entry(text, key).is_some())
    };
    !name.contains("values") || is_pipeline() || top_entry(text, "apiVersion:").is_some()
}

fn runs_editor(text: &str) -> bool {
    let mut starts = [&SED, &YQ].into_iter().flat_map(|name| name.find_iter(text.as_bytes()));
    starts.any(|at| !text[..at].ends_with(char::is_alphanumeric))
}

/// What follows the first `key` that starts a line.
fn top_entry<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.strip_prefix(key).or_else(|| {
        let mut keys = memchr::memmem::find_iter(text.as_bytes(), key);
        let start = keys.find(|at| text[..*at].ends_with('\n'))?;
        Some(&text[start + key.len()..])
    })
}
