//! Reads the tables under `schemas/`, each when it is first needed, and of the types only those that are met.
//!
//! They are generated, and a test reads every line. So a line that cannot be read needs no error of its own.

use std::sync::{LazyLock, OnceLock};

use hashbrown::{HashMap, HashSet};

use super::model::{Field, Form, Structure};
use super::releases::Releases;
use crate::catalog::api_version::group_of;
use crate::catalog::version::Version;

pub(super) const KINDS_TABLE: &str = include_str!("../../../schemas/kinds.tsv");
pub(super) const TYPES_TABLE: &str = include_str!("../../../schemas/types.tsv");
pub(super) const GAPS_TABLE: &str = include_str!("../../../schemas/gaps.tsv");

const TYPE_HEADING: &str = "type\t";

/// A version that has a kind.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    pub api: &'static str,
    pub releases: Releases,
    type_name: &'static str,
}

#[derive(Default)]
struct Kinds {
    homes: HashMap<&'static str, Vec<Home>>,
    groups: HashSet<&'static str>,
}

static KINDS: LazyLock<Kinds> = LazyLock::new(|| {
    let mut kinds = Kinds::default();
    for (kind, home) in KINDS_TABLE.lines().filter_map(read_kind) {
        kinds.homes.entry(kind).or_default().push(home);
        kinds.groups.insert(group_of(home.api));
    }
    kinds
});

fn read_kind(line: &'static str) -> Option<(&'static str, Home)> {
    let mut columns = line.split('\t');
    let (api, kind) = (columns.next()?, columns.next()?);
    let home = Home {
        api,
        type_name: columns.next()?,
        releases: Releases::parse(columns.next()?)?,
    };
    Some((kind, home))
}

pub(super) struct LazyType {
    name: &'static str,
    lines: &'static str,
    structure: OnceLock<Box<Structure>>,
}

/// In the order of their names.
pub(super) static TYPES: LazyLock<Vec<LazyType>> = LazyLock::new(|| {
    let headings = memchr::memmem::find_iter(TYPES_TABLE.as_bytes(), "\ntype\t").map(|newline| newline + 1);
    let mut start = 0;
    let mut types = Vec::new();
    for end in headings.chain([TYPES_TABLE.len()]) {
        let block = &TYPES_TABLE[start + TYPE_HEADING.len()..end];
        let (name, lines) = block.split_once('\n').unwrap_or((block, ""));
        types.push(LazyType {
            name,
            lines,
            structure: OnceLock::new(),
        });
        start = end;
    }
    types
});

/// The structure that [`Form::BuiltIn`] names.
pub fn structure(number: usize) -> &'static Structure {
    let LazyType { lines, structure, .. } = &TYPES[number];
    structure.get_or_init(|| Box::new(Structure::new(lines.lines().filter_map(read_field).collect())))
}

fn read_field(line: &'static str) -> Option<Field> {
    let mut columns = line.split('\t').skip(1);
    let mut field = Field::new(columns.next()?, read_form(columns.next()?)?);
    field.releases = Releases::parse(columns.next()?)?;
    for column in columns {
        let (name, list) = column.split_once('=').unwrap_or((column, ""));
        let list = list.split_terminator(',');
        match name {
            "required" => field.is_required = true,
            "merge" => field.merge_keys = Some(list.collect()),
            "values" => field.values = list.map(Into::into).collect(),
            _ => return None,
        }
    }
    Some(field)
}

/// `text` is a scalar's name, a type's name, or either after `[]` or `{}`.
pub fn read_form(text: &str) -> Option<Form> {
    if let Some(item) = text.strip_prefix("[]") {
        return Some(Form::List(read_form(item)?.into()));
    }
    if let Some(value) = text.strip_prefix("{}") {
        return Some(Form::Map(read_form(value)?.into()));
    }
    Some(match text {
        "any" => Form::Any,
        "boolean" => Form::Boolean,
        "integer" => Form::Integer,
        "number" => Form::Number,
        "string" => Form::String,
        "base64" => Form::Base64,
        "time" => Form::Time,
        "int-or-string" => Form::IntOrString,
        "quantity" => Form::Quantity,
        name => Form::BuiltIn(TYPES.binary_search_by_key(&name, |known| known.name).ok()?),
    })
}

/// Each version that has a built-in kind, or once had it.
pub fn homes_of(kind: &str) -> &'static [Home] {
    KINDS.homes.get(kind).map_or(&[], Vec::as_slice)
}

/// The fields of a built-in kind, whichever releases serve it.
pub fn of_kind(api: &str, kind: &str) -> Option<&'static Structure> {
    let home = homes_of(kind).iter().find(|home| home.api == api)?;
    match read_form(home.type_name)? {
        Form::BuiltIn(number) => Some(structure(number)),
        _ => None,
    }
}

/// Whether only Kubernetes itself could serve this version and kind, and no release does.
pub fn is_unknown_kind(api: &str, kind: &str) -> bool {
    let kind = kind.strip_suffix("List").unwrap_or(kind);
    let homes = homes_of(kind);
    if kind.is_empty() || homes.iter().any(|home| home.api == api) {
        return false;
    }
    let group = group_of(api);
    let is_own_group = !group.is_empty() && KINDS.groups.contains(group);
    // A custom resource's group has a dot. Many other programs' files say `apiVersion: v1`, with kinds of their own.
    is_own_group || (!homes.is_empty() && !group.contains('.'))
}

/// A key that some releases have in a place, and others that have the place do not.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub key: &'static str,
    pub place: GapPlace,
}

#[derive(Clone, Copy, Debug)]
pub enum GapPlace {
    /// In the map, or the items of the list, under this key.
    Under(&'static str),
    /// Somewhere in an object of this kind.
    Kind(&'static str),
}

/// The keys that `release` has dropped, or does not have yet.
pub fn gaps(release: Version) -> impl Iterator<Item = Gap> {
    GAPS_TABLE.lines().filter_map(move |line| {
        let (releases, rest) = line.split_once('\t')?;
        Releases::parse(releases).filter(|releases| releases.contains(release))?;
        let mut columns = rest.split('\t');
        let key = columns.next()?;
        let place = match columns.next()? {
            "under" => GapPlace::Under(columns.next()?),
            _ => GapPlace::Kind(columns.next()?),
        };
        Some(Gap { key, place })
    })
}
