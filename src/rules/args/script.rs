//! Components' arguments in shell scripts, systemd units and environment files.

use super::words::{self, Word, unquoted};
use super::{base_name, component_of_command};
use crate::catalog::Component;
use crate::catalog::Version;
use crate::finding::{Finding, Fix};
use crate::rules::Context;
use crate::syntax::shell::{self, HereDocument};
use crate::syntax::text::{self, Edit, Span};

/// The component whose arguments a variable holds, by the names that kubeadm and the distributions use.
fn component_of_variable(name: &str) -> Option<Component> {
    let name = name.trim_end_matches('+');
    let prefixes = [
        ("KUBELET_", Component::Kubelet),
        ("KUBE_APISERVER_", Component::ApiServer),
        ("KUBE_API_", Component::ApiServer),
        ("KUBE_CONTROLLER_MANAGER_", Component::ControllerManager),
        ("KUBE_SCHEDULER_", Component::Scheduler),
        ("KUBE_PROXY_", Component::Proxy),
    ];
    let (rest, component) = prefixes
        .into_iter()
        .find_map(|(prefix, component)| Some((name.strip_prefix(prefix)?, component)))?;
    let is_its_own = match component {
        // The kubelet's come in many groups, but KUBELET_IMAGE_ARGS and its like go to whatever runs its image.
        Component::Kubelet => !["IMAGE_ARGS", "RUN_ARGS", "DOCKER", "RKT"]
            .iter()
            .any(|part| rest.contains(part)),
        _ => !rest
            .trim_start_matches("EXTRA_")
            .trim_start_matches("TEST_")
            .contains('_'),
    };
    is_its_own.then_some(component)
}

/// The component of k3s's and RKE2's `kubelet-arg` and its kin.
pub fn component_of_k3s_key(key: &str) -> Option<Component> {
    Component::named(key.trim_end_matches('+').strip_suffix("-arg")?)
}

/// Reviews every command of a script. Returns its edits, and its here-documents for the caller to read.
pub fn check(cx: &mut Context, source: &str, script: Span) -> (Vec<Edit>, Vec<HereDocument>) {
    let mut checker = Checker {
        cx,
        source,
        edits: Vec::new(),
    };
    let here_documents = checker.script(script, 0);
    (checker.edits, here_documents)
}

struct Checker<'k, 'c> {
    cx: &'k mut Context<'c>,
    source: &'k str,
    edits: Vec<Edit>,
}

impl Checker<'_, '_> {
    fn commands(&self, span: &Span) -> (Vec<Vec<Span>>, Vec<HereDocument>) {
        let script = shell::split(&self.source[span.clone()]);
        let moved = |inner: &Span| text::shift(inner, span.start);
        let commands = script
            .commands
            .iter()
            .map(|command| command.words.iter().map(moved).collect())
            .collect();
        (
            commands,
            script
                .here_documents
                .iter()
                .map(|here| HereDocument {
                    opening: moved(&here.opening),
                    body: moved(&here.body),
                })
                .collect(),
        )
    }

    fn script(&mut self, span: Span, depth: usize) -> Vec<HereDocument> {
        let (commands, here_documents) = self.commands(&span);
        commands.into_iter().for_each(|words| self.command(words, depth));
        here_documents
    }

    /// What lies inside a word's quotes, from `skip` bytes into it.
    fn inside(&self, word: &Span, skip: usize) -> Span {
        let text = &self.source[word.start + skip..word.end];
        let quoted = text.len() >= 2 && text.starts_with(['"', '\'']) && text.ends_with(&text[..1]);
        word.start + skip + usize::from(quoted)..word.end - usize::from(quoted)
    }

