//! A guard's test, in Go's template language.

use super::switches::Switch;
use crate::catalog::{Version, version_of};
use crate::rules::convert::Route;
use crate::syntax::gotmpl::Wording;
use crate::units::template::range::{ClusterVersion, RELEASE_VALUE};

#[derive(Clone, PartialEq, Eq)]
pub enum Test {
    Cluster(Switch, ClusterVersion),
    /// A named template prints this version.
    Helper {
        name: String,
        api: String,
    },
}

/// How an action names the top-level `.`: as `.`, `$` or `$.context`.
pub struct Top(String);

impl Top {
    /// `fields` lead to it from `$`.
    pub fn new(fields: &str, has_other_dot: bool) -> Self {
        Self(match (has_other_dot, fields) {
            (true, _) => format!("${fields}"),
            (false, "") => ".".to_owned(),
            (false, _) => fields.to_owned(),
        })
    }

    fn capabilities(&self) -> String {
        self.field("Capabilities")
    }

    fn field(&self, name: &str) -> String {
        format!("{}.{name}", self.0.trim_end_matches('.'))
    }

    pub fn include(&self, name: &str) -> String {
        format!("include \"{name}\" {}", self.0)
    }
}

impl Test {
    pub fn wording(&self, top: &Top) -> Wording {
        match self {
            Self::Cluster(Switch::Release(release), source) => of_release(*release, source, top),
            Self::Cluster(Switch::AddOn { old, new }, _) => of_addon(old, new.as_deref(), top),
            Self::Helper { name, api } => {
                let operands = format!("({}) \"{api}\"", top.include(name));
                Wording {
                    holds: format!("eq {operands}"),
                    fails: format!("ne {operands}"),
                }
            }
        }
    }
}

/// Without `-0`, a version with a vendor's suffix would pass neither test.
fn of_release(release: Version, source: &ClusterVersion, top: &Top) -> Wording {
    let version = match source {
        ClusterVersion::Field(field) => format!("{}.KubeVersion.{field}", top.capabilities()),
        ClusterVersion::Named(name) => format!("({})", top.include(name)),
        // In a values file, 1.21 is a number.
        ClusterVersion::ValueOrField => format!(
            "(coalesce ({values}.global).{RELEASE_VALUE} {values}.{RELEASE_VALUE} {}.KubeVersion.Version | toString)",
            top.capabilities(),
            values = top.field("Values"),
        ),
    };
    Wording {
        holds: format!("semverCompare \">={release}-0\" {version}"),
        fails: format!("semverCompare \"<{release}-0\" {version}"),
    }
}

/// Without a cluster Helm has neither API, and that must give the new one.
fn of_addon(old: &str, new: Option<&str>, top: &Top) -> Wording {
    let has = |api: &str| format!("{}.APIVersions.Has \"{api}\"", top.capabilities());
    match new {
        Some(new) => Wording {
            holds: format!("or ({}) (not ({}))", has(new), has(old)),
            fails: format!("and ({}) (not ({}))", has(old), has(new)),
        },
        None => Wording {
            holds: format!("not ({})", has(old)),
            fails: has(old),
        },
    }
}

/// What charts call a kind in the names of their templates.
pub fn short_name(kind: &str) -> String {
    match kind {
        "HorizontalPodAutoscaler" => "hpa".to_owned(),
        "PodDisruptionBudget" => "pdb".to_owned(),
        "CronJob" => "cronjob".to_owned(),
        _ => {
            let capitals = kind.bytes().take_while(u8::is_ascii_uppercase).count();
            // The last of several begins the next word.
            let (first, rest) = kind.split_at(if capitals > 1 { capitals - 1 } else { capitals });
            first.to_lowercase() + rest
        }
    }
}

/// Such as `$ingressV1`.
pub fn variable_for(route: &Route) -> String {
    let name = format!(
        "{}{}",
        short_name(route.kind),
        version_of(&route.to_api).replacen('v', "V", 1)
    );
    format!("${}", name.replace(|own: char| !own.is_ascii_alphanumeric(), ""))
}
