//! A kustomize tree as a unit.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::additions::{Additions, Builds};
use super::amend::Transaction;
use super::files::KustomizeFiles;
use super::health_checks::{self, HealthCheck};
use super::layer::{Layer, Link, LinkOrigin};
use super::model::{FollowerId, Model};
use super::moves::{self, Move, Moves};
use super::proof::{Original, prove_builds};
use super::scopes::{Scopes, scopes};
use super::strays::{StrayFollower, idle_twins, old_versions_written};
use super::substituted;
use super::unprinted::Unprinted;
use crate::diagnostic::{Diagnostic, FileId, Finding, Objections, Position, Proposal, Reason};
use crate::rules::convert::Blocked;
use crate::rules::{Limit, Scope, broken_reference};
use crate::syntax::text::Span;
use crate::units::document::{OpenDocument, OpenDocuments};
use crate::units::draft::{Draft, Fault, Owners, Tie, accepted};
use crate::units::edited::Edited;
use crate::units::profile::Goal;
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;
use crate::units::text::{Documents, Syntax, TextModel};
use crate::units::unit::{OpenUnit, Unit};

const TOGETHER: &str = "A patch picks it together with another object, which stays as it is.";
const TOO_LARGE: &str = "Its kustomizations are too many or lie too deep for kubelift to build.";

struct KustomizeUnit<'u> {
    files: &'u KustomizeFiles<'u>,
    store: &'u Store,
    model: Model,
    moves: Moves<'u>,
    additions: Additions,
    health_checks: Vec<HealthCheck>,
    unprinted: Unprinted,
    scopes: Scopes,
    /// The files of the generators whose objects are hashed or immutable.
    limited_files: HashMap<FileId, Limit>,
    /// Some layer has a prefix or a suffix.
    renames_objects: bool,
    /// The files that the rules are to see.
    texts: Vec<TextModel<'u>>,
}

impl OpenUnit for KustomizeFiles<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        let model = self.model(store);
        let moves = moves::plan(self, store, &model);
        // A file that nobody asked about is drawn in if one that was asked about needs it to change.
        let health_checks = health_checks::drawn_in(store, &model, &moves);
        let needed = moves.members().chain(health_checks.iter().map(|check| &check.entry));
        let drawn_in: BTreeSet<FileId> = needed.map(|position| position.file).collect();
        let is_read =
            |file: &FileId| drawn_in.contains(file) || self.is_wanted(*file) && self.may_have_findings(store, *file);
        let mut limited = Vec::from_iter(model.layers.iter().flat_map(|layer| &layer.limited_files));
        // The stricter limit of a file comes last.
        limited.sort_by_key(|file| file.limit == Limit::ImmutableField);
        let limited = limited
            .into_iter()
            .filter_map(|file| Some((self.index.file(&file.path)?, file.limit)));
        let mut unit = KustomizeUnit {
            files: self,
            store,
            scopes: scopes(self, store, &model, &moves),
            limited_files: limited.collect(),
            renames_objects: model.layers.iter().any(Layer::wraps_names)
                || model.objects().any(|(_, built)| built.is_renamed),
            texts: Vec::new(),
            additions: Additions::default(),
            health_checks,
            unprinted: Unprinted::of(self, &model, store),
            model,
            moves,
        };
        unit.texts = store.files().filter(is_read).map(|file| unit.text(file)).collect();
        unit.additions = Additions::find(unit.builds());
        Box::new(unit)
    }
}

/// The documents of one file. Those that the builds know of stay open: a move elsewhere may change them, and the
/// proof reads them.
struct TreeDocuments<'d, 'u, 't> {
    unit: &'d KustomizeUnit<'u>,
    file: FileId,
    open: &'d mut OpenDocuments<'t>,
}

