//! What the actions of a view print with one values file, in every turn of every `range`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::rendered::{Origin, Rendered, Segment};
use crate::diagnostic::Position;
use crate::syntax::stand_in::ACTION;
use crate::syntax::text::Span;

/// An action, and the place in the template itself that leads to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Printer {
    pub site: usize,
    pub action: Position,
}

impl Printer {
    fn of(segment: &Segment) -> Self {
        Self {
            site: segment.fetched_at.unwrap_or(segment.source.start),
            action: Position {
                file: segment.file,
                offset: segment.source.start,
            },
        }
    }
}

/// By document, the text of each turn.
type Turns = BTreeMap<usize, Vec<String>>;

#[derive(Default)]
pub struct Transcript {
    texts: RefCell<HashMap<Printer, Turns>>,
    document: Cell<usize>,
}

impl Transcript {
    /// `None` for a text that is not known.
    pub fn note(&self, printer: Printer, text: Option<&str>) {
        let mut texts = self.texts.borrow_mut();
        let turns = texts.entry(printer).or_default().entry(self.document.get());
        turns
            .or_default()
            .push(text.map_or_else(|| ACTION.to_string(), str::to_owned));
    }

    /// Takes in a text of the template, which may begin another document.
    pub fn pass(&self, text: &str) {
        if text.starts_with("---") || text.contains("\n---") {
            self.document.set(self.document.get() + 1);
        }
    }

    /// What `span` of a view becomes, in each document and turn. Empty if no action of it was reached.
    pub fn of_span(&self, view: &Rendered, span: &Span) -> Turns {
        let texts = self.texts.borrow();
        let turns_of = |segment: &Segment| texts.get(&Printer::of(segment));
        let mut actions = view.segments_in(span).filter(|own| own.origin == Origin::Action);
        let mut all = Turns::new();
        for (document, first) in actions.find_map(turns_of).into_iter().flatten() {
            let mut whole = vec![String::new(); first.len()];
            for index in view.indices(span) {
                let (segment, own) = (&view.segments[index], &view.text[view.part_of(index, span)]);
                // An action under a test of its own may miss some turns, and then nothing says which.
                let printed = turns_of(segment)
                    .and_then(|turns| turns.get(document))
                    .filter(|turns| segment.origin == Origin::Action && turns.len() == first.len());
                for (turn, text) in whole.iter_mut().enumerate() {
                    text.push_str(printed.map_or(own, |printed| &printed[turn]));
                }
            }
            all.insert(*document, whole);
        }
        all
    }
}

/// The actions of `span`, which are the same wherever a named template prints it for one include.
pub fn printers(view: &Rendered, span: &Span) -> Vec<Printer> {
    let actions = view.segments_in(span).filter(|own| own.origin == Origin::Action);
    actions.map(Printer::of).collect()
}
