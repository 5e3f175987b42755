//! ResourceClaim and ResourceClaimTemplate to resource.k8s.io/v1beta2.

use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::trigger::Term;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    // Almost any key of a request moves.
    signs: &[Term::Key("requests")],
    new_fields: &[
        "spec.devices.requests[].exactly",
        "spec.spec.devices.requests[].exactly",
    ],
    lists: &["requests"],
};

/// From v1beta2, what a request for one class of device says stands under `exactly`.
fn convert(rewrite: &mut Rewrite) -> Attempt {
    let path = if rewrite.kind == "ResourceClaimTemplate" {
        "spec.spec.devices.requests[]"
    } else {
        "spec.devices.requests[]"
    };
    for request in rewrite.each(path)? {
        let slots = rewrite.tree.entries(request);
        let keys: Vec<String> = slots
            .into_iter()
            .map(|slot| rewrite.tree.key(slot).to_owned())
            .collect();
        for key in &keys {
            if !matches!(key.as_str(), "name" | "firstAvailable" | "exactly") {
                rewrite.relocate(request, &[key], &["exactly", key])?;
            }
        }
    }
    Ok(())
}
