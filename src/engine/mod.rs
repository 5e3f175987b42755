//! Runs the rules over text of any sort, and makes sure that an object is changed whole or not at all.

mod document;
mod embedded;
pub mod prefilter;
mod suppress;
pub mod templates;
mod unreadable;

use std::sync::Arc;

pub use document::epitaph;
pub use prefilter::Prefilter;
pub use suppress::Suppressions;
pub use unreadable::not_analysed;

use crate::catalog::Catalog;
use crate::finding::{Finding, Fix, Severity};
use crate::rules::args::script;
use crate::rules::config::kubeadm;
use crate::rules::{self, Context, Notes, Referee, Ruling, Scope};
use crate::settings::Settings;
use crate::syntax::stand_in;
use crate::syntax::text::{self, Edit};
use crate::syntax::yaml;
use crate::view::foreign;

/// Settings with the prefilter that goes with them.
#[derive(Clone, Debug)]
pub struct Profile {
    pub settings: Settings,
    pub prefilter: Arc<Prefilter>,
}

impl Profile {
    pub fn new(catalog: &Catalog, settings: Settings) -> Self {
        Self {
            prefilter: Arc::new(Prefilter::new(&rules::triggers(catalog, &settings))),
            settings,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Job<'j> {
    pub catalog: &'j Catalog,
    pub profile: &'j Profile,
    /// Whether the edits will be used. If not, those of plain documents are neither printed nor verified.
    pub wants_edits: bool,
    /// How many strings deep the text is.
    pub depth: usize,
}

/// What the rules made of a text.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub findings: Vec<Finding>,
    pub edits: Vec<Edit>,
    pub notes: Notes,
}

impl Analysis {
    /// Adds the analysis of a part that starts at `offset`.
    pub fn absorb(&mut self, part: Self, offset: usize) {
        self.findings.extend(part.findings.into_iter().map(|finding| Finding {
            span: text::shift(&finding.span, offset),
            ..finding
        }));
        self.edits
            .extend(part.edits.into_iter().map(|edit| edit.shifted(offset)));
        self.notes.absorb(part.notes);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    /// A shell script, a systemd unit or an environment file.
    Script,
}

impl Syntax {
    /// Goes by the first line that says anything.
    pub fn guess(source: &str) -> Self {
        let says_something = |line: &&str| {
            !line.is_empty() && !line.starts_with(['#', '%', '<']) && !line.starts_with("{{") && !line.starts_with("{%")
        };
        let first = source.lines().map(str::trim).find(says_something).unwrap_or_default();
        let key = first.split_once(':').filter(|(key, rest)| {
            !key.trim().contains([' ', '=']) && (rest.is_empty() || rest.starts_with([' ', '\t']))
        });
        let is_json_list = first
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|next| next == '{'));
        let is_yaml = key.is_some() || is_json_list || ["---", "- ", "{"].iter().any(|start| first.starts_with(start));
        if is_yaml && !source.starts_with("#!") {
            Self::Yaml
        } else {
            Self::Script
        }
    }
}

const SOPS: &str = "The file is encrypted with SOPS, and any edit would break its signature: decrypt it, fix it, and encrypt it again.";
const OTHER_LANGUAGE: &str = "kubelift does not edit this template language.";
const TOGETHER: &str = "Another document of this kubeadm file cannot move, and they share a timeout.";

/// Why a file must not be edited, if its text shows a reason.
pub fn frozen(source: &str) -> Option<&'static str> {
    let has = |needle: &str| memchr::memmem::find(source.as_bytes(), needle.as_bytes()).is_some();
    let is_ytt = has("#@ ") || has("#@overlay") || has("#@data/");
    (has("ENC[AES256_GCM,") && has("sops"))
        .then_some(SOPS)
        .or(is_ytt.then_some(OTHER_LANGUAGE))
}

/// A referee for a part of a text that starts at `offset`.
fn from_offset(referee: Referee<'_>, offset: usize) -> impl Fn(&str, usize) -> Ruling {
    move |rule, at| referee(rule, offset + at)
}

