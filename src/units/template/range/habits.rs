//! How a chart asks about the cluster already, so that a new guard can ask the same way.

use std::cell::RefCell;

use hashbrown::HashMap;

use super::dependable::is_dependable;
use crate::catalog::{OLDEST, Version};
use crate::diagnostic::FileId;
use crate::syntax::gotmpl::{Arm, Define, Expr, Node, each_expr, each_node, semver};
use crate::units::template::around::Certainty;
use crate::units::template::names::{self, KNOWN_CLUSTER_VERSION};
use crate::units::template::projector::{Memory, Projector};
use crate::units::template::render::{NamedOutput, output_of};
use crate::units::template::stack::GLOBAL;
use crate::units::template::templates::Templates;
use crate::units::template::value::{Path, Value};
use crate::units::template::views;
use crate::units::template::writes::writes_version;

/// The value by which Bitnami's charts let a user name the cluster's release.
pub const RELEASE_VALUE: &str = "kubeVersion";

/// Where a chart reads the cluster's version.
#[derive(Clone, PartialEq, Eq)]
pub enum ClusterVersion {
    /// A field of `.Capabilities.KubeVersion`.
    Field(&'static str),
    Named(String),
    /// The value `global.kubeVersion` or `kubeVersion`, or else the field `Version`.
    ValueOrField,
}

/// A named template that prints an old API version, and from some release on the new one.
pub struct VersionHelper {
    pub name: String,
    pub switch: Version,
}

/// Whether Helm will have the named templates of a file.
#[derive(Clone, Copy)]
pub enum Presence {
    Sure,
    /// It is of a library that is not vendored, and may be locked to an older version.
    InSomeVersion,
    /// It is a parent's, or comes with a subchart that can be switched off.
    Optional,
}

pub struct Habits<'h, 's> {
    pub templates: &'h Templates<'s>,
    /// The chart's own templates.
    pub own: &'h [FileId],
    pub presence_of: &'h dyn Fn(FileId) -> Presence,
    /// The versions that it takes of the library whose named templates are known by their names.
    pub known_library: Option<&'h str>,
    pub suits_helm_2: bool,
}

impl<'h, 's> Habits<'h, 's> {
    fn projector(&self) -> Option<Projector<'h, 's>> {
        self.templates.projector_in(*self.own.first()?)
    }

    fn has_expr(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let template = |file: &FileId| self.projector()?.library.store[*file].template().ok();
        let mut nodes = self
            .own
            .iter()
            .filter_map(template)
            .flat_map(|own| own.bodies())
            .flatten();
        nodes.any(|node| node.has_expr(&|expr| test(expr)))
    }

    fn calls(&self, name: &str) -> bool {
        self.has_expr(|expr| expr.included_name() == Some(name))
    }

    /// The named templates that the chart can count on, its own first.
    fn defines(&self) -> Vec<(FileId, &'s Define<'s>)> {
        let Some(projector) = self.projector() else {
            return Vec::new();
        };
        let library = projector.library;
        let others = library.definers().iter().filter(|file| !self.own.contains(file));
        let all = self.own.iter().chain(others);
        let defines = all.flat_map(|&file| library.defines(file).iter().map(move |define| (file, define)));
        let is_there = |(file, define): &(FileId, &Define)| {
            let is_the_one = projector
                .named(&define.name)
                .is_some_and(|named| named.body.file == *file);
            is_the_one
                && match (self.presence_of)(*file) {
                    Presence::Sure => true,
                    Presence::InSomeVersion => self.calls(&define.name),
                    Presence::Optional => false,
                }
        };
        let is_about_versions = |(_, define): &(FileId, &Define)| define.name.to_lowercase().contains("version");
        defines.filter(is_about_versions).filter(is_there).collect()
    }

    fn output_on(&self, name: &str, release: Version) -> Option<NamedOutput> {
        let memory = Memory {
            certainty: Certainty::Sure,
            ..Memory::default()
        };
        let projector = self.projector().filter(|own| is_dependable(*own, name))?;
        let output = projector.on_release(release, &memory, |own| output_of(own, name))?;
        // Deeper in the values, a `kubeVersion` may be anything's, such as the tag of an image.
        let is_in_doubt = |path: &Path| {
            names::overrides_release(path) && path.in_values().is_some_and(|keys| keys.len() > 1 && keys[0] != GLOBAL)
        };
        (!output.signs.overrides.iter().any(is_in_doubt)).then_some(output)
    }

    pub fn cluster_version(&self) -> ClusterVersion {
        let gives_it = |name: &&String| {
            let output = name
                .to_lowercase()
                .ends_with("kubeversion")
                .then(|| self.output_on(name, OLDEST));
            output
                .flatten()
                .is_some_and(|output| output.text == format!("v{OLDEST}.0"))
        };
        // One that is made for a label turns the `+` of a build, as k3s has it, into what no version has.
        let keeps_suffix = |(_, define): &(FileId, &Define)| {
            let replaces = |expr: &Expr| matches!(expr, Expr::Call("replace", _));
            !define.body.iter().any(|node| node.has_expr(&replaces))
        };
        if let Some(name) = self
            .defines()
            .into_iter()
            .filter(keeps_suffix)
            .map(|(_, define)| &define.name)
            .find(gives_it)
        {
            return ClusterVersion::Named(name.clone());
        }
        if self.has_known_cluster_version() {
            return ClusterVersion::Named(KNOWN_CLUSTER_VERSION.to_owned());
        }
        if self.calls_known_library() {
            return ClusterVersion::ValueOrField;
        }
        let reads = |end: &str| self.has_expr(|expr| matches!(expr, Expr::Fields(_, fields) if fields.ends_with(end)));
        // Helm 2 has only `GitVersion`.
        if !reads(".KubeVersion.Version") && (self.suits_helm_2 || reads(".KubeVersion.GitVersion")) {
            return ClusterVersion::Field("GitVersion");
        }
        ClusterVersion::Field("Version")
    }

