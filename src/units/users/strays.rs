//! The text of a repository that may hold values, and that no known user of a chart accounts for.
//!
//! A script, Terraform or a chart of Applications can give values in endless ways. Whichever it is, the old keys stand
//! somewhere.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashbrown::{HashMap, HashSet};

use super::given::GivenValues;
use super::guesses::{self, Guess};
use super::helm_calls::{self, HelmCalls};
use super::old_value::{OldValue, effective};
use crate::syntax::action;
use crate::syntax::text::Span;
use crate::units::source::Source;
use crate::units::store::{Document, Text};

/// The parts of each file that a known user gives to a known chart.
pub type Accounted = HashMap<PathBuf, Vec<Span>>;

pub struct Suspect {
    pub path: PathBuf,
    /// `None` if it has not been read.
    pub text: Option<Arc<Text>>,
    /// For the values of a chart that has other charts' files through links: those files. It gives to no other chart.
    pub linked: Option<Arc<[PathBuf]>>,
}

/// What lies around the charts of a run.
#[derive(Default)]
pub struct Surroundings {
    pub suspects: Vec<Suspect>,
    /// Those of their folders.
    pub chart_names: HashSet<OsString>,
    /// The files that a chart has through a link, without the rest of their own chart.
    pub lent: HashSet<PathBuf>,
}

pub struct Strays<'s> {
    suspects: Vec<Suspect>,
    chart_names: HashSet<OsString>,
    lent: HashSet<PathBuf>,
    accounted: Accounted,
    read: fn(&Path) -> Option<String>,
    display: &'s (dyn Fn(&Path) -> String + Sync),
    /// For each suspect. Most runs change the shape of no value, and read none.
    texts: OnceLock<Vec<String>>,
    /// For each suspect too.
    guesses: OnceLock<Vec<Vec<Guess>>>,
    /// The numbers of the suspects that have a word.
    by_word: Mutex<HashMap<String, Arc<[usize]>>>,
}

impl<'s> Strays<'s> {
    pub fn new(
        Surroundings {
            suspects,
            chart_names,
            lent,
        }: Surroundings,
        accounted: Accounted,
        read: fn(&Path) -> Option<String>,
        display: &'s (dyn Fn(&Path) -> String + Sync),
    ) -> Self {
        Self {
            suspects,
            accounted,
            chart_names,
            lent,
            read,
            display,
            texts: OnceLock::new(),
            guesses: OnceLock::new(),
            by_word: Mutex::default(),
        }
    }

    /// The name of a file that seems to set the value, and that is none of the chart's `own`.
    pub fn setting(&self, value: &OldValue, own: &HashSet<&Path>) -> Option<String> {
        let numbers = [self.with_word(value.keys.last()?), self.with_word("--set-json")].concat();
        let sets_it = |number: &usize| {
            let Suspect { path, linked, .. } = &self.suspects[*number];
            let is_own = |path: &PathBuf| own.contains(path.as_path());
            let reaches = linked.as_ref().is_none_or(|linked| linked.iter().any(is_own));
            let text = &self.texts()[*number];
            reaches && !is_own(path) && (value.is_set_in(text) || value.may_be_in_json_of(text))
        };
        let number = numbers.iter().copied().find(sets_it)?;
        Some(self.display(&self.suspects[number].path))
    }

    pub fn is_lent(&self, file: &Path) -> bool {
        self.lent.contains(file)
    }

    /// The name of a file that seems to give a chart's own values file to another chart, or to a published version.
    pub fn borrower(&self, values_file: &Path) -> Option<String> {
        self.first_of_helm(|calls| calls.borrows(values_file))
    }

    /// The name of a file that deploys what Helm prints, without a cluster, of the chart with this template.
    pub fn offline_renderer(&self, template: &Path) -> Option<String> {
        self.first_of_helm(|calls| calls.renders_offline(template))
    }

    fn first_of_helm(&self, test: impl Fn(HelmCalls) -> bool) -> Option<String> {
        let calls = |number: usize| HelmCalls {
            text: &self.texts()[number],
            chart_names: &self.chart_names,
        };
        let number = self
            .with_word("helm")
            .iter()
            .copied()
            .find(|number| test(calls(*number)))?;
        Some(self.display(&self.suspects[number].path))
    }

    pub fn display(&self, path: &Path) -> String {
        (self.display)(path)
    }

