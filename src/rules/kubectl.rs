//! The kustomize that kubectl has built in learns a new version later than the server does.

use super::scope::Scope;
use crate::catalog::Version;

/// Earlier ones have kustomize 2.0.3.
pub const KUBECTL_WITH_KUSTOMIZE_4: Version = Version::kubernetes(21);

/// The first release whose kubectl builds an object that has moved as kustomize 5 does.
pub fn first_to_build(kind: &str, scope: &Scope) -> Option<Version> {
    match kind {
        // Earlier ones give the new backend no new name.
        "Ingress" if scope.may_be_renamed => Some(KUBECTL_WITH_KUSTOMIZE_4),
        // Earlier ones have the schemas of 1.20, and replace the lists of batch/v1.
        "CronJob" if scope.has_merged_list => Some(Version::kubernetes(23)),
        _ => None,
    }
}
