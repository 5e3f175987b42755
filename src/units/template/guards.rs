//! The tests that a fix can wrap an entry in, written in Go's template language.

use super::actions::Actions;
use crate::diagnostic::{Condition, Guard};
use crate::rules::Printed;
use crate::syntax::gotmpl::{self, Expr, Node, Print};
use crate::syntax::yaml::{Style, Surround, Tree};

/// Calls `read` with the source and the syntax of a scalar that is one Go action and no more.
fn with_action<T>(actions: &Actions, scalar: &str, read: impl FnOnce(&str, &Print) -> Option<T>) -> Option<T> {
    let mut characters = scalar.chars();
    let (Some(placeholder), None) = (characters.next(), characters.next()) else {
        return None;
    };
    let source = actions.action_of(placeholder)?;
    match &gotmpl::parse(&source).ok()?.body[..] {
        [_, Node::Print(print), _] => read(&source, print),
        _ => None,
    }
}

pub fn printed(actions: &Actions, scalar: &str) -> Printed {
    let class = with_action(actions, scalar, |_, print| {
        Some(match print.expr {
            Expr::Call("quote" | "squote", _) => Printed::Quoted,
            Expr::Call("int" | "int64", _) => Printed::Integer,
            _ => Printed::Testable,
        })
    });
    class.unwrap_or(Printed::Unknown)
}

/// An operand that gives what a scalar's action prints, as a string and without any quotes.
fn operand(actions: &Actions, scalar: &str) -> Option<String> {
    with_action(actions, scalar, |source, print| {
        let mut stages = gotmpl::stages(source, &print.pipeline)?;
        if matches!(print.expr, Expr::Call("quote" | "squote", _)) {
            stages.last_mut()?.remove(0);
            stages.retain(|stage| !stage.is_empty());
        }
        let first = stages.first_mut()?.first_mut()?;
        let is_include = matches!(*first, "template" | "include");
        if is_include {
            *first = "include";
        }
        let pipeline = stages
            .iter()
            .map(|stage| stage.join(" "))
            .collect::<Vec<_>>()
            .join(" | ");
        Some(if is_include {
            format!("({pipeline} | trim)")
        } else if pipeline.contains(' ') {
            format!("({pipeline} | toString)")
        } else {
            format!("(toString {pipeline})")
        })
    })
}

/// The lines that go around a guarded entry.
pub fn surround(actions: &Actions, tree: &Tree, guard: &Guard) -> Option<Surround> {
    let operand = operand(actions, &guard.subject)?;
    let condition = match guard.condition {
        Condition::IsNumber => format!("regexMatch \"^[0-9]+$\" {operand}"),
        Condition::IsNot(unwanted) => format!("ne {operand} \"{unwanted}\""),
    };
    let mut below = Vec::new();
    if let Some(key) = guard.otherwise {
        let value = tree.value(guard.entry);
        if tree.style(value) != Some(Style::Plain) {
            return None;
        }
        below.extend(["{{- else }}".to_owned(), format!("{key}: {}", tree.str(value)?)]);
    }
    below.push("{{- end }}".to_owned());
    Some(Surround {
        slot: guard.entry,
        above: vec![format!("{{{{- if {condition} }}}}")],
        below,
    })
}

/// The data of a document where none of these guards holds.
pub fn data_without(tree: &Tree, guards: &[&Guard]) -> Option<serde_json::Value> {
    let mut tree = tree.clone();
    let mut maps = vec![tree.root()];
    tree.walk(tree.root(), &mut |slot| {
        maps.push(tree.value(slot));
        true
    });
    for guard in guards {
        match guard.otherwise {
            Some(key) => tree.rename(guard.entry, key),
            None => {
                let holder = maps.iter().find(|map| tree.slots(**map).contains(&guard.entry))?;
                tree.remove_slot(*holder, guard.entry);
            }
        }
    }
    tree.data(tree.root())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_is_the_action_without_its_quotes() {
        for (action, class, expected) in [
            ("{{ .Values.port }}", Printed::Testable, "(toString .Values.port)"),
            (
                "{{.Values.port|default 80}}",
                Printed::Testable,
                "(.Values.port | default 80 | toString)",
            ),
            ("{{ .Values.quote }}", Printed::Testable, "(toString .Values.quote)"),
            (
                "{{ template \"port\" . }}",
                Printed::Testable,
                "(include \"port\" . | trim)",
            ),
            ("{{ .Values.type | quote }}", Printed::Quoted, "(toString .Values.type)"),
            ("{{ squote .Values.type }}", Printed::Quoted, "(toString .Values.type)"),
            (
                "{{ int .Values.port }}",
                Printed::Integer,
                "(int .Values.port | toString)",
            ),
        ] {
            let actions = Actions::default();
            let scalar = actions.placeholder(action).to_string();
            assert_eq!(
                (printed(&actions, &scalar), operand(&actions, &scalar).unwrap()),
                (class, expected.to_owned())
            );
        }
        assert_eq!(printed(&Actions::default(), "80"), Printed::Unknown);
    }
}
