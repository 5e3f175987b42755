//! A FlexVolume folder that kubeadm no longer mounts.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::objects::KubeadmCluster;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
controllerManager:
  extraArgs:
    - {name: flex-volume-plugin-dir, value: /opt/flex}
";

pub static RULE: Rule = Rule {
    id: "kubeadm/flex-volume",
    summary: "The controller manager has a FlexVolume folder, which kubeadm no longer mounts from 1.36.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_36],
    applies_from: Version::kubernetes(36),
    triggers: Triggers::Any(&[&[Term::Text(FLAG)]]),
    checks: &[Check::KubeadmCluster(check)],
};

const FLAG: &str = "flex-volume-plugin-dir";
const HEADLINE: &str = "From 1.36, kubeadm no longer mounts the FlexVolume folder into the controller manager; add it \
    to `extraVolumes`, and use an image that can run the drivers.";

fn check(cx: &mut Context, tree: &mut Tree, cluster: KubeadmCluster) {
    let Some(folder) = folder(tree, cluster.node) else {
        return;
    };
    let volumes = tree.items_at(cluster.node, "controllerManager.extraVolumes");
    if volumes
        .into_iter()
        .all(|volume| tree.str_at(volume, "mountPath") != tree.str(folder))
    {
        cx.report(Finding::warning(RULE.id, Site::of(tree, folder), HEADLINE).since(RULE.applies_from));
    }
}

/// The flag's value, in a map of arguments or in a list.
fn folder(tree: &Tree, cluster: Id) -> Option<Id> {
    let arguments = tree.at(cluster, "controllerManager.extraArgs")?;
    if tree.is_map(arguments) {
        return tree.get(arguments, FLAG);
    }
    let mut items = tree.items(arguments).into_iter();
    let item = items.find(|item| tree.str_at(*item, "name") == Some(FLAG))?;
    tree.get(item, "value")
}
