//! Ingress to networking.k8s.io/v1.

use serde_json::json;

use super::rewrite::{Attempt, Rewrite};
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Place, Style, Type};

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    rw.relocate(rw.object, &["spec", "backend"], &["spec", "defaultBackend"])?;
    for default in rw.each("spec.defaultBackend")? {
        backend(rw, default)?;
    }
    for path in rw.each("spec.rules[].http.paths[]")? {
        // In a template, only the place above `backend` is sure to share its conditions.
        let keeps_dash = rw.template.is_none() && rw.tree.index_of(path, "backend") == Some(0);
        rw.default(
            path,
            &["pathType"],
            &json!("ImplementationSpecific"),
            if keeps_dash {
                Place::End
            } else {
                Place::Before("backend")
            },
        )?;
        if let Some(own) = rw.field(path, "backend")? {
            backend(rw, own)?;
        }
    }
    Ok(())
}

fn backend(rw: &mut Rewrite, backend: Id) -> Attempt {
    if rw.tree.get(backend, "service").is_some()
        && rw.tree.slot(backend, "serviceName").is_none()
        && rw.tree.slot(backend, "servicePort").is_none()
    {
        return Ok(());
    }
    let port_key = rw
        .tree
        .slot(backend, "servicePort")
        .map_or_else(|| "number".to_owned(), |port| port_key(rw, port));
    let mut moves = [
        ("serviceName", vec!["service", "name"]),
        ("servicePort", vec!["service", "port", &port_key]),
    ];
    // Keeping their order keeps each on its own line.
    moves.sort_by_key(|(key, _)| rw.tree.index_of(backend, key));
    moves.iter().try_for_each(|(key, to)| rw.relocate(backend, &[key], to))
}

/// The old field took a number or a name; the new version has a field for each.
fn port_key(rw: &mut Rewrite, slot: Id) -> String {
    let port = rw.tree.value(slot);
    let text = rw.tree.str(port).unwrap_or_default().to_owned();
    let is_quoted =
        rw.tree.style(port) != Some(Style::Plain) || rw.template.is_some_and(|template| template.is_quoted(&text));
    if !rw.tree.is_dynamic(port) || is_quoted {
        if text.contains("{{") {
            rw.review(format!(
                "The port `{text}` is taken for a name; if it stands for a number, the key must be `number`."
            ));
        }
        let is_number = matches!(rw.tree.scalar_type(port), Some(Type::Number | Type::Null));
        if !is_number && text.parse::<u16>().is_ok() {
            // No port can be named "80", so the number was meant.
            let number = rw.tree.new_plain(&text);
            rw.tree.set_value(slot, number);
            return "number".to_owned();
        }
        return if is_number { "number" } else { "name" }.to_owned();
    }
    let is_variable = rw
        .template
        .map_or_else(|| text.clone(), |template| template.source(&text))
        .starts_with('$');
    if !is_variable
        && text
            .chars()
            .any(|c| c.is_ascii_alphabetic() && stand_in::placeholder_number(c).is_none())
    {
        return "name".to_owned();
    }
    rw.template
        .filter(|_| !is_variable)
        .and_then(|template| template.port_key(&text))
        .unwrap_or_else(|| {
            rw.review(format!(
                "The port `{text}` is taken for a number; if it stands for a name, the key must be `name`."
            ));
            "number".to_owned()
        })
}
