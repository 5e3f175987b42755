//! The release of Kubernetes that a script or a playbook installs or runs, by its own words.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::Arc;

use hashbrown::HashMap;
use memchr::memmem::Finder;

use crate::catalog::Version;
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::shell::{self, Reference};
use crate::syntax::text;

/// What a version that follows one of these is of.
const OF_KUBERNETES: &str = "kube kubernetes kubernetesversion k8s k3s k0s rke2 microk8s kindest eks gke aks cluster \
    apiserver scheduler";
/// What the distributions put after theirs.
const SUFFIXES: [&str; 6] = ["+k3s", "-k3s", "+rke2", "+k0s", "-eks", "-gke"];
/// These may stand between a name and its version.
const FILLERS: &str = "v version ver release releases download stable latest tag image channel classic core io com \
    node server install default minor pkg package amd64 arm64 linux optimized ami export readonly local declare r arg env";
/// An add-on may have Kubernetes in its name, but its own numbers are mostly lower.
const FIRST_HIGH: Version = Version::kubernetes(10);
const PACKAGES: [&str; 4] = ["kubelet", "kubeadm", "kube{", "Package: kube"];
/// How far before a version its name is looked for, in bytes.
const REACH: usize = 100;
/// Stands before what a command prints of a file.
const PRINTED: &str = "\u{1}";
/// No more files are opened for one way to print them.
const MAX_PRINTED: usize = 64;
/// Each takes a pass over the text.
const MAX_MAJORS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedRelease {
    pub version: Version,
    /// The file that names it, if that is not the one at hand.
    pub file: Option<Arc<str>>,
}

impl NamedRelease {
    /// The oldest that a text names outside its comments.
    pub fn of(source: &str) -> Option<Self> {
        let source = &with_major(source);
        let lines = || {
            text::lines(source)
                .map(|(_, line)| line)
                .filter(|line| !line.trim_start().starts_with('#'))
        };
        let values = LazyCell::new(|| lines().filter_map(assignment).collect::<HashMap<_, _>>());
        let names_packages = LazyCell::new(|| lines().any(|line| PACKAGES.iter().any(|name| line.contains(name))));
        let is_of_kubernetes = |line: &str, at: usize, version: Version| {
            let before = reach(line, at);
            // In `${IMAGE}:1.21.0`, the name is in the variable.
            let image = variable_of_image(before).and_then(|name| values.get(name));
            is_of_kubernetes(before, version)
                || image.is_some_and(|image| is_of_kubernetes(image, version))
                || version >= FIRST_HIGH
                    && (is_of_any_package(before) && *names_packages
                        || is_of_branch(line, at)
                        || is_of_repository(before))
        };
        let mut named = Vec::new();
        // The variables whose own names do not say what they are a version of.
        let mut held: HashMap<&str, Version> = HashMap::new();
        let major = &Finder::new("1.");
        for (line, at) in lines().flat_map(|line| major.find_iter(line.as_bytes()).map(move |at| (line, at))) {
            let (before, rest) = (reach(line, at), &line[at + 2..]);
            // In `1.${MINOR}.2`, the number is in the variable.
            let minor = Reference::at_start(rest).and_then(|reference| values.get(reference.name));
            let rest = minor.map_or(rest, |value| value.trim_start_matches(['"', '\'']));
            let Some((version, suffix)) = number(before, rest) else {
                continue;
            };
            if SUFFIXES.iter().any(|own| suffix.starts_with(own)) || is_of_kubernetes(line, at, version) {
                named.push(version);
            } else if let Some((name, _)) = assignment(before) {
                let oldest = held.entry(name).or_insert(version);
                *oldest = version.min(*oldest);
            }
        }
        for line in lines().take_while(|_| !held.is_empty()) {
            for (at, reference) in Reference::all_in(line) {
                let version = held.get(reference.name);
                named.extend(version.filter(|version| is_of_kubernetes(line, at, **version)));
            }
        }
        named.extend(nameless_versions(source));
        named.into_iter().min().map(|version| Self { version, file: None })
    }

