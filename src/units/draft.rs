//! One attempt at a unit: its diagnostics, the edits of those that were accepted, and what the edits should give.

use std::rc::Rc;

use hashbrown::HashSet;

use super::source::Source;
use crate::diagnostic::{Applicability, Diagnostic, DiagnosticId, FileId, Objections, Position, Reason};
use crate::rules::Notes;
use crate::syntax::text::{Edit, Span};
use crate::syntax::yaml::Meaning;

pub const UNWRITABLE: Reason = Reason::fixed(
    Applicability::Manual,
    "The fix cannot be written into this layout without changing something else.",
);

/// The proposals that call for something, in the order in which they were made.
pub type Owners = Rc<[DiagnosticId]>;

#[derive(Clone, Debug)]
pub struct OwnedEdit {
    pub file: FileId,
    pub edit: Edit,
    pub owners: Owners,
}

impl OwnedEdit {
    pub fn start(&self) -> Position {
        Position {
            file: self.file,
            offset: self.edit.span.start,
        }
    }
}

/// Something that speaks against proposals which their rules thought fine.
#[derive(Clone, Debug)]
pub struct Fault {
    pub suspects: Owners,
    pub blame: Blame,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    All,
    /// The solver finds out which.
    OneOfThem,
}

impl Fault {
    pub fn of_all(suspects: &Owners, reason: Reason) -> Self {
        Self {
            suspects: suspects.clone(),
            blame: Blame::All,
            reason,
        }
    }

    pub fn of_fix(fix: DiagnosticId, reason: Reason) -> Self {
        Self::of_all(&[fix].into(), reason)
    }

    pub fn of_one(suspects: &Owners, reason: Reason) -> Self {
        Self {
            suspects: suspects.clone(),
            blame: Blame::OneOfThem,
            reason,
        }
    }

    /// A doubt that its proposals already carry is no fault: they were accepted in spite of it.
    pub fn stands(&self, objections: &Objections) -> bool {
        let is_news_to = |suspect| !objections.against(suspect).contains(&self.reason);
        self.reason.applicability == Applicability::Manual || self.suspects.iter().any(is_news_to)
    }
}

/// Objects that move together or not at all, each by the place of its version.
#[derive(Clone, Debug)]
pub struct Tie {
    pub members: Vec<Position>,
    pub reason: &'static str,
}

/// What one edited document must read as.
#[derive(Debug)]
pub struct MeantDocument {
    pub file: FileId,
    /// Where it stands before the edits.
    pub span: Span,
    /// One for each document that is to stand there afterwards.
    pub meanings: Vec<Meaning>,
    pub owners: Owners,
}

/// A template file, or a named template in it that holds a whole object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub file: FileId,
    /// Its number among the file's definitions.
    pub define: Option<usize>,
}

/// One document of one view of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewDocument {
    pub root: Root,
    pub view: usize,
    pub index: usize,
}

/// What one document of a view must read as, once the view is rendered from the edited files.
#[derive(Debug)]
pub struct MeantView {
    pub document: ViewDocument,
    pub meaning: Meaning,
    /// The view's text with its edits made, if that is sure to have this meaning.
    pub sure_text: Option<String>,
    /// If arms write one key twice: how many entries lose to another, and what the rest says. Those entries have edits
    /// from other views, which do not count.
    pub stored: Option<(usize, Meaning)>,
    /// Its data where the guards that the fix adds do not hold.
    pub unguarded: Option<serde_json::Value>,
    pub owners: Owners,
}

#[derive(Debug, Default)]
pub struct Draft {
    pub diagnostics: Vec<Diagnostic>,
    pub notes: Notes,
    pub edits: Vec<OwnedEdit>,
    /// What is written once `edits` are proved, if not they themselves: the same, with some of them behind tests.
    pub guarded_edits: Option<Vec<OwnedEdit>>,
    /// The edits only add or take away arms of templates, and have been proved by the templates' steps.
    pub only_changes_arms: bool,
    /// The files that the edits leave empty, and that are to go.
    pub deleted: Vec<FileId>,
    /// Where those edits of templates start that only give an `apiVersion` another value.
    pub version_edits: HashSet<Position>,
    pub documents: Vec<MeantDocument>,
    pub views: Vec<MeantView>,
    /// What went wrong in turning proposals into edits.
    pub faults: Vec<Fault>,
    pub ties: Vec<Tie>,
    /// Proposals in files that nobody asked about, which no other proposal needs.
    pub unasked: Vec<DiagnosticId>,
    /// Fixes that were worked out in a kustomize build, and carried back to what adds their fields.
    pub carried: Vec<DiagnosticId>,
}

