//! The trees of the documents that a template prints. Each text is parsed once, however many views and attempts read it.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use crate::units::store::Document;

#[derive(Default)]
pub struct Trees(RefCell<HashMap<String, Rc<Document>>>);

impl Trees {
    pub fn of(&self, text: &str) -> Rc<Document> {
        let mut known = self.0.borrow_mut();
        known
            .entry_ref(text)
            .or_insert_with(|| Rc::new(Document::alone(text)))
            .clone()
    }
}
