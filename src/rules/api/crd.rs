//! CustomResourceDefinition to apiextensions.k8s.io/v1.

use serde_json::json;

use super::crd_schema;
use super::rewrite::{Attempt, Rewrite, blocked};
use crate::syntax::yaml::{Id, Place};

/// What v1beta1 said once for all versions, and what each version calls it.
const PER_VERSION: [(&str, &str); 4] = [
    ("validation", "schema"),
    ("subresources", "subresources"),
    ("additionalPrinterColumns", "additionalPrinterColumns"),
    ("selectableFields", "selectableFields"),
];
const APPROVAL: &str = "api-approved.kubernetes.io";

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    let Some(spec) = rw.field(rw.object, "spec")? else {
        return Ok(());
    };
    let mark = rw.tree.mark();
    conversion(rw, spec)?;
    for column in [
        rw.each("spec.additionalPrinterColumns[]")?,
        rw.each("spec.versions[].additionalPrinterColumns[]")?,
    ]
    .concat()
    {
        rw.relocate(column, &["JSONPath"], &["jsonPath"])?;
    }
    // In v1, a definition with no names can only be a patch.
    if rw.is_partial(spec) || rw.finishing && rw.tree.get(spec, "names").is_none() {
        let shared = PER_VERSION
            .iter()
            .map(|(key, _)| *key)
            .chain(["version"])
            .find(|key| rw.tree.get(spec, key).is_some());
        return shared.map_or(Ok(()), |key| {
            blocked(format!(
                "`spec.{key}` moves into each of `spec.versions`, which a patch cannot follow."
            ))
        });
    }
    let had_shared_schema = rw.tree.get(spec, "validation").is_some();
    let versions = versions(rw, spec)?;
    let is_old = !rw.finishing || had_shared_schema;
    let keeps_unknown = match rw.tree.get(spec, "preserveUnknownFields") {
        Some(flag) => rw.tree.bool(flag).map_or_else(
            || blocked("`preserveUnknownFields` is only known once it is rendered."),
            Ok,
        )?,
        None => !rw.is_supplied("preserveUnknownFields"),
    };
    if is_old && keeps_unknown {
        rw.tree.take(spec, "preserveUnknownFields");
    }
    let open_schema = json!({"type": "object", crd_schema::PRESERVE: true});
    for version in versions {
        rw.default(
            version,
            &["schema", "openAPIV3Schema"],
            &open_schema,
            Place::After("storage"),
        )?;
        if let Some(root) = rw
            .tree
            .at(version, "schema.openAPIV3Schema")
            .filter(|_| is_old && keeps_unknown)
        {
            crd_schema::make_structural(rw, root)?;
        }
    }
    rw.default(spec, &["scope"], &json!("Namespaced"), Place::Before("names"))?;
    if !rw.finishing || rw.tree.mark() != mark {
        approval(rw, spec)?;
    }
    Ok(())
}

fn conversion(rw: &mut Rewrite, spec: Id) -> Attempt {
    let Some(conversion) = rw.tree.get(spec, "conversion") else {
        return Ok(());
    };
    rw.relocate(conversion, &["webhookClientConfig"], &["webhook", "clientConfig"])?;
    rw.relocate(
        conversion,
        &["conversionReviewVersions"],
        &["webhook", "conversionReviewVersions"],
    )?;
    // The list is required beside the strategy, so even a patch that sets the one must bring the other.
    if let Some(webhook) = rw.tree.get(conversion, "webhook").filter(|_| !rw.finishing)
        && rw.tree.str_at(conversion, "strategy") == Some("Webhook")
        && rw.tree.get(webhook, "conversionReviewVersions").is_none()
    {
        rw.tree
            .set(webhook, "conversionReviewVersions", &json!(["v1beta1"]), Place::End);
    }
    Ok(())
}

/// Gives the definition a list of versions that each hold their own schema, subresources and columns.
fn versions(rw: &mut Rewrite, spec: Id) -> Attempt<Vec<Id>> {
    let mut versions = rw.each("spec.versions[]")?;
    let mut place = rw.tree.index_of(spec, "version").map_or(Place::End, Place::Index);
    let single = rw.tree.take(spec, "version");
    if versions.is_empty() {
        let Some(name) = single else {
            return if rw.finishing {
                Ok(versions)
            } else {
                blocked("It names no version.")
            };
        };
        rw.tree.take(spec, "versions");
        rw.tree.rename(name, "name");
        let flags = ["served", "storage"].map(|flag| rw.tree.build_entry(flag, &json!(true)));
        let version = rw.tree.new_map([&[name][..], &flags].concat());
        let list = rw.tree.new_list(vec![version]);
        let entry = rw.tree.new_entry("versions", list);
        // Standing where the schema stood, the list leaves the longest text in place.
        if rw.tree.index_of(spec, "validation").is_some() {
            place = Place::Before("validation");
        }
        rw.tree.insert(spec, entry, place);
        versions.push(version);
    }
    let mut shared = PER_VERSION.to_vec();
    shared.sort_by_key(|(key, _)| rw.tree.index_of(spec, key));
    for (old, new) in shared {
        let Some(slot) = rw
            .tree
            .take(spec, old)
            .filter(|slot| !rw.tree.is_empty(rw.tree.value(*slot)))
        else {
            continue;
        };
        rw.tree.rename(slot, new);
        for &version in &versions {
            if rw.tree.get(version, new).is_some() {
                return blocked(format!(
                    "It has both `spec.{old}` and a version's own `{new}`; keep one of them."
                ));
            }
            rw.tree.take(version, new);
            rw.tree.insert(version, slot, Place::End);
        }
    }
    Ok(versions)
}

/// v1 refuses a definition in one of Kubernetes' own groups unless it says whether it was approved.
fn approval(rw: &mut Rewrite, spec: Id) -> Attempt {
    let group = format!(".{}", rw.tree.str_at(spec, "group").unwrap_or_default());
    if group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io") {
        let value = json!("unapproved, carried over from v1beta1");
        rw.default(
            rw.object,
            &["metadata", "annotations", APPROVAL],
            &value,
            Place::Before("name"),
        )?;
    }
    Ok(())
}
