//! Role bindings from rbac.authorization.k8s.io/v1alpha1.

use serde_json::json;

use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::syntax::yaml::{Id, Place};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &["subjects"],
};

fn may_be(rewrite: &Rewrite, subject: Id, key: &str, text: &str) -> bool {
    rewrite.texts_at(subject, key).iter().any(|own| own == text)
}

/// A v1alpha1 subject named its `apiVersion`, and the user `*` meant everyone who is logged in.
fn convert(rewrite: &mut Rewrite) -> Attempt {
    if rewrite.is_finishing {
        return Ok(());
    }
    for subject in rewrite.each("subjects[]")? {
        rewrite.tree.take(subject, "apiVersion");
        if rewrite.tree.str_at(subject, "kind") == Some("User") && rewrite.tree.str_at(subject, "name") == Some("*") {
            rewrite.tree.set(subject, "kind", &json!("Group"), Place::End);
            rewrite
                .tree
                .set(subject, "name", &json!("system:authenticated"), Place::End);
        } else if may_be(rewrite, subject, "kind", "User") && may_be(rewrite, subject, "name", "*") {
            rewrite.add_doubt("A subject renders as the user `*`, which must become the group `system:authenticated`.");
        }
    }
    Ok(())
}
