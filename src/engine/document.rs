//! One plain document: runs the rules, and keeps only the fixes that can be written and proved.

use super::{Analysis, Job};
use crate::finding::Fix;
use crate::rules::{self, Context, Referee, Ruling, Scope, Template};
use crate::syntax::stand_in;
use crate::syntax::text::{self, Edit};
use crate::syntax::yaml::Tree;

pub(super) const UNWRITABLE: &str = "The fix cannot be written into this layout without changing something else.";
/// Finding the fix at fault takes one run for each, so in a huge document all are given up together.
const MAX_SUSPECTS: usize = 64;

impl<'j> Job<'j> {
    /// Runs every rule on a tree, and on the strings in it.
    pub(super) fn rules<'c>(
        &self,
        tree: &mut Tree,
        scope: &Scope,
        template: Option<&'c dyn Template>,
        referee: Referee<'c>,
    ) -> Context<'c>
    where
        'j: 'c,
    {
        let mut cx = Context::new(self.catalog, &self.profile.settings, scope.clone(), referee);
        cx.template = template;
        rules::run(&mut cx, tree);
        if cx.epitaph.is_none() {
            self.embedded(&mut cx, tree);
        }
        cx
    }

    pub(super) fn document(&self, tree: Tree, scope: &Scope, referee: Referee) -> Analysis {
        let source = tree.text();
        let suspects = match self.attempt(tree, scope, referee) {
            Ok(analysis) => return analysis,
            Err(analysis) => analysis
                .findings
                .into_iter()
                .filter(|finding| finding.applied)
                .map(|finding| (finding.rule, finding.span.start))
                .collect::<Vec<_>>(),
        };
        let retry = |is_barred: &dyn Fn(&str, usize) -> bool| {
            let referee = |rule: &str, at| {
                referee(rule, at).or(if is_barred(rule, at) {
                    Ruling::Demote(Fix::None, UNWRITABLE.into())
                } else {
                    Ruling::Allow
                })
            };
            stand_in::parse(source).map_or_else(|_| Ok(Analysis::default()), |tree| self.attempt(tree, scope, &referee))
        };
        let fails_alone = |(own, start): &&(String, usize)| {
            suspects.len() > MAX_SUSPECTS || retry(&|rule, at| (rule, at) != (own, *start)).is_err()
        };
        let guilty: Vec<_> = suspects.iter().filter(fails_alone).collect();
        let without_guilty = retry(&|rule, at| {
            suspects.len() > MAX_SUSPECTS || guilty.iter().any(|(own, start)| (rule, at) == (own, *start))
        });
        without_guilty
            .or_else(|_| retry(&|_, _| true))
            .unwrap_or_else(|analysis| analysis)
    }

    /// Fails, with the findings but no edits, if the changes cannot be written.
    fn attempt(&self, mut tree: Tree, scope: &Scope, referee: Referee) -> Result<Analysis, Analysis> {
        let (cx, is_sound) = self.rules_with_aliases(&mut tree, scope, None, referee);
        let edits = match &cx.epitaph {
            Some(comment) => Some(vec![epitaph(&tree, comment)]),
            None if !is_sound => None,
            None if !tree.is_changed() || !self.wants_edits && !tree.has_aliases() => Some(Vec::new()),
            None => tree.verified_edits_with(stand_in::parse),
        };
        let analysis = Analysis {
            findings: cx.findings,
            edits: Vec::new(),
            notes: cx.notes,
        };
        match edits {
            Some(edits) => Ok(Analysis { edits, ..analysis }),
            None => Err(analysis),
        }
    }

    /// An edit under an anchor reaches every alias of it. So the rules also run on a copy without aliases, and
    /// both must end as the same data; if they do not, as few aliases as will do are written out.
    /// Also returns whether the result is sound.
    pub(super) fn rules_with_aliases<'c>(
        &self,
        tree: &mut Tree,
        scope: &Scope,
        template: Option<&'c dyn Template>,
        referee: Referee<'c>,
    ) -> (Context<'c>, bool)
    where
        'j: 'c,
    {
        let original = tree.has_aliases().then(|| tree.clone());
        let cx = self.rules(tree, scope, template, referee);
        let is_blocked = cx.findings.iter().any(|finding| finding.fix == Fix::None);
        let disturbed = if original.is_some() && tree.is_changed() {
            tree.disturbed_aliases()
        } else {
            Vec::new()
        };
        let Some(original) = original.filter(|_| is_blocked || !disturbed.is_empty()) else {
            return (cx, true);
        };
        let inlined = |aliases: &[_]| {
            let mut copy = original.clone();
            let cx = copy
                .inline(aliases)
                .then(|| self.rules(&mut copy, scope, template, referee))?;
            Some((copy.data(copy.root())?, copy, cx))
        };
        let Some((expected, ..)) = inlined(&original.aliases()) else {
            return (cx, disturbed.is_empty());
        };
        if tree.data(tree.root()).as_ref() == Some(&expected) && tree.keeps_its_anchors() {
            return (cx, true);
        }
        let is_sound = |(data, copy, _): &(_, Tree, _)| *data == expected && copy.keeps_its_anchors();
        let choices = [original.merged_aliases(), disturbed, original.aliases()];
        match choices
            .iter()
            .filter(|aliases| !aliases.is_empty())
            .find_map(|aliases| inlined(aliases).filter(is_sound))
        {
            Some((_, unshared, cx)) => {
                *tree = unshared;
                (cx, true)
            }
            None => (cx, false),
        }
    }
}

/// Replaces a document's object with a comment. The comments that it held stay.
pub fn epitaph(tree: &Tree, comment: &str) -> Edit {
    let (source, span) = (tree.text(), tree.span(tree.root()));
    let span = span.start..text::line_end(source, span.end);
    let inner = tree
        .comments()
        .into_iter()
        .filter(|comment| span.contains(&comment.start))
        .map(|comment| source[comment].to_owned());
    let lines: Vec<String> = std::iter::once(format!("# {}", comment.replace(char::is_control, " ")))
        .chain(inner)
        .collect();
    Edit::new(span, lines.join(text::newline(source)))
}