/// The ids of the diagnostics whose fix is to be made.
pub fn accepted<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Owners {
    let accepted = diagnostics.into_iter().filter(|diagnostic| diagnostic.is_accepted());
    accepted.map(Diagnostic::id).collect()
}

/// The owners of several things, each once.
pub fn all_owners<'o>(groups: impl IntoIterator<Item = &'o Owners>) -> Owners {
    let mut seen = HashSet::new();
    // The edits of one string share a list, which may be as long as they are many.
    let mut seen_groups = HashSet::new();
    let groups = groups.into_iter().filter(|group| seen_groups.insert(group.as_ptr()));
    let owners = groups.flat_map(|group| group.iter());
    owners.filter(|owner| seen.insert(*owner)).cloned().collect()
}

impl Draft {
    pub fn absorb(&mut self, other: Self) {
        self.diagnostics.extend(other.diagnostics);
        self.notes.absorb(other.notes);
        self.edits.extend(other.edits);
        self.version_edits.extend(other.version_edits);
        self.documents.extend(other.documents);
        self.views.extend(other.views);
        self.faults.extend(other.faults);
        self.ties.extend(other.ties);
        self.unasked.extend(other.unasked);
        self.carried.extend(other.carried);
    }

    /// Finds fault with each edit of a file that must not change.
    pub fn protect(&mut self, sources: &[Source]) {
        for same_file in self.edits.chunk_by(|a, b| a.file == b.file) {
            if let Some(why) = sources[same_file[0].file.0].why_frozen() {
                let owners = all_owners(same_file.iter().map(|edit| &edit.owners));
                self.faults.push(Fault::of_all(&owners, Reason::manual(why)));
            }
        }
    }

    /// Takes out the diagnostics that nobody asked for, and notes those among them whose fix has been drafted.
    pub fn leave_out_unasked(&mut self, is_asked: impl Fn(&Diagnostic) -> bool) {
        for diagnostic in self.diagnostics.extract_if(.., |diagnostic| !is_asked(diagnostic)) {
            if diagnostic.is_accepted() {
                self.unasked.push(diagnostic.id());
            }
        }
    }

    /// Keeps of the other files' diagnostics only the fixes that the wanted files need, and what is said of those.
    pub fn keep_what_is_needed(&mut self, is_wanted: impl Fn(FileId) -> bool) {
        if self.diagnostics.iter().all(|diagnostic| is_wanted(diagnostic.file)) {
            return;
        }
        let needed = self.needed_by(&is_wanted);
        let places: HashSet<Position> = needed.iter().map(|id| id.position).collect();
        self.leave_out_unasked(|diagnostic| {
            let is_remark = !diagnostic.is_accepted() && places.contains(&diagnostic.position());
            is_wanted(diagnostic.file) || is_remark || needed.contains(&diagnostic.id())
        });
    }

    /// The proposals that stand in a wanted file, or edit one, or share an edit with one that does.
    fn needed_by(&self, is_wanted: impl Fn(FileId) -> bool) -> HashSet<DiagnosticId> {
        let mut needed: HashSet<&DiagnosticId> = HashSet::new();
        let mut others: Vec<&OwnedEdit> = Vec::new();
        for edit in &self.edits {
            if is_wanted(edit.file) || edit.owners.iter().any(|owner| is_wanted(owner.position.file)) {
                needed.extend(edit.owners.iter());
            } else {
                others.push(edit);
            }
        }
        let is_needed = |edit: &OwnedEdit, needed: &HashSet<_>| edit.owners.iter().any(|owner| needed.contains(owner));
        while !others.is_empty() {
            let reached = self.edits.iter().filter(|edit| is_needed(edit, &needed));
            let reached: HashSet<_> = reached.map(|edit| (edit.file, &edit.edit)).collect();
            let shared: Vec<_> = others
                .extract_if(.., |edit| reached.contains(&(edit.file, &edit.edit)))
                .collect();
            if shared.is_empty() {
                break;
            }
            needed.extend(shared.iter().flat_map(|edit| edit.owners.iter()));
        }
        needed.into_iter().cloned().collect()
    }
}
