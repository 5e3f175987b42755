//! The named templates of a chart, or of one template that stands alone.

use std::cell::OnceCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::writes::writes_object;
use crate::diagnostic::FileId;
use crate::syntax::gotmpl::{Define, Node};
use crate::units::draft::Root;
use crate::units::store::Store;

struct Named<'s> {
    file: FileId,
    define: &'s Define<'s>,
}

pub struct Library<'s> {
    pub store: &'s Store,
    /// The files that may define named templates. Of two definitions the later counts.
    definers: Rc<[FileId]>,
    names: OnceCell<HashMap<&'s str, Named<'s>>>,
}

impl<'s> Library<'s> {
    pub fn new(store: &'s Store, definers: Rc<[FileId]>) -> Self {
        Self {
            store,
            definers,
            names: OnceCell::new(),
        }
    }

    /// The same files, as another store has them.
    pub fn in_store<'o>(&self, store: &'o Store) -> Library<'o> {
        Library::new(store, self.definers.clone())
    }

    pub fn source(&self, file: FileId) -> &'s str {
        self.store[file].as_str()
    }

    pub fn is_definer(&self, file: FileId) -> bool {
        self.definers.contains(&file)
    }

    pub fn defines(&self, file: FileId) -> &'s [Define<'s>] {
        self.store[file].template().map_or(&[], |template| &template.defines)
    }

    pub fn body(&self, root: Root) -> &'s [Node<'s>] {
        match root.define {
            Some(index) => self.defines(root.file).get(index).map_or(&[], |define| &define.body),
            None => self.store[root.file].template().map_or(&[], |template| &template.body),
        }
    }

    /// The named templates of a file that hold a whole object. Such a one is checked where it is defined.
    pub fn objects_defined_in(&self, file: FileId) -> impl Iterator<Item = Root> {
        let defines = self.defines(file).iter().enumerate();
        let objects = defines.filter(move |(_, define)| writes_object(self.source(file), &define.body));
        objects.map(move |(index, _)| Root {
            file,
            define: Some(index),
        })
    }

    /// The file and the body of a named template that prints part of an object.
    pub fn part_named(&self, name: &str) -> Option<(FileId, &'s [Node<'s>])> {
        let Named { file, define } = self.names.get_or_init(|| self.read_names()).get(name)?;
        (!writes_object(self.source(*file), &define.body)).then_some((*file, &define.body))
    }

    fn read_names(&self) -> HashMap<&'s str, Named<'s>> {
        let mut names = HashMap::new();
        for &file in self.definers.iter() {
            for define in self.defines(file) {
                names.insert(define.name.as_str(), Named { file, define });
            }
        }
        names
    }
}
