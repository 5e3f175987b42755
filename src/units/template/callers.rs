//! A named template that holds an object is checked where it is defined, with what its callers give it.

use hashbrown::{HashMap, HashSet};

use super::projector::old_version_in;
use super::record::Trace;
use super::subject::Reach;
use super::value::{Data, Entry, Value};
use super::views::Start;
use crate::catalog::Catalog;
use crate::diagnostic::{Applicability, FileId, Reason};
use crate::units::draft::Root;

const EXTENDED: Reason = Reason::fixed(
    Applicability::Manual,
    "A template that includes this one adds to the object, so they must be changed together, by hand.",
);
pub const CONSUMED: Reason = Reason::fixed(
    Applicability::Manual,
    "A template hands this object to a function, which may merge other fields into it, so it must be changed by hand.",
);
const SEVERAL_CHARTS: Reason = Reason::fixed(
    Applicability::Manual,
    "Several charts include this template, each with values of its own.",
);

/// How many levels of two arguments are compared.
const MAX_DEPTH: usize = 3;

struct Call {
    dot: Value,
    caller: FileId,
    viewpoint: usize,
}

#[derive(Default)]
pub struct Callers {
    calls: HashMap<String, Vec<Call>>,
    extended: HashSet<String>,
    consumed: HashSet<String>,
}

impl Callers {
    /// Takes in the calls of a template that is reached by `reach`.
    pub fn add(&mut self, reach: &Reach, trace: &Trace) {
        for call in &trace.object_calls {
            self.calls.entry_ref(&call.name).or_default().push(Call {
                dot: call.dot.clone(),
                caller: reach.caller,
                viewpoint: reach.viewpoint,
            });
        }
        self.extended.extend(trace.extended_objects.iter().cloned());
        self.consumed.extend(trace.consumed.iter().cloned());
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.calls.contains_key(name)
    }

    /// How the object of this name, which `root` defines, is reached. `None` if nothing calls it.
    pub fn reach(&self, name: &str, root: Root, catalog: &Catalog) -> Option<Reach> {
        let (first, others) = self.calls.get(name)?.split_first()?;
        let dot = others
            .iter()
            .fold(first.dot.clone(), |dot, other| common(&dot, &other.dot, MAX_DEPTH));
        let limit_of_rewrites = if self.consumed.contains(name) {
            Some(CONSUMED)
        } else {
            let is_shared = others.iter().any(|other| other.viewpoint != first.viewpoint);
            is_shared.then_some(SEVERAL_CHARTS)
        };
        let entries = self.calls[name]
            .iter()
            .flat_map(|call| call.dot.data.entries())
            .flatten();
        let mut lost = entries.filter(|entry| dot.field(&entry.key).data.known().is_none());
        let lost_version =
            lost.find_map(|entry| Some(old_version_in(catalog, entry.value.data.with_version()?)?.into()));
        Some(Reach {
            start: Start {
                root,
                lost_version,
                dot: if matches!(dot.data, Data::Unknown) {
                    top_with_unknown_values()
                } else {
                    dot
                },
            },
            caller: first.caller,
            viewpoint: first.viewpoint,
            limit: self.extended.contains(name).then_some(EXTENDED),
            limit_of_rewrites,
        })
    }
}

/// What two arguments have in common.
fn common(one: &Value, other: &Value, depth: usize) -> Value {
    let is_same = match (&one.data, &other.data) {
        (Data::Path(one), Data::Path(other)) => one == other,
        // A text is edited where it is written, so two equal ones are not one.
        (Data::Text(one), Data::Text(other)) => one.has_sources_of(other),
        (Data::Bool(one), Data::Bool(other)) => one == other,
        _ => false,
    };
    if is_same {
        return one.clone().also(other.depends);
    }
    let (Some(entries), Some(depth)) = (one.data.entries(), depth.checked_sub(1)) else {
        return Value::open().also(one.depends.and(other.depends));
    };
    let shared = entries.into_iter().map(|Entry { key, value }| Entry {
        value: common(&value, &other.field(&key), depth),
        key,
    });
    open_dict(shared.collect())
}

/// An argument that cannot be followed is most often a copy of the top-level `.` with other values.
fn top_with_unknown_values() -> Value {
    let mut entries = Value::top().data.entries().unwrap_or_default();
    entries.retain(|entry| entry.key != "Values");
    open_dict(entries)
}

/// A map that may have other entries too.
fn open_dict(entries: Vec<Entry>) -> Value {
    let data = Data::dict(entries);
    data.allow_change();
    data.into()
}
