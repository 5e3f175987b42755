//! Which files a walk takes, going by their names.

use std::path::Path;

use crate::units::kustomize::is_kustomization;

const ENDINGS: &[&str] = &[
    "yaml",
    "yml",
    "json",
    "kyaml",
    "tpl",
    "tmpl",
    "gotmpl",
    "tftpl",
    "j2",
    "jinja",
    "jinja2",
    "conf",
    "kubeconfig",
    "service",
    "env",
    "sh",
    "bash",
    "bu",
    "rules",
    "tgz",
    "kuberc",
    "cfg",
];

/// Endings that follow a file's own, as in `deployment.yaml.in`.
const OUTER_ENDINGS: &[&str] = &["in", "template", "erb", "envsubst"];

const WHOLE_NAMES: &[&str] = &["Kustomization", "kubeconfig", "kuberc", "user-data"];

/// A file with a component's name is its environment file in [`ENVIRONMENT_FOLDERS`], and its binary elsewhere.
const COMPONENTS: &[&str] = &[
    "kubelet",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kube-proxy",
];
const ENVIRONMENT_FOLDERS: &[&str] = &["default", "sysconfig"];

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_archive(path: &Path) -> bool {
    file_name(path).ends_with(".tgz")
}

/// The one kind of symbolic link that a walk takes: without it, an overlay would go unseen.
pub fn is_linked_kustomization(path: &Path) -> bool {
    is_kustomization(file_name(path)) && path.is_symlink() && path.is_file()
}

pub fn is_taken(path: &Path) -> bool {
    let name = file_name(path);
    // A chart's notes read its values.
    if path.ends_with("templates/NOTES.txt") {
        return true;
    }
    let inner_name = OUTER_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending)?.strip_suffix('.'))
        .unwrap_or(name);
    if let Some((_, ending)) = inner_name.rsplit_once('.') {
        return ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    }
    if COMPONENTS.contains(&name) {
        let folder = path.parent().map_or("", file_name);
        return ENVIRONMENT_FOLDERS.contains(&folder);
    }
    WHOLE_NAMES.contains(&name)
}
