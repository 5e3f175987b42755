//! CustomResourceDefinition to apiextensions.k8s.io/v1.

use serde_json::json;

use super::crd_schema;
use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Mark, Place, Tree};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[
        Term::Key("JSONPath"),
        Term::Key("webhookClientConfig"),
        Term::Lacks {
            anchor: "conversionReviewVersions",
            key: "clientConfig",
        },
        beside_names("version"),
        beside_names("validation"),
        beside_names("subresources"),
        beside_names("additionalPrinterColumns"),
        beside_names("selectableFields"),
        Term::Lacks {
            anchor: "names",
            key: "scope",
        },
        Term::Lacks {
            anchor: "served",
            key: "schema",
        },
    ],
    new_fields: &[
        "spec.conversion.webhook",
        "spec.versions[].additionalPrinterColumns[].jsonPath",
    ],
    lists: &["versions", "additionalPrinterColumns"],
};

const fn beside_names(key: &str) -> Term<'_> {
    Term::Beside { anchor: "names", key }
}

/// What v1beta1 said once for all versions.
const SHARED_KEYS: [&str; 4] = [
    "validation",
    "subresources",
    "additionalPrinterColumns",
    "selectableFields",
];
const APPROVAL: &str = "api-approved.kubernetes.io";

fn convert(rewrite: &mut Rewrite) -> Attempt {
    let Some(spec) = rewrite.field(rewrite.object, "spec")? else {
        return Ok(());
    };
    let mark = rewrite.tree.mark();
    convert_webhook(rewrite, spec)?;
    let mut columns = rewrite.each("spec.additionalPrinterColumns[]")?;
    columns.extend(rewrite.each("spec.versions[].additionalPrinterColumns[]")?);
    for column in columns {
        rewrite.relocate(column, &["JSONPath"], &["jsonPath"])?;
    }
    if rewrite.is_partial(spec) {
        refuse_shared_keys(rewrite.tree, spec)
    } else if rewrite.is_finishing {
        finish_versions(rewrite, spec, mark)
    } else {
        move_versions(rewrite, spec)
    }
}

fn move_versions(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    let versions = list_versions(rewrite, spec)?;
    share_out(rewrite.tree, spec, &versions)?;
    let needs_structure = keeps_unknown_fields(rewrite, spec)?;
    add_schemas(rewrite, &versions)?;
    if needs_structure {
        make_structural(rewrite, spec, &versions)?;
    }
    add_scope(rewrite, spec)?;
    add_approval(rewrite, spec)
}

/// For a definition that is on v1 already. Nothing of it has changed if the tree is still at `start`.
fn finish_versions(rewrite: &mut Rewrite, spec: Id, start: Mark) -> Attempt {
    // In v1, a definition with no names can only be a patch.
    if rewrite.tree.get(spec, "names").is_none() {
        return refuse_shared_keys(rewrite.tree, spec);
    }
    let has_old_schema = rewrite.tree.get(spec, "validation").is_some();
    let mut versions = list_versions(rewrite, spec)?;
    share_out(rewrite.tree, spec, &versions)?;
    let needs_structure = keeps_unknown_fields(rewrite, spec)? && has_old_schema;
    if rewrite.tree.mark() == start {
        versions.retain(|version| plainly_lacks_schema(rewrite.tree, *version));
    }
    add_schemas(rewrite, &versions)?;
    if needs_structure {
        make_structural(rewrite, spec, &versions)?;
    }
    add_scope(rewrite, spec)?;
    if rewrite.tree.mark() != start {
        add_approval(rewrite, spec)?;
    }
    Ok(())
}

fn add_schemas(rewrite: &mut Rewrite, versions: &[Id]) -> Attempt {
    let open_schema = json!({"type": "object", crd_schema::PRESERVE: true});
    for &version in versions {
        rewrite.default(
            version,
            &["schema", "openAPIV3Schema"],
            &open_schema,
            Place::After("storage"),
        )?;
    }
    Ok(())
}

fn make_structural(rewrite: &mut Rewrite, spec: Id, versions: &[Id]) -> Attempt {
    rewrite.tree.take(spec, "preserveUnknownFields");
    for &version in versions {
        if let Some(root) = rewrite.tree.at(version, "schema.openAPIV3Schema") {
            crd_schema::make_structural(rewrite, root)?;
        }
    }
    Ok(())
}

fn add_scope(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    rewrite.default(spec, &["scope"], &json!("Namespaced"), Place::Before("names"))
}

fn refuse_shared_keys(tree: &Tree, spec: Id) -> Attempt {
    for key in SHARED_KEYS.into_iter().chain(["version"]) {
        if tree.get(spec, key).is_some() {
            return blocked(format!(
                "`spec.{key}` moves into each of `spec.versions`, which a patch cannot follow."
            ));
        }
    }
    Ok(())
}

