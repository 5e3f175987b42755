//! The syntax of an inline action, kept with its placeholder.

use serde_json::Value;

use crate::rules::Printed;
use crate::syntax::gotmpl::{Expr, Print};

/// What a guard needs to know of an action.
#[derive(Clone)]
pub struct Form {
    pub printed: Printed,
    pub is_never_empty: bool,
    /// It prints `null` for a value that is not set.
    is_encoded: bool,
    /// The pipeline as it is written, less the function that puts quotes around its result.
    pipeline: Box<str>,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// It can be an argument as it is.
    Operand,
    /// It begins with an include.
    Include,
    Pipeline,
}

impl Form {
    pub fn of(source: &str, print: &Print) -> Self {
        let whole = source[print.pipeline.clone()].trim();
        let mut first_function = print.commands.first_function;
        let (printed, pipeline, expr) = match &print.expr {
            Expr::Call(quote @ ("quote" | "squote"), arguments) => {
                let unquoted = match print.commands.last_bar {
                    Some(bar) => &source[print.pipeline.start..bar],
                    None => {
                        first_function = None;
                        whole.strip_prefix(quote).unwrap_or(whole)
                    }
                };
                (
                    Printed::Quoted,
                    unquoted.trim(),
                    arguments.last().unwrap_or(&print.expr),
                )
            }
            Expr::Call("int" | "int64", _) => (Printed::Integer, whole, &print.expr),
            _ => (Printed::Testable, whole, &print.expr),
        };
        let (shape, pipeline) = match (first_function, expr) {
            (Some(function @ ("include" | "template")), _) => {
                (Shape::Include, pipeline.strip_prefix(function).unwrap_or(pipeline))
            }
            (_, Expr::Call(..) | Expr::Method(..)) => (Shape::Pipeline, pipeline),
            _ => (Shape::Operand, pipeline),
        };
        Self {
            printed,
            is_never_empty: is_never_empty(expr),
            is_encoded: matches!(expr, Expr::Call("toYaml" | "toJson", _)),
            pipeline: pipeline.into(),
            shape,
        }
    }

    /// An action that prints the same, or else `default`.
    pub fn with_default(&self, default: &Value) -> Option<String> {
        let is_quoted = self.printed == Printed::Quoted;
        let stages = match default {
            _ if self.is_encoded => return None,
            Value::String(_) if is_quoted => format!("default {default} | quote"),
            Value::String(_) => format!("default {default}"),
            // To `default`, 0 and `false` are empty too, but their texts are not.
            Value::Number(_) | Value::Bool(_) if is_quoted => format!("quote | default {default}"),
            Value::Number(_) | Value::Bool(_) => format!("cat | default {default}"),
            Value::Array(_) => format!("default `{default}`"),
            Value::Null | Value::Object(_) => return None,
        };
        Some(match self.shape {
            Shape::Include => format!("{{{{ include {} | trim | {stages} }}}}", self.pipeline.trim_start()),
            Shape::Operand | Shape::Pipeline => format!("{{{{ {} | {stages} }}}}", self.pipeline),
        })
    }

    /// An operand that gives what the action prints, as a string and without any quotes.
    pub fn operand(&self) -> String {
        // A raw string is the only place where a line break means something.
        let pipeline = if self.pipeline.contains('`') {
            self.pipeline.to_string()
        } else {
            self.pipeline.lines().map(str::trim).collect::<Vec<_>>().join(" ")
        };
        match self.shape {
            Shape::Include => format!("(include {} | trim)", pipeline.trim_start()),
            Shape::Pipeline => format!("({pipeline} | toString)"),
            Shape::Operand => format!("(toString {pipeline})"),
        }
    }
}

fn is_never_empty(expr: &Expr) -> bool {
    match expr {
        Expr::String { text, .. } => !text.is_empty(),
        Expr::Constant(word) => *word != "nil",
        Expr::Call("required" | "int" | "int64" | "add" | "add1" | "sub" | "mul" | "div" | "max" | "min", _) => true,
        Expr::Call("default", arguments) => arguments.first().is_some_and(is_never_empty),
        Expr::Call("coalesce", arguments) => arguments.last().is_some_and(is_never_empty),
        Expr::Call("ternary", arguments) => arguments.iter().take(2).all(is_never_empty),
        Expr::Call("title" | "lower" | "upper" | "toString" | "toYaml" | "toJson", arguments) => {
            arguments.iter().all(is_never_empty)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::gotmpl::{Node, parse};

    #[test]
    fn an_operand_is_the_action_without_its_quotes() {
        for (action, class, expected) in [
            ("{{ .Values.port }}", Printed::Testable, "(toString .Values.port)"),
            (
                "{{.Values.port|default 80}}",
                Printed::Testable,
                "(.Values.port|default 80 | toString)",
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
            let template = parse(action).unwrap();
            let Node::Print(print) = &template.body[1] else {
                panic!("no action in {action}");
            };
            let form = Form::of(action, print);
            assert_eq!((form.printed, form.operand()), (class, expected.to_owned()));
        }
    }
}
