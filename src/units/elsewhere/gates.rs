//! A gate on the command line overrides the one in a component's configuration file, which counts again once it goes.

use hashbrown::HashMap;

use super::index::OtherFiles;
use crate::diagnostic::{Applicability, Reason};
use crate::units::draft::{Draft, Fault};
use crate::units::source::Source;

/// The name and the value of a gate that is written as `Name=true` or `Name: true`.
fn setting(written: &str, sign: char) -> Option<(&str, bool)> {
    let (name, value) = written.split_once(sign)?;
    let value = value
        .split('#')
        .next()?
        .trim_matches([' ', '"', '\'', '\r'])
        .to_lowercase();
    Some((name.trim_matches([' ', '"', '\'']), value.parse().ok()?))
}

impl OtherFiles<'_> {
    pub(super) fn judge_gates(&self, draft: &mut Draft, sources: &[Source]) {
        let of_gates = draft
            .diagnostics
            .iter()
            .filter(|one| one.finding.rule.starts_with("gate/"));
        for diagnostic in of_gates.filter(|one| one.is_accepted()) {
            let text = sources[diagnostic.file.0].readable_text();
            let written = text
                .as_str()
                .get(diagnostic.finding.site.span.clone())
                .unwrap_or_default();
            let Some((name, value)) = setting(written, '=') else {
                continue;
            };
            if let Some(file) = self.configured_gates().get(&(name.to_owned(), !value)) {
                let reason = format!("{file} sets it the other way, which may count once this goes: delete both.");
                draft.faults.push(Fault::of_fix(
                    diagnostic.id(),
                    Reason::new(Applicability::Unsafe, reason),
                ));
            }
        }
    }

    /// By a gate and its value, the name of a kubelet's or a proxy's configuration that sets it so.
    fn configured_gates(&self) -> &HashMap<(String, bool), String> {
        self.configured_gates.get_or_init(|| {
            let mut configured = HashMap::new();
            // A file with a gate that can go has findings, and so is kept.
            for (path, text) in self
                .manifests
                .iter()
                .filter_map(|file| Some((&file.path, file.text.as_ref()?)))
            {
                let text = text.as_str();
                let is_configuration = ["KubeletConfiguration", "KubeProxyConfiguration"]
                    .iter()
                    .any(|kind| text.contains(kind));
                let gates = text
                    .split_once("featureGates")
                    .filter(|_| is_configuration)
                    .map_or("", |(_, rest)| rest);
                for (name, value) in gates
                    .split(['\n', ',', '{', '}'])
                    .filter_map(|entry| setting(entry, ':'))
                {
                    configured
                        .entry((name.to_owned(), value))
                        .or_insert_with(|| self.folders.display(path));
                }
            }
            configured
        })
    }
}
