//! Which Helm commands a release's records block, and what else its owner should know.

use super::repair::{Obstacle, Repairer, Revision, freed_status};
use super::{Blocked, Release, Summary, inventory};
use crate::syntax::yaml::Tree;

const SERVER_SIDE: &str = "It was applied server-side, and the server forgets who owns the fields of a removed version, so the next upgrade would \
    remove nothing that the new chart dropped. Run `helm rollback NAME REVISION --no-hooks` to the current revision first, or upgrade once with `--server-side=false`.";
const FLUX: &str = "Flux manages it, and upgrades at once when it sees that the record changed. Put the converted chart in Git first, or suspend the HelmRelease.";

fn blocker<'r>(revision: &'r Revision, event: Option<&str>, now: bool) -> Option<(&'r Revision, &'r Obstacle)> {
    let is_read = |obstacle: &&Obstacle| {
        obstacle
            .events
            .as_ref()
            .is_none_or(|events| event.is_some_and(|event| events.iter().any(|own| own.ends_with(event))))
    };
    let read = || {
        revision
            .obstacles
            .iter()
            .filter(|obstacle| obstacle.is_now == now)
            .filter(is_read)
    };
    // One that cannot be repaired says more than one that can.
    read()
        .find(|obstacle| !obstacle.is_repaired)
        .or(read().next())
        .map(|obstacle| (revision, obstacle))
}

pub fn judge(repairer: &Repairer, release: &Release, revisions: &[Revision], summary: &mut Summary) {
    let Some(last) = revisions.last() else { return };
    summary.status.clone_from(&last.status);
    let deployed = revisions.iter().rfind(|revision| revision.status == "deployed");
    let is_locked = last.status.starts_with("pending-") || last.status == "uninstalling" && deployed.is_none();
    if is_locked {
        let cause = format!("its status is {}", last.status);
        summary.blocked.push(Blocked {
            operation: "upgrade",
            to_revision: None,
            revision: last.number,
            cause,
            after_upgrade: false,
            repairable_now: repairer.reset_status,
        });
    }
    for now in [true, false] {
        let mut block = |operation, to_revision, found: Option<(&Revision, &Obstacle)>| {
            summary.blocked.extend(found.map(|(revision, obstacle)| Blocked {
                operation,
                to_revision,
                revision: revision.number,
                cause: format!(
                    "{}{}",
                    if obstacle.events.is_some() { "the hook " } else { "" },
                    obstacle.object.describe()
                ),
                after_upgrade: !now,
                repairable_now: obstacle.is_repaired,
            }));
        };
        // An upgrade compares with the deployed revision, if there is one, and runs only the new chart's hooks.
        // Of a release that is uninstalled with its history kept, only a rollback reads anything.
        if last.status != "uninstalled" {
            block("upgrade", None, blocker(deployed.unwrap_or(last), None, now));
            block("uninstall", None, blocker(last, Some("-delete"), now));
        }
        match blocker(last, None, now) {
            None => revisions.iter().for_each(|revision| {
                block(
                    "rollback",
                    Some(revision.number),
                    blocker(revision, Some("-rollback"), now),
                )
            }),
            every => block("rollback", None, every),
        }
    }
    summary.advice.extend(status_advice(last, deployed.is_some()));
    summary.advice.extend(versioned_selectors(&last.manifest));
    if revisions.iter().any(|revision| !revision.parts.is_empty()) {
        summary.advice.extend(
            last.is_server_side
                .then(|| SERVER_SIDE.replace("NAME REVISION", &format!("{} {}", release.name, last.number))),
        );
        summary.advice.extend(
            last.manifest
                .contains("helm.toolkit.fluxcd.io/name")
                .then(|| FLUX.to_owned()),
        );
    }
}

fn status_advice(last: &Revision, has_deployed: bool) -> Option<String> {
    let freed = freed_status(&last.status, has_deployed)?;
    let caution = match last.status.as_str() {
        "uninstalling" => "Its pre-delete hooks may have run.",
        _ => "Make sure that no Helm is still working on it.",
    };
    Some(match last.new_status {
        Some(_) => format!("Its status goes from {} to {freed}. {caution}", last.status),
        None if last.status == "uninstalling" => format!(
            "It is stuck in uninstalling. Once the records are repaired, `helm uninstall` finishes; to keep the release, the next step is `kubelift release fix --reset-status`. {caution}"
        ),
        None => {
            format!(
                "It is stuck in {}; the next step is `kubelift release fix --reset-status`. {caution}",
                last.status
            )
        }
    })
}

/// A selector is immutable, so one that holds a version blocks the next upgrade.
fn versioned_selectors(manifest: &str) -> Vec<String> {
    const LABELS: [&str; 3] = ["chart", "helm.sh/chart", "app.kubernetes.io/version"];
    let mut advice = Vec::new();
    for workload in inventory::list(manifest, |api, kind| api == "apps/v1" && kind != "ControllerRevision") {
        let Ok(tree) = Tree::parse(&manifest[workload.document.clone()]) else {
            continue;
        };
        let selector = tree.at(workload.node, "spec.selector.matchLabels");
        if let Some(label) = LABELS.into_iter().find(|label| {
            selector
                .and_then(|selector| tree.str(tree.get(selector, label)?))
                .is_some_and(|value| value.contains(|c: char| c.is_ascii_digit()))
        }) {
            advice.push(format!(
                "The selector of {} `{}` holds the version label `{label}`, and is immutable: that will block the next upgrade. Run `kubectl delete --cascade=orphan {} {}` just before it.",
                workload.kind,
                workload.name,
                workload.kind.to_lowercase(),
                workload.name
            ));
        }
    }
    advice
}