    /// A script with the line of a file in place of each `$(cat FILE)`. `read` takes a path as it is written.
    pub fn with_printed_files(source: &str, read: &mut dyn FnMut(&str) -> Option<String>) -> String {
        let mut filled = source.to_owned();
        for (start, end) in [("$(cat ", ')'), ("$(shell cat ", ')'), ("$(<", ')'), ("`cat ", '`')] {
            let mut pieces = filled.split(start);
            let mut longer = pieces.next().unwrap_or_default().to_owned();
            for (count, piece) in pieces.enumerate() {
                let command = split_at_end(piece, end).filter(|_| count < MAX_PRINTED);
                let printed = command.and_then(|(command, rest)| {
                    let path = command.split(['|', '>']).next()?.trim().trim_end_matches(" 2");
                    let text = read(path.trim_matches(['"', '\'']))?;
                    (text.trim().len() < REACH && text.trim().lines().count() == 1).then_some((text, rest))
                });
                match printed {
                    Some((text, rest)) => longer.extend([PRINTED, text.trim(), rest]),
                    None => longer.extend([start, piece]),
                }
            }
            filled = longer;
        }
        filled
    }

    pub fn in_file(self, file: &str) -> Self {
        Self {
            file: Some(file.into()),
            ..self
        }
    }

    /// Why, if `pinned_to` is this release.
    pub fn reason(&self, pinned_to: Option<Version>) -> Option<Reason> {
        let text = format!(
            "{} names Kubernetes {}, which the fix does not suit: raise the pin first.",
            self.file.as_deref().unwrap_or("The file"),
            self.version
        );
        (pinned_to == Some(self.version)).then(|| Reason::new(Applicability::Unsafe, text))
    }
}

/// What stands before and after the end of a substitution, which may hold others.
fn split_at_end(text: &str, end: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    text.split_once(|character| {
        let is_end = character == end && depth == 0;
        depth += i32::from(character == '(') - i32::from(character == ')');
        is_end
    })
}

/// The name and the value of the last assignment in a line.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (head, value) = line.rsplit_once('=')?;
    Some((
        head.trim_end_matches([' ', ':', '?'])
            .rsplit(|c| !shell::is_in_name(c))
            .next()?,
        value,
    ))
}

/// The variable before the colon with which a text ends.
fn variable_of_image(before: &str) -> Option<&str> {
    let image = before
        .trim_end_matches(|c| "v\"".contains(c) || PRINTED.contains(c))
        .strip_suffix(':')?;
    Some(Reference::at_start(&image[image.rfind('$')?..])?.name)
}

fn reach(line: &str, at: usize) -> &str {
    &line[line.ceil_char_boundary(at.saturating_sub(REACH))..at]
}

/// The version whose `1.` stands between two texts, and what follows it.
fn number<'l>(before: &str, rest: &'l str) -> Option<(Version, &'l str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let after = rest.trim_start_matches(is_digit);
    let minor = &rest[..rest.len() - after.len()];
    let suffix = after.strip_prefix('.').unwrap_or(after).trim_start_matches(is_digit);
    let is_address = suffix.strip_prefix('.').is_some_and(|more| more.starts_with(is_digit));
    if minor.len() > 2 || is_address || before.ends_with(|c| is_digit(c) || c == '.') {
        return None;
    }
    Some((Version::kubernetes(minor.parse().ok()?), suffix))
}

/// Whether a version follows packages that are not spelt out there: those of a loop, of braces, or of apt's preferences.
fn is_of_any_package(before: &str) -> bool {
    let name = before.trim_end_matches(['"', '\'']).strip_suffix(['=', '-']);
    let word = name.and_then(|name| name.rsplit(' ').next()).unwrap_or_default();
    before.ends_with("Pin: version ") || before.contains("install ") && word.contains(['$', '{'])
}

