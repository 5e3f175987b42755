//! CertificateSigningRequest to certificates.k8s.io/v1.

use serde_json::json;

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::syntax::yaml::Place;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &[],
};

fn convert(rewrite: &mut Rewrite) -> Attempt {
    let Some(spec) = rewrite.field(rewrite.object, "spec")? else {
        return Ok(());
    };
    if rewrite.is_finishing {
        return Ok(());
    }
    if rewrite.lacks(spec, "signerName")?
        || rewrite.tree.str_at(spec, "signerName") == Some("kubernetes.io/legacy-unknown")
    {
        return blocked(
            "v1 needs a `spec.signerName` other than kubernetes.io/legacy-unknown; choose the signer that should \
             sign it.",
        );
    }
    let usages = json!(["digital signature", "key encipherment"]);
    rewrite.default(spec, &["usages"], &usages, Place::End)
}
