//! Ingress to networking.k8s.io/v1.

use serde_json::{Value, json};

use super::ingress_checks;
use crate::catalog::parts_of;
use crate::diagnostic::{Condition, Guard, Operation};
use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::marker::is_marker;
use crate::rules::select::select;
use crate::rules::template::{Printed, Template};
use crate::rules::trigger::Term;
use crate::syntax::action;
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Style, Tree, Type};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[
        Term::Key("serviceName"),
        Term::Key("servicePort"),
        Term::Lacks {
            anchor: "backend",
            key: "pathType",
        },
        Term::Lacks {
            anchor: "path",
            key: "pathType",
        },
    ],
    new_fields: &["spec.defaultBackend", "spec.rules[].http.paths[].backend.service"],
    lists: &["rules", "paths"],
};

/// The old field took a number or a name; the new version has a field for each.
enum Port {
    Number,
    Name,
    /// Only a test of this scalar, once it is rendered, can tell.
    Either(String),
}

fn convert(rewrite: &mut Rewrite) -> Attempt {
    doubt_early_default(rewrite);
    rewrite.relocate(rewrite.object, &["spec", "backend"], &["spec", "defaultBackend"])?;
    for default in rewrite.each("spec.defaultBackend")? {
        convert_backend(rewrite, default)?;
    }
    for path in paths(rewrite)? {
        // What has neither is no path of any version, so it is no sign of an older one.
        if rewrite.is_finishing
            && ["path", "backend"]
                .iter()
                .all(|key| rewrite.tree.lookup(path, key) == Lookup::Absent)
        {
            continue;
        }
        // In a template, only the place above `backend` is sure to share its conditions.
        let keeps_dash = rewrite.template.is_none() && rewrite.tree.index_of(path, "backend") == Some(0);
        let place = if keeps_dash {
            Place::End
        } else {
            Place::Before("backend")
        };
        rewrite.default(path, &["pathType"], &json!("ImplementationSpecific"), place)?;
        if let Some(backend) = rewrite.field(path, "backend")? {
            convert_backend(rewrite, backend)?;
        }
    }
    ingress_checks::check(rewrite)
}

/// Only an Ingress with a backend of the old shape was ever stored. A template is apt to write the field only for a
/// version that has it.
fn doubt_early_default(rewrite: &mut Rewrite) {
    let has = |path: &str| !select(rewrite.tree, rewrite.object, path).is_empty();
    let is_moved_as_written = !rewrite.is_finishing && rewrite.template.is_none();
    if is_moved_as_written && has("spec.defaultBackend") && has("spec.rules[].http.paths[].backend.serviceName") {
        rewrite.add_doubt("The old version dropped `spec.defaultBackend`, which now takes effect.");
    }
}

fn paths(rewrite: &mut Rewrite) -> Attempt<Vec<Id>> {
    let mut paths = Vec::new();
    for rule in rewrite.each("spec.rules[]")? {
        let http = match ingress_checks::under_printed_key(rewrite, rule) {
            Some(http) => Some(http),
            None => rewrite.field(rule, "http")?,
        };
        if let Some(http) = http {
            paths.extend(rewrite.descend(http, parts_of("paths[]"))?);
        }
    }
    Ok(paths)
}

fn convert_backend(rewrite: &mut Rewrite, backend: Id) -> Attempt {
    let has_old_field = ["serviceName", "servicePort"]
        .iter()
        .any(|key| rewrite.tree.slot(backend, key).is_some());
    if !has_old_field && rewrite.tree.get(backend, "service").is_some() {
        return Ok(());
    }
    // Keeping their order keeps each on its own line.
    let position = |key: &str| rewrite.tree.index_of(backend, key);
    let is_port_first = match (position("servicePort"), position("serviceName")) {
        (Some(port), Some(name)) => port < name,
        (port, name) => port.is_none() && name.is_some(),
    };
    if is_port_first {
        move_port(rewrite, backend)?;
        move_name(rewrite, backend)
    } else {
        move_name(rewrite, backend)?;
        move_port(rewrite, backend)
    }
}

fn move_name(rewrite: &mut Rewrite, backend: Id) -> Attempt {
    rewrite.relocate(backend, &["serviceName"], &["service", "name"])
}

fn move_port(rewrite: &mut Rewrite, backend: Id) -> Attempt {
    let slot = rewrite.tree.slot(backend, "servicePort");
    let port = slot.map_or(Port::Number, |slot| read_port(rewrite, slot));
    let key = if matches!(port, Port::Name) { "name" } else { "number" };
    rewrite.relocate(backend, &["servicePort"], &["service", "port", key])?;
    // The slot is gone if the new field said the same already.
    let new_port = rewrite.tree.at(backend, "service.port");
    let has_moved = new_port.and_then(|port| rewrite.tree.slot(port, key)) == slot;
    if has_moved
        && let Port::Either(subject) = port
        && let Some(entry) = slot
    {
        rewrite.proposal.operations.push(Operation::Guard(Guard {
            entry,
            subject,
            condition: Condition::IsNumber,
            otherwise: Some("name"),
        }));
    }
    Ok(())
}