/// In a text that installs Kubernetes, a version with no name of its own may reach the installer in any way.
fn nameless_versions(source: &str) -> Vec<Version> {
    const CREATORS: [&str; 4] = ["create cluster ", "cluster create", "clusters create", "aks create"];
    const MANAGERS: [&str; 6] = ["apt", "yum", "dnf", "snap", "zypper", "package"];
    /// These take versions that look like those of Kubernetes.
    const OTHERS: [&str; 6] = ["helm", "HELM", "cilium", "istio", "golang", "echo"];
    let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    if !(has_any(source, &["kubeadm", "kubelet"]) && has_any(source, &MANAGERS) || has_any(source, &CREATORS)) {
        return Vec::new();
    }
    let commands = source.replace("\\\r\n", " ").replace("\\\n", " ");
    let lines = commands.lines().filter_map(|line| line.split(" #").next());
    let mut versions = Vec::new();
    for line in lines.filter(|line| !line.trim_start().starts_with('#') && !has_any(line, &OTHERS)) {
        for (at, _) in line.match_indices("1.") {
            let before = reach(line, at);
            // The name of a key or of an option is the version's own.
            let head = before.trim_end_matches(['v', '"', '\'']);
            let is_value = head.ends_with(": ") || head.ends_with("= ");
            let joined = if is_value {
                head.trim_end_matches([' ', '='])
            } else {
                head
            };
            let word = joined.rsplit(' ').next().unwrap_or_default();
            let mut names = word.split(|c: char| !c.is_ascii_alphabetic());
            if names.all(|name| name.is_empty() || is_filler(&name.to_lowercase())) {
                versions.extend(number(before, &line[at + 2..]).map(|(version, _)| version));
            }
        }
    }
    versions.retain(|version| *version >= FIRST_HIGH);
    versions
}

fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().any(|filler| filler == word)
}

/// Spells the `1.` out that a variable such as `MAJOR` stands for.
fn with_major(source: &str) -> Cow<'_, str> {
    let mut spelled = Cow::Borrowed(source);
    if !source.contains("MAJOR") && !source.contains("major") {
        return spelled;
    }
    let lines = source.lines().filter(|line| line.to_lowercase().contains("major"));
    let names = lines
        .filter_map(assignment)
        .filter(|(_, value)| value.trim_matches(['"', '\'', ' ']) == "1");
    for (name, _) in names.take(MAX_MAJORS) {
        spelled = spelled
            .replace(&format!("${name}."), "1.")
            .replace(&format!("${{{name}}}."), "1.")
            .into();
    }
    spelled
}

/// Mirrors keep the layout of Kubernetes' package repositories, with or without its colons.
fn is_of_repository(before: &str) -> bool {
    before.replace("%3A", "").replace(':', "").ends_with("/core/stable/v")
}

fn is_of_branch(line: &str, at: usize) -> bool {
    let after = &line[at..line.floor_char_boundary(at + REACH)];
    line[..at].ends_with("release-")
        && [reach(line, at), after]
            .iter()
            .any(|near| near.contains("kubernetes/kubernetes"))
}

