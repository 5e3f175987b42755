//! Which program a command line, an image or a name stands for.

use crate::catalog::Component;
use crate::syntax::text::Span;

/// Programs that run the rest of their command line, and the shell's words before a command.
const WRAPPERS: [&str; 12] = [
    "exec",
    "sudo",
    "env",
    "nohup",
    "time",
    "nice",
    "then",
    "do",
    "else",
    "go-runner",
    "kube-log-runner",
    "dumb-init",
];

/// One command of a script.
pub struct ScriptCommand<'c> {
    /// Without their quotes.
    pub words: &'c [&'c str],
    /// Where each word stands, quotes included.
    pub spans: &'c [Span],
}

impl ScriptCommand<'_> {
    /// The index of `program`, where `subcommand` follows it after any options.
    pub fn find(&self, program: &str, subcommand: &str) -> Option<usize> {
        (0..self.words.len())
            .find(|at| base_name(self.words[*at]) == program && leads_to(&self.words[at + 1..], subcommand))
    }
}

fn leads_to(words: &[&str], subcommand: &str) -> bool {
    let mut may_be_value = false;
    for word in words {
        if *word == subcommand {
            return true;
        }
        let is_option = word.starts_with('-');
        if !is_option && !may_be_value {
            return false;
        }
        may_be_value = is_option && !word.contains('=');
    }
    false
}

/// A command line that starts a component.
#[derive(Clone, Copy)]
pub struct Launch {
    pub component: Component,
    /// The index of the word at which its arguments begin.
    pub first_argument: usize,
}

impl Launch {
    /// `None` unless it is certain.
    pub fn read(words: &[&str]) -> Option<Self> {
        Self::read_from(words, 0)
    }

    fn read_from(words: &[&str], start: usize) -> Option<Self> {
        let at = (start..words.len()).find(|at| !is_prelude(words[*at]))?;
        let next = words.get(at + 1).copied();
        match base_name(words[at]) {
            "docker" | "podman" | "nerdctl" if next == Some("run") => {
                let image = (at..words.len()).find(|at| is_component_image(words[*at]))?;
                Self::read_from(words, image + 1)
                    .or_else(|| Some(Self::after(image, component_of_image(words[image])?)))
            }
            "kubelet-wrapper" => Some(Self::after(at, Component::Kubelet)),
            "hyperkube" => {
                let name = next?;
                let component = Component::named(name).or_else(|| Component::named(&format!("kube-{name}")))?;
                Some(Self::after(at + 1, component))
            }
            name => Some(Self::after(at, Component::named(name)?)),
        }
    }

    fn after(word: usize, component: Component) -> Self {
        Self {
            component,
            first_argument: word + 1,
        }
    }
}

/// Whether a word is a wrapper, a flag of one, or an assignment.
fn is_prelude(word: &str) -> bool {
    WRAPPERS.contains(&base_name(word))
        || word.starts_with('-')
        || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}

fn is_component_image(word: &str) -> bool {
    let has_tag = word.contains(':') && !word.contains(":/") && !word.starts_with('-');
    has_tag && (component_of_image(word).is_some() || word.contains("hyperkube"))
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

/// The component that an image's entry point runs.
pub fn component_of_image(image: &str) -> Option<Component> {
    const ARCHITECTURES: [&str; 5] = ["-amd64", "-arm64", "-arm", "-ppc64le", "-s390x"];
    let name = base_name(image).split([':', '@']).next()?;
    let plain = ARCHITECTURES.iter().find_map(|suffix| name.strip_suffix(suffix));
    Component::named(plain.unwrap_or(name))
}

/// The component whose arguments a variable holds, by the names that kubeadm and the distributions use.
pub fn component_of_variable(name: &str) -> Option<Component> {
    let name = name.trim_end_matches('+');
    if let Some(rest) = name.strip_prefix("KUBELET_") {
        // The kubelet's come in many groups, but KUBELET_IMAGE_ARGS and its like go to whatever runs its image.
        let is_for_runner = ["IMAGE_ARGS", "RUN_ARGS", "DOCKER", "RKT"]
            .iter()
            .any(|part| rest.contains(part));
        return if is_for_runner { None } else { Some(Component::Kubelet) };
    }
    let holds_arguments_of = |prefix: &str| {
        let Some(rest) = name.strip_prefix(prefix) else {
            return false;
        };
        let rest = rest.trim_start_matches("EXTRA_").trim_start_matches("TEST_");
        !rest.contains('_')
    };
    if holds_arguments_of("KUBE_APISERVER_") || holds_arguments_of("KUBE_API_") {
        Some(Component::ApiServer)
    } else if holds_arguments_of("KUBE_CONTROLLER_MANAGER_") {
        Some(Component::ControllerManager)
    } else if holds_arguments_of("KUBE_SCHEDULER_") {
        Some(Component::Scheduler)
    } else if holds_arguments_of("KUBE_PROXY_") {
        Some(Component::Proxy)
    } else {
        None
    }
}

/// The component of k3s's and RKE2's `kubelet-arg` and its kin.
pub fn component_of_k3s_key(key: &str) -> Option<Component> {
    Component::named(key.trim_end_matches('+').strip_suffix("-arg")?)
}
