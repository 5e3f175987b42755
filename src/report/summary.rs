//! The sentences that end a report, whatever its format.

use std::collections::BTreeMap;

use crate::finding::{Finding, Fix, Severity};
use crate::run::{Mode, Report};
use crate::syntax::text::count;

pub fn targets(report: &Report) -> String {
    report
        .targets
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

fn plural(number: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if number != 1 => format!("{number} {stem}ies"),
        _ => count(number, noun),
    }
}

pub fn sentences(report: &Report, mode: Mode) -> Vec<String> {
    let tally = |is_counted: &dyn Fn(&Finding) -> bool| report.findings().filter(|finding| is_counted(finding)).count();
    let errors = tally(&|finding| finding.severity == Severity::Error);
    let found = format!(
        "{}, {}",
        count(errors, "error"),
        count(tally(&|_| true) - errors, "warning")
    );
    let left = if mode == Mode::Fix { " left" } else { "" };
    let mut lines = vec![format!(
        "Target: Kubernetes {}. Read {}: {found}{left}.",
        targets(report),
        count(report.read, "file")
    )];
    let fixes = || report.files.iter().flat_map(|file| &file.fixed);
    let changed = count(report.files.iter().filter(|file| file.is_changed).count(), "file");
    let fixable = tally(&|finding| finding.applied);
    lines.extend(match mode {
        Mode::Check => (fixable > 0).then(|| format!("`kubelift fix` can fix {fixable}.")),
        Mode::Diff => fixes()
            .next()
            .map(|_| format!("The diff fixes {} in {changed}.", fixes().count())),
        Mode::Fix => fixes()
            .next()
            .map(|_| format!("Fixed {} in {changed}.", fixes().count())),
    });
    let drawn_in: Vec<&str> = report
        .files
        .iter()
        .filter(|file| file.is_changed && !file.is_wanted)
        .map(|file| file.name.as_str())
        .collect();
    if !drawn_in.is_empty() {
        lines.push(format!("Changed with the files given: {}.", drawn_in.join(", ")));
    }
    if let Some(oldest) = fixes()
        .next()
        .filter(|_| report.lacks_from)
        .map(|_| fixes().flatten().max().copied().unwrap_or(crate::catalog::OLDEST))
    {
        lines.push(format!(
            "The result holds from Kubernetes {oldest}; if the cluster is older today, pass --from."
        ));
    }
    let mut held: BTreeMap<String, usize> = BTreeMap::new();
    for finding in report
        .findings()
        .filter(|finding| finding.fix != Fix::None && finding.held.any())
    {
        let reason = match finding.holds_from.filter(|_| finding.held.upgrade) {
            Some(release) => format!("until the upgrade to {release}"),
            None => finding.remedy().replace("fix with", "for"),
        };
        *held.entry(reason).or_default() += 1;
    }
    if !held.is_empty() {
        lines.push(format!(
            "Held back: {}.",
            held.iter()
                .map(|(reason, number)| format!("{number} {reason}"))
                .collect::<Vec<_>>()
                .join(", ")
        ));
    }
    lines.extend(
        Some(tally(&|finding| finding.fix == Fix::None && !finding.outlives_fix))
            .filter(|manual| *manual > 0)
            .map(|manual| format!("No automatic fix: {manual}.")),
    );
    for file in report
        .files
        .iter()
        .filter(|file| file.is_confidential && file.patched.is_some())
    {
        lines.push(format!(
            "The diff leaves out {}, which holds credentials; `kubelift fix` changes it.",
            file.name
        ));
    }
    if !report.notes.unseen.is_empty() {
        let unseen: Vec<String> = report
            .notes
            .unseen
            .iter()
            .map(|(sort, number)| plural(*number, sort))
            .collect();
        lines.push(format!(
            "Not looked into: {}. To check what they deploy: `helm template RELEASE CHART | kubelift check -`, or the same with `kustomize build`.",
            unseen.join(", ")
        ));
    }
    lines
}

/// For each rule: how many findings it has, how many are errors, and how many `fix` would make. Most first.
pub fn statistics(report: &Report) -> Vec<(&str, [usize; 3])> {
    let mut counts: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
    for finding in report.findings() {
        let own = counts.entry(&finding.rule).or_default();
        *own = [
            own[0] + 1,
            own[1] + usize::from(finding.severity == Severity::Error),
            own[2] + usize::from(finding.applied),
        ];
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, [all, ..])| std::cmp::Reverse(*all));
    counts
}