impl Job<'_> {
    /// Analyses a file or a string. `scope_at` gives the scope of the document that starts at an offset.
    pub fn text(&self, source: &str, syntax: Syntax, scope_at: &dyn Fn(usize) -> Scope, referee: Referee) -> Analysis {
        // A record must end up readable, whatever the chart's comments say.
        let comments = if scope_at(0).shape == rules::Shape::Record {
            ""
        } else {
            source
        };
        let suppressions = Suppressions::read(comments);
        let referee = |rule: &str, at: usize| match suppressions.ruling(rule, at) {
            Ruling::Allow => referee(rule, at),
            silenced => silenced,
        };
        let limit = frozen(comments).map(|why| (Fix::None, why));
        let scope_at = |offset: usize| {
            let scope = scope_at(offset);
            Scope {
                limit: scope.limit.max(limit),
                ..scope
            }
        };
        match syntax {
            Syntax::Script => self.script(source, scope_at(0), &referee),
            Syntax::Yaml => self.stream(source, &scope_at, &referee).unwrap_or_else(|| {
                let mut scope = scope_at(0);
                let is_go = source.contains("{{") && !foreign::is_other_language(source);
                if !is_go && (source.contains("{{") || foreign::is_other_language(source)) {
                    scope.limit = Some((Fix::None, OTHER_LANGUAGE));
                }
                let (mut analysis, guarded) = (
                    templates::alone(self, source, is_go, scope, &referee),
                    foreign::version_guarded(source),
                );
                for finding in analysis
                    .findings
                    .iter_mut()
                    .filter(|finding| guarded.iter().any(|span| span.contains(&finding.span.start)))
                {
                    *finding = Finding {
                        severity: Severity::Warning,
                        ..finding.clone()
                    }
                    .noting(Some("It stands under a test of a version, which may rule it out."));
                }
                analysis
            }),
        }
    }

    /// Analyses YAML documents one by one. `None` if they turn out to be a template.
    fn stream(&self, source: &str, scope_at: &dyn Fn(usize) -> Scope, referee: Referee) -> Option<Analysis> {
        let mut file = rules::KubeadmFile::default();
        if memchr::memmem::find(source.as_bytes(), kubeadm::TIMEOUT.as_bytes()).is_some() {
            yaml::documents(source)
                .filter_map(|span| stand_in::parse(&source[span]).ok())
                .for_each(|tree| file.read(&tree));
        }
        let run = |referee: Referee| {
            let mut analysis = Analysis::default();
            for span in
                yaml::documents(source).filter(|span| self.profile.prefilter.matches_document(&source[span.clone()]))
            {
                let (text, referee) = (&source[span.clone()], from_offset(referee, span.start));
                // Helm starts each document that it renders with this comment.
                let scope = scope_at(span.start);
                let scope = Scope {
                    kubeadm: file.clone(),
                    from_helm: scope.from_helm || text.trim_start_matches(['-', '\r', '\n']).starts_with("# Source: "),
                    ..scope
                };
                let part = match stand_in::parse(text) {
                    Ok(tree) if !tree.has_bare_braces() => self.document(tree, &scope, &referee),
                    _ if ["{{", "{%", "<%", "%{", "${"].iter().any(|mark| source.contains(mark))
                        && scope.shape != rules::Shape::Record =>
                    {
                        return None;
                    }
                    Ok(tree) => self.document(tree, &scope, &referee),
                    Err(error) => self.unreadable(text, error.offset, &error.message, &referee),
                };
                analysis.absorb(part, span.start);
            }
            Some(analysis)
        };
        let analysis = run(referee)?;
        let moves = || {
            analysis
                .findings
                .iter()
                .filter(|finding| finding.rule.starts_with("kubeadm/v1"))
        };
        let stays = |source: &str| {
            source.matches("kubeadm.k8s.io/v1beta").count() > moves().filter(|finding| finding.applied).count()
        };
        if file.control_plane_timeout.is_some()
            && moves().any(|finding| finding.applied)
            && file.has_node_configuration
            && stays(source)
        {
            return run(&|rule, at| {
                if rule.starts_with("kubeadm/v1") {
                    referee(rule, at).or(Ruling::Demote(Fix::None, TOGETHER.into()))
                } else {
                    referee(rule, at)
                }
            });
        }
        Some(analysis)
    }

    fn script(&self, source: &str, scope: Scope, referee: Referee) -> Analysis {
        // A component's own arguments may change even in a pod template: the upgrade restarts it anyway.
        let own = Scope {
            limit: scope.limit.filter(|limit| *limit != rules::RESTARTS_PODS),
            ..scope.clone()
        };
        let mut cx = Context::new(self.catalog, &self.profile.settings, own, referee);
        let (edits, here_documents) = script::check(&mut cx, source, 0..source.len());
        let mut analysis = Analysis {
            findings: cx.findings,
            edits,
            notes: cx.notes,
        };
        let mut outside = 0;
        for here in here_documents.into_iter().filter(|_| self.depth < embedded::MAX_DEPTH) {
            analysis.absorb(
                self.quoted_manifests(&source[outside..here.body.start], &from_offset(referee, outside)),
                outside,
            );
            outside = here.body.end;
            let body = &source[here.body.clone()];
            let scope = Scope {
                static_pods: rules::is_static_pod_path(&source[here.opening]),
                limit: scope.limit,
                ..Scope::default()
            };
            analysis.absorb(
                self.nested(body, &scope, &from_offset(referee, here.body.start)),
                here.body.start,
            );
        }
        analysis.absorb(
            self.quoted_manifests(&source[outside..], &from_offset(referee, outside)),
            outside,
        );
        analysis
    }

    /// Whether the text names an API version that some rewrite leads to.
    pub fn has_history(&self, source: &str) -> bool {
        prefilter::versions_in(source).any(|(_, api)| self.catalog.is_rewritten_to(api))
    }

    /// Whether the text names an old API version whose fields change on the way to a later one.
    fn has_rewrites(&self, source: &str) -> bool {
        let mut named = prefilter::versions_in(source).flat_map(|(_, api)| self.catalog.old_version(api));
        named.any(|old| {
            let kinds = old.entry.kinds.iter().filter(|kind| source.contains(*kind));
            kinds
                .flat_map(|kind| self.catalog.successors(&old.entry.api, kind))
                .any(|(hop, _)| !hop.entry.rewrite.is_empty())
        })
    }

    /// Analyses the text of a string or a here-document.
    fn nested(&self, source: &str, scope: &Scope, referee: Referee) -> Analysis {
        Job {
            depth: self.depth + 1,
            ..*self
        }
        .text(source, Syntax::guess(source), &|_| scope.clone(), referee)
    }
}
