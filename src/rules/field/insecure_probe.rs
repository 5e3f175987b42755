//! Probes of the plain-HTTP port that the scheduler and the controller manager no longer open.

use std::borrow::Cow;

use serde_json::json;

use crate::catalog::{Component, Version};
use crate::diagnostic::{Finding, Proposal, Severity, Site};
use crate::rules::args::container::{ContainerArguments, ListedWord};
use crate::rules::context::Context;
use crate::rules::marker::is_marker;
use crate::rules::pinned;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::stand_in;
use crate::syntax::yaml::{Id, Place, Tree};

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
spec:
  hostNetwork: true
  containers:
    - command: [kube-scheduler, --bind-address=127.0.0.1]
      livenessProbe:
        httpGet: {host: 127.0.0.1, path: /healthz, port: 10251, scheme: HTTP}
";

pub static RULE: Rule = Rule {
    id: "field/insecure-probe",
    summary: "A probe asks a plain-HTTP port that has closed: the API server's in 1.20, the controller manager's in \
        1.22 or the scheduler's in 1.23.",
    details: &["The fix probes the secure port, if the arguments show that the probe can reach it."],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/96216"],
    applies_from: Version::kubernetes(20),
    triggers: Triggers::Any(&[
        &[Term::Text("kube-apiserver"), Term::Text("Probe")],
        &[Term::Text("10251"), Term::Text("Probe")],
        &[Term::Text("10252"), Term::Text("Probe")],
    ]),
    checks: &[Check::Pod(check)],
};

/// A component's default ports.
struct Listener {
    component: Component,
    insecure_port: &'static str,
    secure_port: &'static str,
    closed_in: Version,
}

const LISTENERS: [Listener; 3] = [
    Listener {
        component: Component::ApiServer,
        insecure_port: "8080",
        secure_port: "6443",
        closed_in: Version::kubernetes(20),
    },
    Listener {
        component: Component::Scheduler,
        insecure_port: "10251",
        secure_port: "10259",
        closed_in: Version::kubernetes(23),
    },
    Listener {
        component: Component::ControllerManager,
        insecure_port: "10252",
        secure_port: "10257",
        closed_in: Version::kubernetes(22),
    },
];

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    for container in pod.containers(tree) {
        let Some(ContainerArguments { component, words }) = ContainerArguments::read(tree, container) else {
            continue;
        };
        let is_closed = |own: &&Listener| own.component == component && own.closed_in <= cx.settings.target;
        let Some(listener) = LISTENERS.iter().find(is_closed) else {
            continue;
        };
        let flags = Flags::read(tree, &words);
        if flags.value("--secure-port") == Some(listener.insecure_port) {
            continue;
        }
        let keeps_old_image =
            pinned::of_container(tree, pod.object, container).is_some_and(|own| own < listener.closed_in);
        for name in PROBES {
            let Some(probe) = tree.get(container, name) else {
                continue;
            };
            let Some(action) = tree.get(probe, "httpGet").or(tree.get(probe, "tcpSocket")) else {
                continue;
            };
            let is_insecure =
                |port: &Id| port_number(tree, container, *port).as_deref() == Some(listener.insecure_port);
            let Some(port) = tree.get(action, "port").filter(is_insecure) else {
                continue;
            };
            let mut finding = listener.finding(name, Site::of(tree, port));
            // A sidecar often answers for the API server on this port.
            let may_have_sidecar =
                component == Component::ApiServer && tree.items_at(pod.node, "spec.containers").len() > 1;
            if keeps_old_image || may_have_sidecar {
                finding.severity = Severity::Warning;
            }
            let proposal = listener.probe_secure_port(tree, probe, action, &flags);
            cx.propose(tree, finding, proposal);
        }
    }
}

/// A probe may give the name of one of the container's ports.
fn port_number<'t>(tree: &'t Tree, container: Id, port: Id) -> Option<Cow<'t, str>> {
    let written = tree.str(port)?;
    let mut declared = tree.items_at(container, "ports").into_iter();
    match declared.find(|own| tree.str_at(*own, "name") == Some(written)) {
        Some(named) => tree.canonical(tree.get(named, "containerPort")?),
        None => tree.canonical(port),
    }
}

/// A container's arguments, with `--flag=value` as two words.
struct Flags {
    words: Vec<String>,
    are_all_known: bool,
}

impl Flags {
    fn read(tree: &Tree, listed: &[ListedWord]) -> Self {
        let texts = listed.iter().filter_map(|word| tree.str(word.node));
        let is_known = |word: &ListedWord| {
            let name = tree.str(word.node).and_then(|text| text.split('=').next());
            name.is_some_and(|name| !stand_in::is_dynamic(name) && !is_marker(name))
                && !tree.is_open(tree.parent(tree.parent(word.node)))
        };
        Self {
            words: texts.flat_map(|text| text.splitn(2, '=')).map(str::to_owned).collect(),
            are_all_known: listed.iter().all(is_known),
        }
    }

    fn value(&self, flag: &str) -> Option<&str> {
        let at = self.words.iter().rposition(|word| word.replace('_', "-") == flag)?;
        self.words.get(at + 1).map(String::as_str)
    }

    /// Whether the secure port answers this request from anyone.
    fn admit(&self, host: Option<&str>, path: Option<&str>) -> bool {
        let is_reached = self
            .value("--bind-address")
            .is_none_or(|address| matches!(address, "0.0.0.0" | "::") || Some(address) == host);
        let open_paths = self.value("--authorization-always-allow-paths").unwrap_or("/healthz");
        self.are_all_known && is_reached && path.is_none_or(|path| open_paths.split(',').any(|own| own == path))
    }
}

impl Listener {
    fn finding(&self, probe: &str, site: Site) -> Finding {
        let headline = format!(
            "The `{probe}` asks port {}, which {} no longer opens from {}; probe the secure port, {} by default.",
            self.insecure_port,
            self.component.name(),
            self.closed_in,
            self.secure_port
        );
        Finding::error(RULE.id, site, headline).since(self.closed_in)
    }

    fn probe_secure_port(&self, tree: &mut Tree, probe: Id, action: Id, flags: &Flags) -> Proposal {
        let is_http = tree.get(probe, "httpGet").is_some();
        if is_http && self.component == Component::ApiServer {
            return Proposal::safe()
                .manual_because("The secure port answers a probe only if anonymous requests may ask.");
        }
        let path = is_http.then(|| tree.str_at(action, "path").unwrap_or("/"));
        let port = flags.value("--secure-port").unwrap_or(self.secure_port).parse::<u16>();
        let (Ok(port @ 1..), true) = (port, flags.admit(tree.str_at(action, "host"), path)) else {
            return Proposal::safe().manual_because("The arguments do not show that the secure port would answer it.");
        };
        tree.set(action, "port", &json!(port), Place::End);
        if is_http {
            tree.set(action, "scheme", &json!("HTTPS"), Place::After("port"));
        }
        Proposal::safe()
    }
}