    fn command(&mut self, mut words: Vec<Span>, depth: usize) {
        let source = self.source;
        if let Some(directive) = ["ExecStart=", "ExecStartPre=", "Environment="]
            .iter()
            .find(|directive| source[words[0].clone()].starts_with(**directive))
        {
            let value = &source[words[0].start + directive.len()..words[0].end];
            words[0].start = words[0].end - value.trim_start_matches(['-', '@', '+', '!']).len();
        }
        let texts: Vec<&str> = words.iter().map(|word| unquoted(&source[word.clone()])).collect();
        if let Some((component, first)) = component_of_command(&texts) {
            return self.arguments(Some(component), &words, first);
        }
        if let Some(init) = texts
            .windows(2)
            .position(|pair| base_name(pair[0]) == "kubeadm" && pair[1] == "init")
        {
            let has_key_gate = texts.iter().any(|word| word.contains("PublicKeysECDSA"));
            let limit = has_key_gate.then_some((
                Fix::None,
                "PublicKeysECDSA becomes `encryptionAlgorithm` in a configuration file.",
            ));
            let outer = self.cx.scope.limit;
            self.cx.scope.limit = outer.max(limit);
            self.arguments(None, &words, init);
            self.cx.scope.limit = outer;
        }
        if let Some(run) = texts
            .windows(2)
            .position(|pair| base_name(pair[0]) == "kubectl" && pair[1] == "run")
        {
            self.kubectl_run(&words[run..], &texts[run..]);
        }
        for (index, word) in words.iter().enumerate() {
            let whole = self.inside(word, 0);
            let (name, value) = match source[whole.clone()].split_once('=') {
                Some((name, _)) => (name, Some(self.inside(&whole, name.len() + 1))),
                None => (texts[index], None),
            };
            let separate = words.get(index + 1).map(|next| self.inside(next, 0));
            if let Some((component, value)) = component_of_variable(name).zip(value.clone()) {
                // In an environment file, and in an array, the value goes on to the end of the command.
                if value == (word.start + name.len() + 1..word.end)
                    && (value.is_empty() || source[value.clone()].starts_with("--"))
                {
                    let rest: Vec<Span> = std::iter::once(value)
                        .chain(words[index + 1..].iter().cloned())
                        .filter(|word| !word.is_empty())
                        .collect();
                    return self.arguments(Some(component), &rest, 0);
                }
                self.argument_string(component, &value);
            } else if let Some(value) = value
                .clone()
                .or(separate.clone())
                .filter(|_| name == "--kubelet-extra-args")
            {
                self.argument_string(Component::Kubelet, &value);
            } else if let Some(component) = name.strip_prefix("--").and_then(component_of_k3s_key) {
                self.k3s_argument(component, &words, index, value.is_none(), value.or(separate));
            } else if let Some(script) = separate
                .filter(|_| name == "-c" && depth < 3 && index > 0 && base_name(texts[index - 1]).ends_with("sh"))
            {
                self.script(script, depth + 1);
            }
        }
    }

    fn argument_string(&mut self, component: Component, value: &Span) {
        let words = self.commands(value).0.concat();
        self.arguments(Some(component), &words, 0);
    }

    fn changes(&mut self, component: Option<Component>, words: &[Span], bare: bool) -> Vec<(usize, Option<String>)> {
        let words: Vec<Word> = words
            .iter()
            .map(|word| Word {
                text: &self.source[word.clone()],
                span: word.clone(),
                is_verbatim: true,
            })
            .collect();
        words::check(self.cx, component, &words, bare)
    }

    fn arguments(&mut self, component: Option<Component>, words: &[Span], first: usize) {
        let changes = self
            .changes(component, &words[first..], false)
            .into_iter()
            .map(|(index, new)| (index + first, new))
            .collect();
        self.edits.extend(shell::edits(self.source, words, changes));
    }

    /// `--kubelet-arg=a=b` or `--kubelet-arg a=b`: the flag goes with the argument that it carries.
    fn k3s_argument(
        &mut self,
        component: Component,
        words: &[Span],
        index: usize,
        is_separate: bool,
        value: Option<Span>,
    ) {
        let Some(value) = value else { return };
        match self.changes(Some(component), std::slice::from_ref(&value), true).pop() {
            Some((_, Some(new))) => self.edits.push(Edit::new(value, new)),
            Some((_, None)) => {
                // Each takes the blanks before it, so that two in a row do not claim the same ones.
                let start = index
                    .checked_sub(1)
                    .map_or(words[index].start, |previous| words[previous].end);
                self.edits
                    .push(Edit::new(start..words[index + usize::from(is_separate)].end, ""));
            }
            None => {}
        }
    }

    fn kubectl_run(&mut self, words: &[Span], texts: &[&str]) {
        let own = texts
            .iter()
            .take_while(|word| **word != "--")
            .position(|word| matches!(word.split('=').next(), Some("-f" | "--filename")));
        if let Some(index) = own.filter(|_| self.cx.reaches(37)) {
            let message = "`kubectl run` ignores `-f` and `--filename`, which are deprecated since 1.37; to create what the file holds, use `kubectl apply -f`.";
            self.cx.offer(
                Finding::deprecation("flag/kubectl-run-filename", words[index].clone(), message)
                    .since(Version::kubernetes(37)),
            );
        }
    }
}