impl<'t> Documents<'t> for TreeDocuments<'_, '_, 't> {
    fn scope(&self, start: usize) -> Scope {
        let known = self.unit.scopes.get(&Position {
            file: self.file,
            offset: start,
        });
        let of_file = self.unit.files.sources[self.file.0].scope();
        let of_generator = self.unit.limited_files.get(&self.file).map(|limit| limit.reason());
        Scope {
            holds_static_pods: of_file.holds_static_pods,
            may_be_renamed: self.unit.renames_objects,
            limit: of_file
                .limit
                .or(of_generator)
                .or(known.and_then(|known| known.limit.clone())),
            ..known.cloned().unwrap_or_default()
        }
    }

    fn reviewed(&mut self, document: OpenDocument<'t>) -> Option<OpenDocument<'t>> {
        if !self.unit.scopes.contains_key(&Position {
            file: self.file,
            offset: document.span.start,
        }) {
            return Some(document);
        }
        self.open.keep(document);
        None
    }
}

impl<'u> KustomizeUnit<'u> {
    fn text(&self, file: FileId) -> TextModel<'u> {
        let syntax = if self.limited_files.contains_key(&file) {
            Syntax::of(self.files.sources[file.0].name(), self.store[file].as_str())
        } else {
            Syntax::Yaml
        };
        TextModel::new(
            self.files.environment,
            self.files.profile(file),
            self.store,
            file,
            syntax,
        )
    }

    fn reviewer<'r>(&'r self, file: FileId, objections: &'r Objections) -> Reviewer<'r> {
        self.files.reviewer(self.store, file, objections)
    }

    fn builds(&self) -> Builds<'_> {
        Builds {
            files: self.files,
            store: self.store,
            model: &self.model,
        }
    }

    /// In a file that was only drawn in, nothing but the move that drew it is told or fixed.
    fn leave_out_unasked(&self, draft: &mut Draft) {
        let mut members: HashSet<&Position> = self.moves.members().collect();
        if !self.health_checks.is_empty() {
            let moved: HashSet<Position> = accepted(&draft.diagnostics).iter().map(|id| id.position).collect();
            let following = self.health_checks.iter().filter(|check| moved.contains(&check.object));
            members.extend(following.map(|check| &check.entry));
        }
        draft.leave_out_unasked(|diagnostic| {
            self.files.is_wanted(diagnostic.file) || members.contains(&diagnostic.position())
        });
    }

    /// Makes the amendments of each move whose resources are all accepted.
    fn amend(&self, open: &mut OpenDocuments, draft: &mut Draft) {
        let accepted = draft.diagnostics.iter().filter(|diagnostic| diagnostic.is_accepted());
        let accepted: HashMap<Position, &Diagnostic> =
            accepted.map(|diagnostic| (diagnostic.position(), diagnostic)).collect();
        for Move {
            members,
            amendments,
            file,
        } in self.moves.moves.iter().filter(|planned| !planned.amendments.is_empty())
        {
            draft.ties.push(Tie {
                members: members.clone(),
                reason: TOGETHER,
            });
            let Some(owners) = members
                .iter()
                .map(|member| Some(accepted.get(member)?.id()))
                .collect::<Option<Owners>>()
            else {
                continue;
            };
            let mut transaction = Transaction::new(open);
            for amendment in amendments {
                if let Err(Blocked(why)) =
                    transaction.amend(&self.model, self.files.target(*file), amendment, &mut Proposal::safe())
                {
                    draft.faults.push(Fault::of_all(&owners, Reason::manual(why)));
                }
            }
            transaction.commit(&owners);
        }
    }

    fn mend_strays(&self, objections: &Objections, open: &mut OpenDocuments, draft: &mut Draft) {
        let idle = idle_twins(&self.model);
        for (number, placed) in self.model.followers.iter().enumerate() {
            if idle.contains(&FollowerId(number)) {
                continue;
            }
            let follower = &placed.follower;
            let file = follower.entry.file();
            if !self.files.is_wanted(file) && !follower.body().is_some_and(|body| self.files.is_wanted(body.file())) {
                continue;
            }
            let mut transaction = Transaction::new(open);
            let mut stray = StrayFollower {
                model: &self.model,
                target: self.files.target(file),
                placed,
                transaction: &mut transaction,
            };
            let mended = stray.mend(|| follower.target.unwrap_or(follower.entry).site(self.store));
            let diagnostic = mended.and_then(|(finding, mut proposal)| {
                let changed = transaction.changed();
                if let Some(why) = changed
                    .iter()
                    .find_map(|document| self.files.sources[document.file.0].why_frozen())
                {
                    proposal.add(Reason::manual(why));
                }
                self.reviewer(file, objections).tell(finding, proposal)
            });
            match &diagnostic {
                Some(diagnostic) if diagnostic.is_accepted() => transaction.commit(&[diagnostic.id()].into()),
                _ => transaction.roll_back(),
            }
            draft.diagnostics.extend(diagnostic);
        }
    }

    fn report_links(&self, objections: &Objections, draft: &mut Draft) {
        let mut report = |link: &Link, finding: fn(Span, &str) -> Finding| {
            if let LinkOrigin::Entry { file, span } = &link.origin
                && self.files.is_wanted(*file)
            {
                let finding = finding(span.clone(), &link.written);
                draft
                    .diagnostics
                    .extend(self.reviewer(*file, objections).tell(finding, Proposal::none()));
            }
        };
        let index = &self.files.index;
        for link in self.model.layers.iter().flat_map(|layer| layer.links()) {
            if index.file(&link.path).is_none() && !index.folders.exists(&link.path) {
                report(link, broken_reference::missing);
            }
        }
        for link in &self.model.circles {
            report(link, broken_reference::circular);
        }
        for layer in self
            .model
            .layers
            .iter()
            .filter(|layer| self.files.is_wanted(layer.file))
        {
            draft.notes.saw_reference("remote base", layer.remote_bases);
            draft.notes.saw_reference("helmCharts entry", layer.helm_charts);
        }
    }
}