fn keeps_unknown_fields(rewrite: &Rewrite, spec: Id) -> Attempt<bool> {
    let Some(flag) = rewrite.tree.get(spec, "preserveUnknownFields") else {
        return Ok(!rewrite.is_supplied("preserveUnknownFields"));
    };
    match rewrite.tree.bool(flag) {
        Some(keeps) => Ok(keeps),
        None => blocked("`preserveUnknownFields` is only known once it is rendered."),
    }
}

/// A version that is malformed in some other way is no sign of v1beta1.
fn plainly_lacks_schema(tree: &Tree, version: Id) -> bool {
    let shows_nothing = |schema: Id| tree.is_empty(schema) || tree.is_open(schema);
    tree.slot(version, "served").is_some() && tree.get(version, "schema").is_none_or(shows_nothing)
}

fn convert_webhook(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    const VERSIONS: &str = "conversionReviewVersions";
    let Some(conversion) = rewrite.tree.get(spec, "conversion") else {
        return Ok(());
    };
    let has_old_shape = !rewrite.is_finishing || rewrite.tree.get(conversion, "webhookClientConfig").is_some();
    rewrite.relocate(conversion, &["webhookClientConfig"], &["webhook", "clientConfig"])?;
    rewrite.relocate(conversion, &[VERSIONS], &["webhook", VERSIONS])?;
    // The list is required beside the strategy, so even a patch that sets the one must bring the other.
    if has_old_shape
        && let Some(webhook) = rewrite.tree.get(conversion, "webhook")
        && rewrite.tree.str_at(conversion, "strategy") == Some("Webhook")
    {
        let old_default = json!(["v1beta1"]);
        rewrite.fill_empty_list(webhook, VERSIONS, &old_default);
        if rewrite.tree.get(webhook, VERSIONS).is_none() {
            rewrite.tree.set(webhook, VERSIONS, &old_default, Place::End);
        }
    }
    Ok(())
}

/// The items of `spec.versions`, which is made from `spec.version` if need be.
fn list_versions(rewrite: &mut Rewrite, spec: Id) -> Attempt<Vec<Id>> {
    let versions = rewrite.each("spec.versions[]")?;
    let tree = &mut *rewrite.tree;
    let mut place = tree.index_of(spec, "version").map_or(Place::End, Place::Index);
    let name = match tree.take(spec, "version") {
        _ if !versions.is_empty() => return Ok(versions),
        Some(name) => name,
        None if rewrite.is_finishing => return Ok(versions),
        None => return blocked("It names no version."),
    };
    tree.take(spec, "versions");
    tree.rename(name, "name");
    let served = tree.build_entry("served", &json!(true));
    let storage = tree.build_entry("storage", &json!(true));
    let version = tree.new_map(vec![name, served, storage]);
    let list = tree.new_list(vec![version]);
    let entry = tree.new_entry("versions", list);
    // Standing where the schema stood, the list leaves the longest text in place.
    if tree.index_of(spec, "validation").is_some() {
        place = Place::Before("validation");
    }
    tree.insert(spec, entry, place);
    Ok(vec![version])
}

/// Gives each version its own schema, subresources and columns.
fn share_out(tree: &mut Tree, spec: Id, versions: &[Id]) -> Attempt {
    let mut keys = SHARED_KEYS;
    keys.sort_by_key(|key| tree.index_of(spec, key));
    for old in keys {
        let Some(slot) = tree.take(spec, old) else { continue };
        if tree.is_empty(tree.value(slot)) {
            continue;
        }
        let new = if old == "validation" { "schema" } else { old };
        tree.rename(slot, new);
        for &version in versions {
            if tree.get(version, new).is_some() {
                return blocked(format!(
                    "It has both `spec.{old}` and a version's own `{new}`; keep one of them."
                ));
            }
            tree.take(version, new);
            tree.insert(version, slot, Place::End);
        }
    }
    Ok(())
}

/// v1 refuses a definition in one of Kubernetes' own groups unless it says whether it was approved.
fn add_approval(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    let mut groups = rewrite
        .texts_at(spec, "group")
        .into_iter()
        .map(|group| format!(".{group}"));
    // In any other group the annotation means nothing, so one values file is reason enough.
    if groups.any(|group| group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io")) {
        let value = json!("unapproved, carried over from v1beta1");
        rewrite.default(
            rewrite.object,
            &["metadata", "annotations", APPROVAL],
            &value,
            Place::Before("name"),
        )?;
    }
    Ok(())
}
