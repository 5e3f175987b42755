//! Tries a unit until what is left of its proposals is proved.

use super::blame::{self, UNTRIED};
use super::ties;
use crate::diagnostic::Objections;
use crate::units::{Draft, Edited, Fault, Store, UNWRITABLE, Unit, accepted, apply_and_prove};

/// Each search finds one culprit in a document. The last takes the suspects after its culprit with it.
const MAX_SEARCHES: usize = 16;

/// A draft with no fault.
pub struct Settled {
    pub draft: Draft,
    /// `None` if it has no edits.
    pub edited: Option<Edited>,
}

/// Each attempt but the last adds an objection, and there are only so many. `None` if even giving up every
/// proposal leaves a fault, which is a bug.
pub fn settle(unit: &dyn Unit, store: &Store) -> Option<Settled> {
    let mut objections = unit.objections();
    let mut searches = 0;
    loop {
        let draft = unit.propose(&objections);
        // A draft with faults of its own may be incomplete, so those come first.
        if !draft.faults.iter().any(|fault| fault.stands(&objections)) {
            let has_news = restrain(&draft, &mut objections);
            if has_news {
                continue;
            }
        }
        let mut faults = match apply_and_prove(unit, store, &draft, &objections) {
            Ok(edited) => return Some(Settled { draft, edited }),
            Err(faults) => faults,
        };
        let everyone = accepted(&draft.diagnostics);
        // A trial makes a draft of its own, and that of a long stream is large.
        drop(draft);

        let untried = blame::narrow(unit, store, &objections, &mut faults);
        searches += usize::from(!untried.is_empty());
        let mut has_news = withdraw(&faults, &mut objections);
        if searches >= MAX_SEARCHES {
            has_news |= objections.add_all(&untried.concat(), &UNTRIED);
        }
        // A fault that names nobody who could still be withdrawn is everyone's.
        if !has_news {
            has_news = objections.add_all(&everyone, &UNWRITABLE);
        }
        if !has_news {
            return None;
        }
    }
}

/// Adds what a draft says against itself: its ties, or else what nobody asked for. Returns whether that is news.
fn restrain(draft: &Draft, objections: &mut Objections) -> bool {
    let mut has_news = false;
    for restraint in ties::restraints(draft) {
        has_news |= restraint.add_to(objections);
    }
    if has_news {
        return true;
    }
    for id in &draft.unasked {
        has_news |= objections.leave_out(id.clone());
    }
    has_news
}

/// Returns whether that is news.
fn withdraw(faults: &[Fault], objections: &mut Objections) -> bool {
    let mut has_news = false;
    for fault in faults {
        has_news |= objections.add_all(&fault.suspects, &fault.reason);
    }
    has_news
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Version;
    use crate::diagnostic::{FileId, Finding, Policy, Position, Proposal, Site, Suppressions};
    use crate::settings::Settings;
    use crate::syntax::text::Edit;
    use crate::units::{OwnedEdit, Text, Tie};

    const FILE: FileId = FileId(0);

    /// Proposes a capital for each letter. The proof refuses an `X`, and does not say where.
    struct Capitals<'c> {
        letters: &'c str,
        tied: Vec<usize>,
    }

    impl Unit for Capitals<'_> {
        fn propose(&self, objections: &Objections) -> Draft {
            let settings = Settings::new(Version::kubernetes(34));
            let policy = Policy {
                file: FILE,
                settings: &settings,
                suppressions: &Suppressions::default(),
                objections,
                outer: None,
            };
            let mut draft = Draft::default();
            for (offset, letter) in self.letters.char_indices() {
                let finding = Finding::error("test/small", Site::text(offset..offset + 1), "It is small.");
                let Some(diagnostic) = policy.decide(finding, Proposal::safe(), None) else {
                    continue;
                };
                if diagnostic.is_accepted() {
                    let edit = Edit::new(offset..offset + 1, letter.to_ascii_uppercase());
                    draft.edits.push(OwnedEdit {
                        file: FILE,
                        edit,
                        owners: [diagnostic.id()].into(),
                    });
                }
                draft.diagnostics.push(diagnostic);
            }
            let members = self
                .tied
                .iter()
                .map(|offset| Position {
                    file: FILE,
                    offset: *offset,
                })
                .collect();
            draft.ties.push(Tie {
                members,
                reason: "It is tied.",
            });
            draft
        }

        fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
            if !edited.store[FILE].as_str().contains('X') {
                return Vec::new();
            }
            vec![Fault::of_one(&accepted(&draft.diagnostics), UNWRITABLE)]
        }
    }

    fn settled(letters: &str, tied: Vec<usize>) -> String {
        let store = Store::new(vec![Text::new(letters.to_owned())]);
        let Settled { draft, edited } = settle(&Capitals { letters, tied }, &store).unwrap();
        let text = edited.map_or(store, |edited| edited.store)[FILE].as_str().to_owned();
        let promised: Vec<bool> = draft
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.is_accepted())
            .collect();
        assert_eq!(
            promised,
            text.chars().map(char::is_uppercase).collect::<Vec<_>>(),
            "{text}"
        );
        text
    }

    #[test]
    fn only_the_proposals_at_fault_are_withdrawn() {
        assert_eq!(settled("abc", Vec::new()), "ABC");
        assert_eq!(settled("xabxcdefx", Vec::new()), "xABxCDEFx");
    }

    #[test]
    fn a_proposal_goes_with_the_one_that_it_is_tied_to() {
        assert_eq!(settled("abcx", vec![1, 2]), "ABCx");
        assert_eq!(settled("abxc", vec![1, 2]), "AbxC");
    }

    #[test]
    fn too_many_culprits_take_only_the_suspects_after_them() {
        let culprits = "x".repeat(MAX_SEARCHES - 1);
        assert_eq!(
            settled(&format!("a{culprits}bxcxd"), Vec::new()),
            format!("A{culprits}Bxcxd")
        );
    }
}
