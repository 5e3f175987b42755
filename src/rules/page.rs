//! What the docs say of one rule.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub id: String,
    pub summary: String,
    pub details: Vec<String>,
    pub example: Option<String>,
    pub sources: Vec<String>,
}

impl Page {
    pub(super) fn add_detail(&mut self, paragraph: String) {
        if !self.details.contains(&paragraph) {
            self.details.push(paragraph);
        }
    }

    pub(super) fn add_source(&mut self, source: &str) {
        if !source.is_empty() && !self.sources.iter().any(|known| known == source) {
            self.sources.push(source.to_owned());
        }
    }
}

/// Pages in the making, by rule id.
#[derive(Default)]
pub struct Pages(BTreeMap<String, Page>);

impl Pages {
    /// A rule's page, blank if nothing has been said of it yet.
    pub fn of(&mut self, id: &str) -> &mut Page {
        let blank = || Page {
            id: id.to_owned(),
            ..Page::default()
        };
        self.0.entry(id.to_owned()).or_insert_with(blank)
    }

    pub fn into_sorted(self) -> Vec<Page> {
        self.0.into_values().collect()
    }
}