    /// Each version of that library from 2 on has it.
    fn has_known_cluster_version(&self) -> bool {
        let Some(constraint) = self.known_library else {
            return false;
        };
        let is_recent = ["0.999.0", "1.0.0", "1.999.0"]
            .iter()
            .all(|old| semver::satisfies(constraint, old) == Some(false))
            && semver::satisfies(constraint, "2.999.0") == Some(true);
        // One that is here has been evaluated, unless the chart may be locked to another.
        let is_in_sight = self
            .defines()
            .iter()
            .any(|(_, define)| define.name == KNOWN_CLUSTER_VERSION);
        !is_in_sight && (self.calls(KNOWN_CLUSTER_VERSION) || is_recent && self.calls_known_library())
    }

    /// For an API version. Whichever release of that library it gets may go by the value `kubeVersion`.
    fn calls_known_library(&self) -> bool {
        self.has_expr(|expr| {
            expr.included_name()
                .is_some_and(|name| name.starts_with("common.capabilities."))
        })
    }

    /// The named templates that print an API version, each with its file.
    pub fn version_helpers(&self) -> impl Iterator<Item = (FileId, &'s Define<'s>)> {
        self.defines().into_iter().filter(|(file, define)| {
            let source = self.projector().map_or("", |projector| projector.library.source(*file));
            define.name.to_lowercase().contains("apiversion") && writes_version(source, &define.body)
        })
    }

    /// One that prints `old` from `oldest` on, and then `new` up to the target. One that asks for APIs does not
    /// count, since it gives another answer without a cluster.
    pub fn helper_between(&self, old: &str, new: &str, oldest: Version) -> Option<VersionHelper> {
        let target = self.projector()?.target.settings.target;
        self.version_helpers().find_map(|(_, define)| {
            let prints = |release: Version, api: &str| {
                let output = self.output_on(&define.name, release);
                output.is_some_and(|own| own.text == api && !own.signs.asks_for_apis && !own.signs.minds_suffix)
            };
            let switch = oldest.through(target).find(|release| !prints(*release, old))?;
            let is_it = switch > oldest && switch.through(target).all(|release| prints(release, new));
            is_it.then(|| VersionHelper {
                name: define.name.clone(),
                switch,
            })
        })
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.projector()
            .is_some_and(|own| own.library.named(name, None).is_some())
    }
}

/// Where each named template has the top-level `.`.
pub struct Tops {
    dots: HashMap<String, Vec<Value>>,
    has_unseen_callers: bool,
}

impl Tops {
    /// From the calls on these releases.
    pub fn of(templates: &Templates, releases: [Version; 2]) -> Self {
        let mut dots: HashMap<String, Vec<Value>> = HashMap::new();
        for (subject, release) in templates
            .subjects_and_notes()
            .flat_map(|own| releases.map(|release| (own, release)))
        {
            let memory = Memory {
                dots: Some(RefCell::default()),
                ..Memory::default()
            };
            let projector = templates.projector_of(subject);
            projector.on_release(release, &memory, |own| views::trace(own, &subject.reach.start));
            for (name, own) in memory.dots.unwrap_or_default().into_inner() {
                dots.entry(name).or_default().extend(own);
            }
        }
        Self {
            dots,
            has_unseen_callers: renders_a_file(templates),
        }
    }

    /// The fields that lead there from its `$`, as `.context`, or none. `None` unless every caller puts it there.
    pub fn fields_in(&self, define: &Define) -> Option<String> {
        let Some(dots) = self.dots.get(&define.name).filter(|_| !self.has_unseen_callers) else {
            return fields_before_capabilities(define);
        };
        if dots.iter().all(Value::is_top) {
            return Some(String::new());
        }
        let keys = dots.first()?.data.entries()?.into_iter().map(|entry| entry.key);
        let mut names = keys.filter(|key| !key.is_empty() && key.chars().all(|own| own.is_alphabetic() || own == '_'));
        let key = names.find(|key| dots.iter().all(|dot| dot.field(key).is_top()))?;
        Some(format!(".{key}"))
    }
}

/// Whether a file that is no template goes through `tpl`.
pub fn renders_a_file(templates: &Templates) -> bool {
    templates.readers(|_| true).any(|reader| reader.trace.renders_a_file)
}

/// For a named template whose callers are out of sight: the way by which it reads `.Capabilities` already.
fn fields_before_capabilities(define: &Define) -> Option<String> {
    let mut found = None;
    let mut has_other_dot = false;
    each_node(&define.body, &mut |node| {
        has_other_dot |= matches!(node, Node::Block(block) if block.arms.iter().any(Arm::has_own_dot));
    });
    each_expr(&define.body, &mut |expr| {
        if let Expr::Fields(base, fields) = expr
            && (**base == Expr::Variable("$") || matches!(**base, Expr::Dot(_)) && !has_other_dot)
            && let Some((before, _)) = fields.split_once(".Capabilities")
        {
            found = Some(before.to_owned());
        }
    });
    found
}