/// Goes by the last name before a version.
fn is_of_kubernetes(before: &str, version: Version) -> bool {
    let before = before.to_lowercase();
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
    let words = before.rsplit(|c: char| !c.is_ascii_alphanumeric());
    // RPM puts an epoch of 0 in front.
    let mut names = words.filter(|word| !matches!(*word, "" | "0") && !is_filler(word));
    let is_high = version >= FIRST_HIGH;
    match (names.next(), names.next()) {
        (Some("proxy" | "apiserver" | "scheduler"), Some("kube")) | (Some("hyperkube" | "kubelet" | "kubeadm"), _) => {
            true
        }
        (Some("k8s" | "kubernetes" | "kube"), None) if before.contains("_ver") => true,
        (Some("manager"), Some("controller")) => is_high,
        (Some(name), _) => is_high && is_in(OF_KUBERNETES, name),
        // A file of that name mostly has the project's own.
        (None, _) if before.contains(PRINTED) => false,
        // A variable that is called no more than `VERSION`. In YAML, such a key belongs to whatever stands above it.
        (None, _) => is_high && before.contains('=') && (before.contains("version") || before.contains("release")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_counts_if_the_name_before_it_is_of_kubernetes() {
        for line in [
            "docker run k8s.gcr.io/kube-proxy-amd64:v1.21.5",
            "curl x | INSTALL_K3S_VERSION=v1.21.2+k3s1 sh -",
            "apt-get install -y kubelet=1.21.2-00",
            "V=$(apt-cache madison kubeadm | grep 1.21 | head -1)",
            "MAJOR=1\nMINOR=21\napt-get install kubelet=${MAJOR}.$MINOR.2-00",
            "wget https://dl.k8s.io/release/v1.21.0/bin/linux/amd64/kubelet",
            "deb https://pkgs.k8s.io/core:/stable:/v1.21/deb/ /",
            "kind create cluster --image kindest/node:v1.21.1",
            "minikube start --kubernetes-version v1.21.1",
            "VERSION=${VERSION:-1.21.3}",
            "kube_version: 1.21.3",
            "IMAGE=k8s.gcr.io/kube-proxy\nTAG=v1.21.3\ndocker run ${IMAGE}:${TAG}",
            "V=1.21.3\napt-get install kubelet=${V}-00",
            ": \"${V:=1.21.2}\"; apt-get install kubelet=$V-00",
            "MINOR=21\napt-get install kubelet=1.${MINOR}.2-00",
            "apt-get install -y kube{let,adm,ctl}=1.21.2-00",
            "yum install {kubelet,kubectl}-1.21.2",
            "for p in kubelet kubectl; do\n  apt-get install \"$p=1.21.2-00\"\ndone",
            "baseurl=https://mirror.example.com/kubernetes-new/core/stable/v1.21/rpm/",
            "deb https://mirror.example.com/core%3A/stable%3A/v1.21/deb/ /",
            "Default: /aws/service/eks/optimized-ami/1.21/amazon-linux-2/recommended/image_id",
            "eksctl create cluster --name a \\\n  --version 1.21 --nodes 2",
            "- apt: {name: '{{ item }}=1.21.2-00'}\n  loop: [kubeadm]",
            "- snap:\n    name: kubeadm\n    channel: 1.21/stable",
            "get() { apt-get install kubeadm=$1-00; }\nget 1.21.2",
            "yum install kubeadm-0:1.21.2-0",
            "az aks create -g a -n b -k 1.21.2",
            "doctl kubernetes cluster create a --version 1.21.2-do.0",
            "Package: kubelet\nPin: version 1.21.*",
            "git clone -b release-1.21 https://example.com/kubernetes/kubernetes",
        ] {
            assert_eq!(
                NamedRelease::of(line).map(|release| release.version),
                Some(Version::kubernetes(21)),
                "{line}"
            );
        }
        for line in [
            "# kubelet 1.21",
            "GO_VERSION=1.21",
            "KUBECTL_VERSION=1.21.0",
            "image: k8s.gcr.io/coredns:1.11.1",
            "APISERVER=1.21.0.4",
            "apt install kubeadm nginx=1.21.0\ngo_version: 1.21\nhelm install a b \\\n  --version 1.21.0",
            "kubectl create deployment a --image=nginx:1.21",
            "  version: 1.21.0",
            "for p in golang; do apt-get install $p=1.21.2; done",
            "git clone -b release-1.21 https://example.com/cri-o/cri-o",
        ] {
            assert_eq!(NamedRelease::of(line), None, "{line}");
        }
    }
}
