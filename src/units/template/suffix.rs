//! What a template prints on a managed cluster, which reports a version such as `v1.34.3-eks-1`.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::objects::{self, ObjectType};
use super::projector::{Memory, Projector};
use super::views::{self, Start, Survey};
use crate::diagnostic::Position;
use crate::rules::convert::Route;

/// A removed version that a template prints only there.
pub struct Relapse {
    pub api: String,
    /// Where it is printed.
    pub site: usize,
    /// Where the constraints end that `-0` would mend.
    pub lower_bounds: BTreeSet<Position>,
}

pub fn relapse(projector: Projector, start: &Start, plain: &Survey) -> Option<Relapse> {
    if !plain.signs.minds_suffix {
        return None;
    }
    let memory = &Memory {
        has_vendor_suffix: true,
        ..Memory::default()
    };
    let managed = Projector { memory, ..projector };
    // Most such tests do not bear on a version, and a survey costs less than the views.
    let survey = views::survey(managed, start).rendered;
    if survey.is_some_and(|survey| projector.old_version_in(&survey.text).is_none()) {
        return None;
    }
    let usual: HashSet<ObjectType> = objects::printed(projector, start)
        .into_iter()
        .map(|object| object.of_type)
        .collect();
    let is_removed =
        |own: &ObjectType| Route::find(projector.target, &own.api, &own.kind).is_some_and(|route| route.is_error());
    let mut objects = objects::printed(managed, start).into_iter();
    let object = objects.find(|object| !usual.contains(&object.of_type) && is_removed(&object.of_type))?;
    Some(Relapse {
        api: object.of_type.api,
        site: object.site,
        lower_bounds: plain.signs.lower_bounds.clone(),
    })
}
