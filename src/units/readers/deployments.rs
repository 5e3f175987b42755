//! Commands that apply or render files and whole folders.

use super::commands::{Call, Commands};
use super::index::{Readers, file_name};
use super::paths::Deployment;
use super::programs;
use crate::syntax::shell::Glob;

const FILE_OPTIONS: [&str; 4] = ["-f", "--filename", "-k", "--kustomize"];
const DESTINATION_OPTIONS: [&str; 5] = ["-n", "--namespace", "--context", "--kube-context", "--kubeconfig"];
const OUTPUT_OPTIONS: [&str; 2] = ["-o", "--output"];
const OF_HELM: [&str; 3] = ["install", "upgrade", "template"];

/// Whether a text may hold such a command.
pub fn may_deploy(text: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has(&["apply", "create -", "replace -"]) && has(&[" -f", " -k", "--filename", "--kustomize"])
        || has(&["helm", "HELM"]) && has(&OF_HELM)
        || has(&["kustomize", "KUSTOMIZE"])
}

/// The values of some options, as they are written.
fn values_of<'c>(commands: Commands<'c>, call: &Call, options: &[&str]) -> Vec<&'c str> {
    let value = |at: usize| match call.words[at].split_once('=') {
        Some((option, _)) if options.contains(&option) => Some(commands.written(call.ids[at]).split_once('=')?.1),
        None if options.contains(&call.words[at]) => Some(commands.written(*call.ids.get(at + 1)?)),
        _ => None,
    };
    (1..call.words.len()).filter_map(value).collect()
}

/// The words after a subcommand that are neither an option nor its value, as they are written.
fn operands_after<'c>(commands: Commands<'c>, call: &Call, subcommands: &[&str]) -> Option<Vec<&'c str>> {
    let start = 1 + call.words.iter().skip(1).position(|word| subcommands.contains(word))?;
    let is_value = |at: usize| {
        FILE_OPTIONS
            .iter()
            .chain(&DESTINATION_OPTIONS)
            .chain(&OUTPUT_OPTIONS)
            .any(|one| *one == call.words[at - 1])
    };
    let places = (start + 1..call.words.len()).filter(|at| !call.words[*at].starts_with('-') && !is_value(*at));
    Some(places.map(|at| commands.written(call.ids[at])).collect())
}

/// Helm's operands, less the name of a release, which a folder may have too.
fn without_release(mut operands: Vec<&str>) -> Vec<&str> {
    if let [name, chart, ..] = operands[..]
        && !name.contains(['/', '.', '$'])
        && chart.contains('/')
        && !chart.contains(['=', '$'])
        && !chart.ends_with("ml")
    {
        operands.remove(0);
    }
    operands
}

impl Readers {
    /// Returns the name of the command's output and the path that it comes from, if it prints the objects of a folder.
    pub(super) fn add_deployment(&mut self, commands: Commands, call: &Call) -> Option<(String, String)> {
        let or_here = |paths: Vec<_>| if paths.is_empty() { vec!["."] } else { paths };
        let (paths, prints) = match call.name() {
            _ if !self.is_of_other_file() => return None,
            "helm" => (
                without_release(operands_after(commands, call, &OF_HELM)?),
                call.has_option(&["template"]),
            ),
            "kustomize" => (or_here(operands_after(commands, call, &["build"])?), true),
            _ if call.has_option(&["apply", "create", "replace"]) => (
                values_of(commands, call, &FILE_OPTIONS),
                programs::only_prints(&call.words),
            ),
            _ if programs::runs_client(&call.words) => (or_here(operands_after(commands, call, &["kustomize"])?), true),
            _ => return None,
        };
        let paths = Vec::from_iter(paths.into_iter().filter(|path| *path != "-"));
        let post_renderer = values_of(commands, call, &["--post-renderer"]).pop();
        let output = ((prints || post_renderer.is_some()) && !paths.is_empty()).then(|| self.name_text());
        if let Some(output) = &output {
            self.uses(output).is_rendered = true;
            if post_renderer.is_some_and(|program| !program.contains("kubelift")) {
                self.rewrite(output, "Helm's post-renderer");
            }
            for target in values_of(commands, call, &OUTPUT_OPTIONS) {
                self.copy(output, &file_name(target));
            }
        }
        let is_folder = |path: &&&str| path.contains(['/', '.']) && !path.contains('=');
        let origin = paths
            .iter()
            .find(is_folder)
            .or(paths.last())
            .map(|path| (*path).to_owned());
        let destination = values_of(commands, call, &DESTINATION_OPTIONS).join(" ");
        let plain = values_of(commands, call, &["-f", "--filename"]);
        self.deployments.extend(paths.into_iter().map(|path| Deployment {
            is_plain: plain.contains(&path),
            is_built_by_kubectl: !plain.contains(&path) && !["helm", "kustomize"].contains(&call.name()),
            path: path.to_owned(),
            destination: destination.replace(['"', '\'', '{', '}'], ""),
            output: output.clone(),
        }));
        output.filter(|_| prints).zip(origin)
    }

    /// Each, with the files or folders that it may mean. An empty one is the folder that the script runs in.
    pub fn deployments(&self) -> impl Iterator<Item = (&Deployment, Vec<Glob>)> {
        self.deployments.iter().map(|one| (one, self.paths.globs(&one.path)))
    }
}
