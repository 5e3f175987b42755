//! A kustomize tree as a unit.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::amend::Transaction;
use super::files::KustomizeFiles;
use super::layer::{Link, Spot};
use super::model::{Model, Placed};
use super::moves::{self, Move, Moves};
use super::strays::Mender;
use crate::diagnostic::{Diagnostic, FileId, Finding, Objections, Position, Proposal, Reason};
use crate::rules::convert::Blocked;
use crate::rules::{Scope, Shape, broken_reference};
use crate::syntax::text::Span;
use crate::units::document::{OpenDocument, OpenDocuments};
use crate::units::draft::{Draft, Fault, Owners, Tie};
use crate::units::edited::Edited;
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;
use crate::units::text::{Documents, Syntax, TextModel};
use crate::units::unit::{OpenUnit, Unit};
use crate::units::whole_file::file_reviewer;

const TOGETHER: &str = "A patch picks it together with another object, which stays as it is.";

struct KustomizeUnit<'u> {
    files: &'u KustomizeFiles<'u>,
    store: &'u Store,
    model: Model,
    moves: Moves<'u>,
    /// By the start of each document that the builds know something of.
    scopes: HashMap<Position, Scope>,
    /// The files that the rules are to see.
    texts: Vec<TextModel<'u>>,
}

impl OpenUnit for KustomizeFiles<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        let model = self.model(store);
        let moves = moves::plan(self, store, &model);
        // A file that nobody asked about is drawn in if one that was asked about needs it to change.
        let drawn_in: BTreeSet<FileId> = moves
            .moves
            .iter()
            .flat_map(|own| &own.members)
            .map(|member| member.file)
            .collect();
        let is_read =
            |file: &FileId| drawn_in.contains(file) || self.is_wanted(*file) && self.may_have_findings(store, *file);
        let text = |file| TextModel::new(self.environment, self.profile(file), store, file, Syntax::Yaml);
        Box::new(KustomizeUnit {
            files: self,
            store,
            scopes: scopes(store, &model, &moves),
            texts: store.files().filter(is_read).map(text).collect(),
            model,
            moves,
        })
    }
}

fn scopes(store: &Store, model: &Model, moves: &Moves) -> HashMap<Position, Scope> {
    let mut scopes: HashMap<Position, Scope> = HashMap::new();
    for (resource, keys) in &moves.supplied {
        scopes
            .entry(model[*resource].spot.document)
            .or_default()
            .supplied
            .clone_from(keys);
    }
    for root in model.layers.iter().filter_map(|layer| layer.root) {
        scopes.entry(root.document).or_default();
    }
    for Placed { follower, .. } in &model.followers {
        for spot in [Some(follower.entry), follower.target].into_iter().flatten() {
            scopes.entry(spot.document).or_default().followed.push(spot.node);
        }
        let is_whole_document = |body: &Spot| body.tree(store).is_some_and(|tree| tree.root() == body.node);
        if let Some(body) = follower.body().filter(is_whole_document) {
            scopes.entry(body.document).or_default().shape = Shape::KustomizePatch;
        }
    }
    scopes
}

/// The documents of one file. Those that the builds know of stay open, since a move elsewhere may change them.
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
        Scope {
            limit: of_file.limit,
            holds_static_pods: of_file.holds_static_pods,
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

impl KustomizeUnit<'_> {
    fn reviewer<'r>(&'r self, file: FileId, objections: &'r Objections) -> Reviewer<'r> {
        file_reviewer(
            self.files.environment,
            self.files.profile(file),
            self.store,
            file,
            objections,
        )
    }

    /// In a file that was only drawn in, nothing but the move that drew it is told or fixed.
    fn leave_out_unasked(&self, draft: &mut Draft) {
        let members: HashSet<&Position> = self.moves.moves.iter().flat_map(|own| &own.members).collect();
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
        } in self.moves.moves.iter().filter(|own| !own.amendments.is_empty())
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
        for placed in &self.model.followers {
            let follower = &placed.follower;
            let file = follower.entry.file();
            if !self.files.is_wanted(file) && !follower.body().is_some_and(|body| self.files.is_wanted(body.file())) {
                continue;
            }
            let mut transaction = Transaction::new(open);
            let mut mender = Mender {
                model: &self.model,
                target: self.files.target(file),
                placed,
                transaction: &mut transaction,
            };
            let mended = mender.mend(|| follower.target.unwrap_or(follower.entry).site(self.store));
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
            if let Some(place) = &link.place
                && self.files.is_wanted(place.file)
            {
                let finding = finding(place.span.clone(), &link.written);
                draft
                    .diagnostics
                    .extend(self.reviewer(place.file, objections).tell(finding, Proposal::none()));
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
        self.amend(&mut open, &mut draft);
        self.mend_strays(objections, &mut open, &mut draft);
        open.close(self.files.environment.goal, &mut draft);
        draft.protect(self.files.sources);
        self.report_links(objections, &mut draft);
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        self.texts.iter().flat_map(|text| text.prove(draft, edited)).collect()
    }
}
