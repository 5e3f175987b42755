//! EndpointSlice to discovery.k8s.io/v1.

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::names::is_subdomain;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::Sight;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[Term::Key("topology")],
    new_fields: &[],
    lists: &["endpoints"],
};

const HOSTNAME: &str = "kubernetes.io/hostname";

fn convert(rewrite: &mut Rewrite) -> Attempt {
    for endpoint in rewrite.each("endpoints[]")? {
        let Some(topology) = rewrite.field(endpoint, "topology")? else {
            continue;
        };
        if let Some(host) = rewrite.tree.get(topology, HOSTNAME)
            && rewrite.tree.get(endpoint, "nodeName").is_none()
        {
            if !rewrite.tree.is_dynamic(host) && !rewrite.tree.str(host).is_some_and(is_subdomain) {
                return blocked(
                    "The topology's host name is no name that a Node can have, and `nodeName` takes no other.",
                );
            }
            rewrite.add_doubt("The topology's host name becomes `nodeName`, which must be the name of the Node.");
        }
        rewrite.relocate(endpoint, &["topology", HOSTNAME], &["nodeName"])?;
        rewrite.relocate(endpoint, &["topology", "topology.kubernetes.io/zone"], &["zone"])?;
        if let Some(rest) = rewrite.tree.take(endpoint, "topology")
            && !rewrite.tree.is_empty(rewrite.tree.value(rest))
        {
            rewrite.add_doubt("v1 has no place for topology keys other than the zone and the host name, so they go.");
        }
    }
    Ok(())
}
