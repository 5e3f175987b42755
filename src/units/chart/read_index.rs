//! What the templates read of each values file.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::tree::{ChartId, ChartTree};
use crate::diagnostic::{FileId, Position};
use crate::units::template::{FileRead, Mount, Read, Reader, Templates, ValuesFile};

/// A read, as a place in one file.
pub struct PlacedRead<'r> {
    pub read: &'r Read,
    pub action: Position,
    pub keys: Vec<String>,
}

/// By the first key; `""` has those that can lead to any.
type ReadsOfFile<'r> = HashMap<String, Vec<Rc<PlacedRead<'r>>>>;

pub struct ReadIndex<'r, 't> {
    tree: &'r ChartTree,
    templates: &'r Templates<'t>,
    files: RefCell<HashMap<FileId, ReadsOfFile<'r>>>,
    other_files: RefCell<HashMap<ChartId, Rc<HashSet<&'r FileRead>>>>,
}

impl<'r, 't> ReadIndex<'r, 't> {
    pub fn new(tree: &'r ChartTree, templates: &'r Templates<'t>) -> Self {
        Self {
            tree,
            templates,
            files: RefCell::default(),
            other_files: RefCell::default(),
        }
    }

    /// The reads that lead to, into or through a place.
    pub fn around(&self, place: &ValuesFile) -> Vec<Rc<PlacedRead<'r>>> {
        let mut files = self.files.borrow_mut();
        let reads = files.entry(place.file).or_insert_with(|| self.reads_of(place.file));
        let candidates: Vec<_> = match place.keys.first().filter(|key| !key.is_empty()) {
            Some(key) => reads.get(key).into_iter().chain(reads.get("")).collect(),
            None => reads.values().collect(),
        };
        let near = candidates.into_iter().flatten();
        near.filter(|read| overlap(&read.keys, &place.keys)).cloned().collect()
    }

    /// What the templates of a chart read through `.Files`.
    pub fn of_files(&self, chart: ChartId) -> Rc<HashSet<&'r FileRead>> {
        let gather = || {
            let readers = self.templates.readers(|caller| self.tree.member(caller).chart == chart);
            Rc::new(readers.flat_map(|reader| &reader.trace.files).collect())
        };
        self.other_files
            .borrow_mut()
            .entry(chart)
            .or_insert_with(gather)
            .clone()
    }

    fn reads_of(&self, file: FileId) -> ReadsOfFile<'r> {
        let mounts: RefCell<HashMap<ChartId, Rc<[&Mount]>>> = RefCell::default();
        let mounts_of = |caller: FileId| {
            let of_chart = || {
                let all = self.tree.chart_of(caller).values.mounts.iter();
                all.filter(|mount| mount.file == file).collect()
            };
            let mut mounts = mounts.borrow_mut();
            mounts
                .entry(self.tree.member(caller).chart)
                .or_insert_with(of_chart)
                .clone()
        };
        let mut reads = ReadsOfFile::new();
        for Reader { file, caller, trace } in self.templates.readers(|caller| !mounts_of(caller).is_empty()) {
            let mounts = mounts_of(caller);
            for read in &trace.reads {
                let offset = read.site.start;
                for ValuesFile { keys, .. } in mounts.iter().filter_map(|mount| mount.place(&read.path)) {
                    let same_start = reads.entry(keys.first().cloned().unwrap_or_default()).or_default();
                    same_start.push(Rc::new(PlacedRead {
                        read,
                        action: Position { file, offset },
                        keys,
                    }));
                }
            }
        }
        reads
    }
}

/// Whether one path can lead to or through the other.
fn overlap(one: &[String], other: &[String]) -> bool {
    one.iter()
        .zip(other)
        .all(|(one, other)| one == other || one.is_empty() || other.is_empty())
}
