//! The syntax of an inline action, kept with its placeholder.

use serde_json::Value;

use crate::rules::Printed;
use crate::syntax::gotmpl::{Expr, Node, Print, parse};

/// What a guard needs to know of an action.
#[derive(Clone)]
pub struct Form {
    pub printed: Printed,
    /// That holds only while it is plain.
    pub is_never_empty: bool,
    /// The pipeline as it is written, less the function that puts quotes around its result.
    pipeline: Box<str>,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// It can be an argument as it is.
    Operand,
    Pipeline,
    /// An operand that reads another pipeline's result as YAML.
    ReadAsYaml,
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
        // Only `include` can begin a pipeline.
        let pipeline = match pipeline.strip_prefix("template") {
            Some(arguments) if first_function == Some("template") => format!("include{arguments}").into(),
            _ => pipeline.into(),
        };
        let shape = match expr {
            Expr::Call(..) | Expr::Method(..) => Shape::Pipeline,
            _ => Shape::Operand,
        };
        Self {
            printed,
            is_never_empty: is_never_empty(expr),
            pipeline,
            shape,
        }
    }

    /// The same if it is plain, or else one whose pipeline gives what YAML reads of this one's result.
    pub fn made_plain(self, is_plain: impl Fn(&Expr) -> bool) -> Self {
        let action = format!("{{{{ {} }}}}", self.pipeline);
        let prints_plain = |node: &Node| matches!(node, Node::Print(print) if is_plain(&print.expr));
        if parse(&action).is_ok_and(|template| template.body.iter().any(prints_plain)) {
            return self;
        }
        let text = self.pipeline;
        Self {
            printed: self.printed,
            is_never_empty: false,
            pipeline: format!("({text} | cat \"v:\" | replace \"<no value>\" \"\" | fromYaml).v").into(),
            shape: Shape::ReadAsYaml,
        }
    }

    /// An action that prints the same, or else `default`.
    pub fn with_default(&self, default: &Value) -> Option<String> {
        let is_quoted = self.printed == Printed::Quoted;
        let stages = match default {
            // Go does not print a list as YAML.
            Value::Array(_) if matches!(self.shape, Shape::ReadAsYaml) => return None,
            Value::String(_) if is_quoted => format!("default {default} | quote"),
            Value::String(_) => format!("default {default}"),
            // To `default`, 0 and `false` are empty too, but their texts are not.
            Value::Number(_) | Value::Bool(_) if is_quoted => format!("quote | default {default}"),
            Value::Number(_) | Value::Bool(_) => format!("cat | default {default}"),
            Value::Array(_) => format!("default `{default}`"),
            Value::Null | Value::Object(_) => return None,
        };
        Some(format!("{{{{ {} | {stages} }}}}", self.pipeline))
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
            Shape::Pipeline => format!("({pipeline} | toString)"),
            Shape::Operand | Shape::ReadAsYaml => format!("(toString {pipeline})"),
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
        Expr::Call("title" | "lower" | "upper" | "toString", arguments) => arguments.iter().all(is_never_empty),
        _ => false,
    }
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
                "(.Values.port|default 80 | toString)",
            ),
            ("{{ .Values.quote }}", Printed::Testable, "(toString .Values.quote)"),
            (
                "{{ template \"port\" . }}",
                Printed::Testable,
                "(include \"port\" . | toString)",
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
