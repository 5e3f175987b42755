//! What a script, or the file of a tool that is not followed, has Helm do with a chart of the tree.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use hashbrown::HashSet;

/// What Terraform, Skaffold and Ansible say of a chart that comes from a chart repository.
const OF_PUBLISHED: [&[&str]; 4] = [
    &["helm_release", "repository"],
    &["helm_release", "oci://"],
    &["remoteChart"],
    &["chart_ref", "chart_version"],
];
/// Under `manifests`, Skaffold runs `helm template`.
const OF_SKAFFOLD: [&str; 3] = ["skaffold/", "\nmanifests:", "chartPath"];

#[derive(Clone, Copy)]
pub struct HelmCalls<'t> {
    pub text: &'t str,
    /// Those of the folders of the tree's charts.
    pub chart_names: &'t HashSet<OsString>,
}

impl HelmCalls<'_> {
    /// Whether it gives a chart's own values file to another chart, or to a published version.
    pub fn borrows(self, values_file: &Path) -> bool {
        let mut parts = values_file.iter().rev().map(OsStr::to_string_lossy);
        let (Some(name), Some(folder)) = (parts.next(), parts.next()) else {
            return false;
        };
        let folder = format!("{folder}/");
        let names_file = |text: &str| text.split(&folder).skip(1).any(|rest| may_start_with(rest, &name));
        let borrows = |command: &str| {
            let names_other_chart = || self.charts_in(command).any(|chart| !lies_in(values_file, chart));
            names_file(command) && (command.contains("--version") || names_other_chart())
        };
        names_file(self.text)
            && (self.has_command("helm ", borrows) || OF_PUBLISHED.iter().any(|signs| self.has_all(signs)))
    }

    /// Whether it applies or stores what Helm prints, without a cluster, of the chart with this template.
    pub fn renders_offline(self, template: &Path) -> bool {
        let names_chart = |text: &str| self.charts_in(text).any(|chart| lies_in(template, chart));
        let renders = |command: &str| {
            let has_any = |words: &[&str]| words.iter().any(|word| command.contains(word));
            command.contains("helm template")
                && !has_any(&["--validate", "--dry-run=server", "--kube-version", "/dev/null"])
                && has_any(&[" apply", " create", " deploy", ">", "--output-dir"])
                && (names_chart(command) || command.contains(" . "))
        };
        self.has_command("helm template", renders) || self.has_all(&OF_SKAFFOLD) && names_chart(self.text)
    }

    fn has_all(self, signs: &[&str]) -> bool {
        signs.iter().all(|sign| self.text.contains(sign))
    }

    /// Only a text with the `sign` is looked at.
    fn has_command(self, sign: &str, test: impl Fn(&str) -> bool) -> bool {
        self.text.contains(sign) && self.text.replace("\\\n", " ").lines().any(test)
    }

    /// The names of the charts at which the paths in a text end.
    fn charts_in(self, text: &str) -> impl Iterator<Item = &OsStr> {
        let paths = text.split_whitespace().filter(|word| word.contains('/'));
        let names = paths.filter_map(|path| Path::new(path.trim_matches(['"', '\''])).file_name());
        names.filter(move |name| self.chart_names.contains(*name))
    }
}

/// The values files that a script gives to Helm, and whose names do not show that they are YAML.
pub fn odd_values_files(text: &str) -> BTreeSet<&str> {
    let is_of_helm = text.contains("helm ") || text.contains("HELM");
    let words = text
        .split([' ', '\n', '=', '"', '\'', ','])
        .filter(move |word| is_of_helm && !word.is_empty());
    let pairs = words.clone().zip(words.skip(1));
    let files = pairs.filter_map(|(option, file)| ["-f", "--values"].contains(&option).then_some(file));
    // What follows a variable may be a path from any folder above the script.
    let paths = files.filter_map(|file| match file.starts_with('$') {
        true => Some(file.split_once('/')?.1),
        false => Some(file),
    });
    paths
        .filter(|path| !path.starts_with(['/', '-']) && !path.ends_with("ml"))
        .collect()
}

fn lies_in(file: &Path, chart: &OsStr) -> bool {
    file.iter().any(|part| part == chart)
}

/// A variable or a wildcard may stand for the rest of the name.
fn may_start_with(text: &str, name: &str) -> bool {
    let common = text.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    common == name.len() || text.as_bytes().get(common).is_some_and(|next| b"${*".contains(next))
}
