//! Conditions that choose between releases of Kubernetes. What they guard may be meant for an old one.

const DISCOVERY: [&str; 4] = ["api-versions", "api-resources", "/apis/", "kubectl explain"];
const VERSIONS: [&str; 5] = ["version", "minor", "_ver", "release", "semver"];
const OF_KUBERNETES: [&str; 3] = ["kube", "k8s", "k3s"];
const OF_OTHERS: [&str; 12] = [
    "docker",
    "containerd",
    "crio",
    "cni",
    "helm",
    "bash",
    "version_id",
    "os_",
    "os-",
    "distribution",
    "ubuntu",
    "kernel",
];
const COMPARISONS: [&str; 14] = [
    "-lt", "-le", "-gt", "-ge", "-eq", "-ne", "_lt", "_le", "_gt", "_ge", " < ", " > ", "<=", ">=",
];

/// Takes the condition of a script or of a playbook.
pub fn is_version_test(condition: &str) -> bool {
    let condition = condition.to_lowercase().replace("> /dev/null", "");
    let has = |words: &[&str]| words.iter().any(|word| condition.contains(word));
    let has_release = condition.match_indices("1.").any(|(at, _)| {
        let digits = condition[at + 2..].bytes().take_while(u8::is_ascii_digit).count();
        digits == 2 && !condition[..at].ends_with(|c: char| c.is_ascii_digit() || c == '.')
    });
    let is_case = condition.starts_with("case ");
    // Make's `ifeq ($(VERSION),)` only asks whether it is set.
    let is_of_make = has(&["ifeq", "ifneq"]) && !condition.trim_end().ends_with(",)") || has(&["$(filter"]);
    let compares = has_release || is_case || is_of_make || has(&COMPARISONS) || has(&["minor", "compare", "sort -v"]);
    let names_version = has(&VERSIONS) || has_release;
    has(&DISCOVERY) || compares && names_version && (has(&OF_KUBERNETES) || !has(&OF_OTHERS))
}