fn read_port(rewrite: &mut Rewrite, slot: Id) -> Port {
    let port = rewrite.tree.value(slot);
    let text = rewrite.tree.str(port).unwrap_or_default().to_owned();
    let is_plain = rewrite.tree.style(port) == Some(Style::Plain);
    // kustomize drops the quotes before it or Flux fills a variable in. A shell keeps them.
    if !is_plain && !rewrite.scope.is_expanded && may_become_number(&text) {
        rewrite.add_doubt(format!(
            "The port `{text}` is taken for a number, since kustomize drops its quotes; if it stands for a name, the \
             key must be `name`."
        ));
        return Port::Number;
    }
    if !rewrite.tree.is_dynamic(port) || !is_plain {
        return read_literal_port(rewrite, slot, &text);
    }
    let is_all_substituted = text.starts_with('$') || action::has_mark(&text) || rewrite.tree.tag(port).is_some();
    // The letters of a variable's name say nothing of its value.
    let own_text = text.split(['$', '#']).next().unwrap_or_default();
    let has_letters = !is_all_substituted && own_text.contains(|c: char| c.is_ascii_alphabetic());
    let is_of_a_service = |template: &dyn Template| template.is_port_of_a_service(&rewrite.tree.span(port));
    match rewrite.printed(&text) {
        Printed::Quoted => Port::Name,
        Printed::Integer => Port::Number,
        Printed::Testable if rewrite.template.is_some_and(is_of_a_service) => Port::Number,
        Printed::Testable => Port::Either(text),
        Printed::Unknown if has_letters => Port::Name,
        Printed::Unknown => {
            rewrite.add_doubt(format!(
                "The port `{text}` is taken for a number; if it stands for a name, the key must be `name`."
            ));
            Port::Number
        }
    }
}

/// Whether a text has a variable, and only digits before the first and after the last.
fn may_become_number(text: &str) -> bool {
    let inner = text.trim().trim_matches(|c: char| c.is_ascii_digit());
    inner.starts_with('$') && (inner.ends_with(['}', ')']) || !inner.contains(['}', ')', '-']))
}

/// A port whose type YAML shows: it is quoted, or has no action in it.
fn read_literal_port(rewrite: &mut Rewrite, slot: Id, text: &str) -> Port {
    // To YAML, a bare `{{name}}` is a map.
    if rewrite.tree.is_map(rewrite.tree.value(slot)) {
        rewrite.add_doubt("The port is a parameter, and is taken for a name; for a number, the key must be `number`.");
    } else if text.contains("{{") {
        rewrite.add_doubt(format!(
            "The port `{text}` is taken for a name; if it stands for a number, the key must be `number`."
        ));
    }
    if matches!(
        rewrite.tree.scalar_type(rewrite.tree.value(slot)),
        Some(Type::Number | Type::Null)
    ) {
        return Port::Number;
    }
    // No port's name has such a character, so this is a placeholder that some tool fills in.
    if !rewrite.tree.is_dynamic(rewrite.tree.value(slot))
        && text.contains(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-'))
    {
        rewrite.add_doubt(format!(
            "The port `{text}` is taken for a number; if it stands for a name, the key must be `name`."
        ));
        return Port::Number;
    }
    let Ok(number) = text.parse::<u16>() else {
        if is_marker(text) {
            rewrite.add_doubt(format!(
                "The port `{text}` is taken for a name; if it stands for a number, the key must be `number`."
            ));
        }
        return Port::Name;
    };
    // No port can be named "80", so the number was meant. Without its quotes, "0100" would be octal.
    let number = rewrite.tree.new_plain(&number.to_string());
    rewrite.tree.set_value(slot, number);
    Port::Number
}

/// A port by name and a port by number are two fields now, and only one may be set. So a JSON patch that may change
/// the one for the other sets the whole port. `slot` holds the operation's value, and `base` is what it replaces.
pub fn fit_port_operation(
    tree: &mut Tree,
    slot: Id,
    old_path: &[String],
    new_path: &mut Vec<String>,
    base: Option<&Value>,
) {
    if old_path.last().is_none_or(|key| key != "servicePort") {
        return;
    }
    let is_number = |port: &Value| port.is_number() || port.as_str().is_some_and(may_become_number);
    let sets_number = tree.data(tree.value(slot)).as_ref().is_some_and(is_number);
    if base.is_none_or(|old| is_number(old) != sets_number) {
        let entry = tree.new_entry(&new_path.pop().unwrap_or_default(), tree.value(slot));
        let port = tree.new_map(vec![entry]);
        tree.set_value(slot, port);
    }
}