impl Unit for KustomizeUnit<'_> {
    fn objections(&self) -> Objections {
        self.moves.objections.clone()
    }

    fn propose(&self, objections: &Objections) -> Draft {
        let mut draft = Draft::default();
        let mut open = OpenDocuments::new(self.store);
        for text in &self.texts {
            let mut documents = TreeDocuments {
                unit: self,
                file: text.file(),
                open: &mut open,
            };
            text.propose(&self.reviewer(text.file(), objections), &mut documents, &mut draft);
        }
        self.leave_out_unasked(&mut draft);
        for diagnostic in &mut draft.diagnostics {
            self.unprinted.soften(diagnostic);
        }
        self.additions.propose(self.builds(), objections, &mut open, &mut draft);
        self.amend(&mut open, &mut draft);
        self.mend_strays(objections, &mut open, &mut draft);
        // The builds are proved from the edited text, so that is printed even if nobody will write it.
        open.close(Goal::NewTexts, &mut draft);
        if self.model.is_cut_short {
            let everyone = accepted(&draft.diagnostics);
            if !everyone.is_empty() {
                draft.faults.push(Fault::of_all(&everyone, Reason::manual(TOO_LARGE)));
            }
        }
        draft.protect(self.files.sources);
        self.report_links(objections, &mut draft);
        let filled_in = substituted::old_versions(self.files, &self.model, self.store, objections);
        draft.diagnostics.extend(filled_in);
        for (file, finding) in old_versions_written(self.files, &self.model, self.store) {
            let proposal = Proposal::safe().manual_because("A replacement writes that version; change its source.");
            draft
                .diagnostics
                .extend(self.reviewer(file, objections).tell(finding, proposal));
        }
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let faults: Vec<Fault> = self.texts.iter().flat_map(|text| text.prove(draft, edited)).collect();
        if !faults.is_empty() {
            return faults;
        }
        let original = Original {
            files: self.files,
            store: self.store,
            model: &self.model,
            supplied: &self.moves.supplied,
            intentions: &self.additions.intentions(self.builds(), draft),
        };
        prove_builds(original, draft, edited)
    }
}