    /// `keys` are those at the top of the chart's values. The guesses of one file stand together.
    pub fn guessed_for(&self, chart: &Path, keys: &[String], values_files: &[&Source]) -> Vec<GivenValues> {
        let keys: HashSet<&str> = keys.iter().map(String::as_str).collect();
        let mut guessed = Vec::new();
        let mut add = |path: &Path, guesses: &[Guess]| {
            let fitting = guesses.iter().filter(|guess| guess.fits(&keys));
            guessed.extend(fitting.map(|guess| guess.given_to(chart, path)));
        };
        for source in values_files.iter().filter(|source| source.name() != "values.yaml") {
            if let Some(tree) = source.readable_text().first_document().and_then(Document::tree) {
                add(&source.path, &guesses::below_top(tree));
            }
        }
        let in_each = || self.suspects.iter().zip(self.texts());
        let all = self.guesses.get_or_init(|| {
            in_each()
                .map(|(suspect, text)| guesses::in_file(&suspect.path, text))
                .collect()
        });
        for (suspect, guesses) in self.suspects.iter().zip(all).filter(|(_, guesses)| !guesses.is_empty()) {
            let is_own = suspect.path.starts_with(chart) && values_files.iter().any(|own| own.path == suspect.path);
            if suspect.linked.is_none() && !is_own && self.may_be_for(chart, &suspect.path) {
                add(&suspect.path, guesses);
            }
        }
        guessed
    }

    /// A path that has the names of some charts, apart from the folders that it shares with this one, is for those.
    fn may_be_for(&self, chart: &Path, path: &Path) -> bool {
        let shared = chart
            .components()
            .zip(path.components())
            .take_while(|(a, b)| a == b)
            .count();
        let parts = path
            .components()
            .skip(shared)
            .filter_map(|part| Path::new(&part).file_stem().map(OsStr::to_owned));
        let named: Vec<OsString> = parts.filter(|part| self.chart_names.contains(part)).collect();
        named.is_empty() || path.starts_with(chart) || named.iter().any(|name| chart.ends_with(name))
    }

    fn with_word(&self, word: &str) -> Arc<[usize]> {
        let texts = self.texts();
        let mut by_word = self.by_word.lock().unwrap_or_else(PoisonError::into_inner);
        let search = || {
            (0..texts.len())
                .filter(|number| texts[*number].contains(word))
                .collect()
        };
        by_word.entry_ref(word).or_insert_with(search).clone()
    }

    fn texts(&self) -> &[String] {
        self.texts
            .get_or_init(|| self.suspects.iter().map(|suspect| self.rest_of(suspect)).collect())
    }

    fn rest_of(&self, Suspect { path, text, .. }: &Suspect) -> String {
        let Some(text) = text.clone().or_else(|| (self.read)(path).map(Text::new)) else {
            return String::new();
        };
        if is_other_code(path, text.as_str()) {
            return String::new();
        }
        let mut spans = self.accounted.get(path).cloned().unwrap_or_default();
        spans.sort_by_key(|span| span.start);
        let (text, mut rest, mut end) = (text.as_str(), String::new(), 0);
        for span in spans {
            rest.push_str(text.get(end..span.start).unwrap_or_default());
            // What a user gives one chart may be computed from the values of another.
            let given = text.get(span.start..span.end.min(text.len())).unwrap_or_default();
            let actions = action::all(given).map(|action| &given[action.span]);
            rest.extend(
                actions
                    .filter(|action| action.starts_with("{{"))
                    .flat_map(|action| [action, "\n"]),
            );
            end = end.max(span.end);
        }
        rest.push_str(text.get(end..).unwrap_or_default());
        for file in helm_calls::odd_values_files(text) {
            let mut places = path.ancestors().skip(1).map(|folder| folder.join(file));
            rest.extend(
                places
                    .find_map(|place| (self.read)(&place))
                    .map(|values| format!("\n---\n{values}")),
            );
        }
        effective(&rest)
    }
}

/// Programs for Pulumi, cdk8s and Helmsman often keep values in a file apart. Other code must speak of Helm.
fn is_other_code(path: &Path, text: &str) -> bool {
    let is_compiled = ["go", "java", "kt", "scala", "cs", "fs", "rs", "c", "cc", "cpp", "swift"]
        .iter()
        .any(|ending| path.extension().is_some_and(|own| own == *ending));
    is_compiled && !text.contains("helm") && !text.contains("Helm")
}
