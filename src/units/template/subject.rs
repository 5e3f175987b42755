//! One template, rendered as far as the rules need it.

use std::cell::OnceCell;

use hashbrown::HashSet;

use super::foreign;
use super::projector::{Memory, Projector};
use super::record::Trace;
use super::rendered::Rendered;
use super::stack::{ValuesStack, slots_at};
use super::views::{self, MAX_VIEWS, View};
use crate::catalog::versions_in;
use crate::diagnostic::Position;
use crate::rules::Scan;
use crate::syntax::stand_in::{self, HOLE};
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::draft::Root;
use crate::units::profile::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Go,
    /// One that is not evaluated.
    Foreign,
}

/// The settings and the values that some templates share.
pub struct Viewpoint<'v> {
    pub profile: &'v Profile,
    pub values: Option<&'v ValuesStack>,
    pub memory: Memory,
    /// The keys of each whole file of `values`.
    pub values_scans: OnceCell<Vec<Scan<'v>>>,
}

/// What keeps a template from being read whole.
pub struct Obstacle {
    pub offset: usize,
    pub cause: String,
}

/// A key in a map, which is known in every view by the source of the entry or the dash that holds it.
#[derive(PartialEq, Eq, Hash)]
pub struct KeyInMap {
    pub map: Option<Position>,
    pub key: Box<str>,
}

impl KeyInMap {
    /// The document of `tree` starts at `start` of the view.
    pub fn new(rendered: &Rendered, start: usize, tree: &Tree, map: Id, key: &str) -> Self {
        let offset = start + tree.span(tree.parent(map)).start;
        let holder = if map == tree.root() {
            None
        } else {
            rendered.segment_at(offset)
        };
        let map = holder.map(|segment| Position {
            file: segment.file,
            offset: segment.source_at(offset),
        });
        Self { map, key: key.into() }
    }
}

pub struct Subject {
    pub root: Root,
    pub language: Language,
    /// The index of its viewpoint.
    pub viewpoint: usize,
    /// All that it can print, if one walk shows that.
    pub survey: Option<String>,
    /// None if no rule could find anything in them.
    pub views: Vec<View>,
    pub obstacle: Option<Obstacle>,
    trace: OnceCell<Trace>,
    keys_written: OnceCell<HashSet<KeyInMap>>,
}

impl Subject {
    /// `is_of_interest` says whether a rule could find something in a text.
    pub fn new(
        projector: Projector,
        root: Root,
        language: Language,
        viewpoint: usize,
        is_of_interest: impl Fn(&str) -> bool,
    ) -> Self {
        let mut subject = Self {
            root,
            language,
            viewpoint,
            survey: None,
            views: Vec::new(),
            obstacle: None,
            trace: OnceCell::new(),
            keys_written: OnceCell::new(),
        };
        let text = &projector.library.store[root.file];
        if language == Language::Foreign {
            subject
                .views
                .push(foreign::view(text.as_str(), root.file, projector.actions));
            return subject;
        }
        if let Err(error) = text.template() {
            subject.obstacle = Some(Obstacle {
                offset: error.offset,
                cause: error.message.clone(),
            });
            return subject;
        }
        subject.survey = views::survey(projector, root).map(|survey| survey.text);
        if subject.survey.as_deref().is_none_or(is_of_interest) {
            let all = views::views(projector, root);
            subject.views = all.views;
            if !all.are_complete {
                let cause = format!("it has more combinations of branches than the limit of {MAX_VIEWS}");
                subject.obstacle = Some(Obstacle { offset: 0, cause });
            }
        }
        subject
    }

    /// What it reads. This also puts the facts of its actions in the projector's memory.
    pub fn trace(&self, projector: Projector) -> &Trace {
        self.trace.get_or_init(|| match self.language {
            Language::Go => views::trace(projector, self.root),
            Language::Foreign => Trace::default(),
        })
    }

    /// What its arms write between them.
    pub fn keys_written(&self) -> &HashSet<KeyInMap> {
        self.keys_written.get_or_init(|| {
            let mut written = HashSet::new();
            for ViewText { view, span, .. } in self.documents() {
                let rendered = &self.views[view].rendered;
                let Ok(tree) = stand_in::parse(&rendered.text[span.clone()]) else {
                    continue;
                };
                tree.walk(tree.root(), &mut |slot| {
                    let (map, key) = (tree.parent(slot), tree.key(slot));
                    if !key.is_empty() && tree.get(map, key).is_some() {
                        written.insert(KeyInMap::new(rendered, span.start, &tree, map, key));
                    }
                    true
                });
            }
            written
        })
    }

    /// The documents of its views, in order. One that an earlier view shows too is left out.
    pub fn documents(&self) -> Vec<ViewText> {
        let mut seen = HashSet::new();
        let mut documents = Vec::new();
        for (view, View { rendered, .. }) in self.views.iter().enumerate() {
            for (index, span) in yaml::documents(&rendered.text).enumerate() {
                // Two arms can print the same text, and each needs its own edits.
                let places: usize = rendered.sources(&span).map(|segment| segment.source.start).sum();
                if self.views.len() == 1 || seen.insert((&rendered.text[span.clone()], places)) {
                    documents.push(ViewText { view, index, span });
                }
            }
        }
        documents
    }
}

/// Where one document stands among the views of a subject.
pub struct ViewText {
    pub view: usize,
    pub index: usize,
    pub span: Span,
}

/// The number of each hole in rendered text.
pub fn holes_in(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.match_indices(HOLE).filter_map(|(offset, mark)| {
        let label = &text[offset + mark.len()..];
        let digits = label.len()
            - label
                .trim_start_matches(|character: char| character.is_ascii_digit())
                .len();
        Some((offset, label[..digits].parse().ok()?))
    })
}

impl<'v> Viewpoint<'v> {
    /// Whether rendered text, with the values that fill its holes, names something that a rule looks for.
    pub fn matches(&self, projector: Projector<'_, 'v>, text: &str) -> bool {
        let prefilter = &self.profile.prefilter;
        let scan = prefilter.scan(text);
        if prefilter.fires(&scan, &[]) {
            return true;
        }
        // All that the rules look for in values is the fields of an older version.
        let has_history = || versions_in(text).any(|mention| projector.target.catalog.is_rewritten_to(mention.api));
        let Some(values) = self.values else {
            return false;
        };
        if !text.contains(HOLE) || !has_history() {
            return false;
        }
        let store = projector.library.store;
        let scan_files = || {
            values
                .files
                .iter()
                .map(|place| prefilter.scan_keys(store[place.file].as_str()))
                .collect()
        };
        if !prefilter.fires(
            &scan,
            &self.values_scans.get_or_init(scan_files).iter().collect::<Vec<_>>(),
        ) {
            return false;
        }
        let mut fillings = Vec::new();
        for path in holes_in(text).filter_map(|(_, hole)| projector.actions.values_path(hole)) {
            for place in values.places(&path) {
                let Some(tree) = store[place.file].first_document().and_then(|document| document.tree()) else {
                    continue;
                };
                for slot in slots_at(tree, &place.keys) {
                    // What an alias stands for may be anywhere.
                    let span = if tree.has_aliases() {
                        0..tree.text().len()
                    } else {
                        tree.span(slot)
                    };
                    fillings
                        .push(prefilter.scan_keys(&tree.text()[text::line_start(tree.text(), span.start)..span.end]));
                }
            }
        }
        prefilter.fires(&scan, &fillings.iter().collect::<Vec<_>>())
    }
}
