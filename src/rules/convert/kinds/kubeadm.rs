//! kubeadm's configuration to v1beta4.

use serde_json::json;

use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::emptied::drop_if_empty;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Place, Tree, Type};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[
        Term::Key("extraArgs"),
        Term::Key("kubeletExtraArgs"),
        Term::Key(TIMEOUT),
        Term::Key("timeout"),
    ],
    new_fields: &["*.extraArgs[]", "nodeRegistration.kubeletExtraArgs[]", "timeouts"],
    lists: &[],
};

pub const TIMEOUT: &str = "timeoutForControlPlane";

/// The control plane's timeout, unless it is the default that both versions have.
pub fn changed_timeout<'t>(tree: &'t Tree, cluster: Id) -> Option<&'t str> {
    let timeout = tree.str_at(tree.get(cluster, "apiServer")?, TIMEOUT);
    timeout.filter(|timeout| !matches!(*timeout, "4m" | "4m0s" | "240s"))
}

fn convert(rewrite: &mut Rewrite) -> Attempt {
    for section in ["apiServer", "controllerManager", "scheduler", "etcd.local"] {
        list_arguments(rewrite, section, "extraArgs")?;
    }
    list_arguments(rewrite, "nodeRegistration", "kubeletExtraArgs")?;
    if rewrite.kind == "ClusterConfiguration" {
        drop_timeout(rewrite);
        return Ok(());
    }
    rewrite.relocate(rewrite.object, &["discovery", "timeout"], &["timeouts", "discovery"])?;
    if !rewrite.is_finishing
        && let Some(timeout) = &rewrite.scope.kubeadm.control_plane_timeout
    {
        let keys = ["timeouts", "controlPlaneComponentHealthCheck"];
        rewrite.default(rewrite.object, &keys, &json!(timeout), Place::End)?;
    }
    Ok(())
}

fn list_arguments(rewrite: &mut Rewrite, section: &str, key: &str) -> Attempt {
    let tree = &mut *rewrite.tree;
    let Some(slot) = tree
        .at(rewrite.object, section)
        .and_then(|holder| tree.slot(holder, key))
    else {
        return Ok(());
    };
    for entry in tree.entries(tree.value(slot)) {
        // A value must be a string; kubeadm refuses `v: 2`.
        let value = tree.value(entry);
        if tree.scalar_type(value).is_some_and(|own| own != Type::String) {
            // A flag takes no `yes` or `off`. A number keeps its digits, which may be those of a version.
            let text = match tree.bool(value) {
                Some(is_on) => is_on.to_string(),
                None => tree.str(value).unwrap_or_default().to_owned(),
            };
            let string = tree.new_string(&text);
            tree.set_value(entry, string);
        }
    }
    rewrite.map_to_list(slot, "name", "value")
}

fn drop_timeout(rewrite: &mut Rewrite) {
    let moves_to_sibling = rewrite.scope.kubeadm.has_node_configuration && !rewrite.is_finishing;
    if changed_timeout(rewrite.tree, rewrite.object).is_some() && !moves_to_sibling {
        rewrite.add_doubt(format!(
            "`apiServer.{TIMEOUT}` is now `timeouts.controlPlaneComponentHealthCheck` of the InitConfiguration or \
             JoinConfiguration; the fix drops it, so set it there."
        ));
    }
    if let Some(server) = rewrite.tree.get(rewrite.object, "apiServer")
        && rewrite.tree.take(server, TIMEOUT).is_some()
    {
        drop_if_empty(rewrite.tree, rewrite.object, "apiServer");
    }
}
