//! Commands that patch a live object. What they set outlasts an apply only while the manifest says nothing of it.

use super::change::Change;
use super::selections::KINDS;
use super::{difference, terms};
use crate::syntax::stand_in;

/// Besides those of workloads.
const SHORT_NAMES: [(&str, &str); 5] = [
    ("CronJob", "cj"),
    ("CustomResourceDefinition", "crd"),
    ("HorizontalPodAutoscaler", "hpa"),
    ("Ingress", "ing"),
    ("PodDisruptionBudget", "pdb"),
];
const OPTIONS_WITH_VALUES: [&str; 6] = ["-n", "--namespace", "--type", "--context", "-p", "--patch"];
/// Many patches have these, whatever they set.
const EVERYDAY_KEYS: [&str; 4] = ["name", "type", "path", "metadata"];

pub struct LivePatch {
    /// In small letters.
    kind: String,
    /// `None` if it is computed.
    name: Option<String>,
    /// All that follows `patch`, but for the name.
    arguments: String,
    /// The patch is in a file or a variable, and may set anything.
    is_unseen: bool,
}

/// Whether a text may hold such a command.
pub fn may_patch(text: &str) -> bool {
    text.contains(" patch ") && (text.contains(" -p") || text.contains("--patch"))
}

impl LivePatch {
    pub(super) fn of(words: &[&str]) -> Option<Self> {
        let words = &words[words.iter().position(|word| *word == "patch")?..];
        let is_operand = |pair: &&[&str]| !pair[1].starts_with('-') && !OPTIONS_WITH_VALUES.contains(&pair[0]);
        let mut operands = words.windows(2).filter(is_operand).flat_map(|pair| pair[1].split('/'));
        let resource = operands.next()?.split('.').next()?.to_lowercase();
        let name = operands.next();
        let mut known = KINDS.iter().chain(&SHORT_NAMES);
        let long = known.find(|(_, short)| *short == resource);
        let is_computed =
            |pair: &[&str]| ["-p", "--patch"].contains(&pair[0]) && pair[1].chars().all(stand_in::is_unknown);
        Some(Self {
            is_unseen: words.iter().any(|word| word.starts_with("--patch-file")) || words.windows(2).any(is_computed),
            kind: long.map_or(resource, |(kind, _)| kind.to_lowercase()),
            name: name.filter(|name| !stand_in::is_dynamic(name)).map(str::to_owned),
            arguments: Vec::from_iter(words.iter().copied().filter(|word| Some(*word) != name)).join(" "),
        })
    }

    /// Whether a text may have its object.
    pub fn may_be_for(&self, text: &str) -> bool {
        let mut kinds = text.split("kind").skip(1).filter_map(|rest| terms::names(rest).next());
        let is_its_kind = |kind: &str| {
            let plural_end = self.kind.strip_prefix(&kind.to_lowercase());
            plural_end.is_some_and(|end| ["", "s", "es"].contains(&end))
        };
        let may_have_name = |name: &String| text.contains(name) || text.contains("{{") || text.contains('$');
        self.name.as_ref().is_none_or(may_have_name) && kinds.any(is_its_kind)
    }

    /// A field of it that a change writes out, or that takes its meaning from one.
    pub fn field_pinned_by(&self, change: Change) -> Option<String> {
        if !self.may_be_for(change.old) {
            return None;
        }
        let gained = difference::surplus(terms::defined(change.new), terms::defined(change.old));
        let fields = gained
            .iter()
            .map(|key| if key == "timeZone" { "schedule" } else { key });
        let is_set = |field: &&str| {
            self.is_unseen && self.name.is_some() || terms::mentioned(&self.arguments).any(|word| word == *field)
        };
        let mut fields = fields.filter(|field| !EVERYDAY_KEYS.contains(field));
        fields.find(is_set).map(str::to_owned)
    }
}
