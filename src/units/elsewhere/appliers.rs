//! What it means for a fix that some script applies its file, and with which program.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::components::Setting;
use super::file::OtherFile;
use super::globs::MAX_TRIED;
use super::index::OtherFiles;
use super::sets::glob_of;
use crate::rules::Limit;
use crate::syntax::yaml;
use crate::units::draft::{Draft, Fault};
use crate::units::kustomize::Outside;
use crate::units::readers::file_name;
use crate::units::source::Source;

/// As a variable, a download, an image or a module names it.
static OLD_KUSTOMIZE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let between = r#"(?:[-_ ]?ver(?:sion)?|/releases/download|/v3|\.sh)?["' :?=_/@-]+v?"#;
    Regex::new(&format!(r"(?i-u)kustomize{between}[123]\.[0-9]+\.[0-9]")).ok()
});

impl Outside for OtherFiles<'_> {
    /// It names the file, or applies its folder as it is.
    fn is_applied_alone(&self, path: &Path) -> bool {
        let naming = self.naming_path(&file_name(&path.to_string_lossy()), path, MAX_TRIED);
        naming.iter().any(|file| !file.is_patch() && !file.is_kustomization())
            || self.deployments().of_path(&glob_of(path)).any(|one| one.is_plain)
    }

    fn old_builder(&self, path: &Path) -> Option<&str> {
        let pinned = self.old_kustomize.get_or_init(|| {
            let regex = OLD_KUSTOMIZE.as_ref()?;
            self.all()
                .iter()
                .position(|file| file.may_run_commands() && regex.is_match(file.text()))
        });
        let glob = glob_of(path);
        let by_kubectl = self.deployments().of_path(&glob).find(|one| one.is_built_by_kubectl);
        Some(&self.all()[by_kubectl.map(|one| one.script).or(*pinned)?].name)
    }

    fn expander(&self) -> Option<&str> {
        let expands_file = |line: &str| {
            let before = line.split_once("envsubst").map(|(before, _)| before.trim_start());
            before.is_some_and(|before| !before.starts_with('#') && !before.contains("kustomize "))
        };
        let expands = |file: &OtherFile| file.may_run_commands() && file.text().lines().any(expands_file);
        let number = self.expander.get_or_init(|| self.all().iter().position(expands));
        Some(&self.all()[(*number)?].name)
    }
}

impl OtherFiles<'_> {
    /// A Pod that runs a component is taken for a static one, but not if a client or a build gets its file.
    pub(super) fn judge_pods(&self, draft: &mut Draft, sources: &[Source], is_plain: bool) {
        // A build may as well be for the kubelet's folder.
        let has_likely_static = |source: &Source| {
            let text = source.readable_text();
            let mut documents = yaml::documents(text.as_str()).map(|span| &text.as_str()[span]);
            documents.any(|own| yaml::plain_value(own, "kind") == Some("Pod") && own.contains("hostNetwork: true"))
        };
        let is_built = LazyCell::new(|| !is_plain && !sources.iter().any(has_likely_static));
        for diagnostic in draft.diagnostics.iter().filter(|one| one.is_accepted()) {
            let (finding, source) = (&diagnostic.finding, &sources[diagnostic.file.0]);
            let is_of_pod = finding.object.as_ref().is_some_and(|object| object.kind == "Pod");
            let is_applied = || *is_built || self.deployments().of_path(&glob_of(&source.path)).next().is_some();
            if is_of_pod && Setting::of(finding).is_some() && !source.scope().holds_static_pods && is_applied() {
                draft
                    .faults
                    .push(Fault::of_fix(diagnostic.id(), Limit::PodOfApi.reason()));
            }
        }
    }
}
