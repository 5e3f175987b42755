//! The syntax of an inline action, kept with its placeholder.

use crate::rules::Printed;
use crate::syntax::gotmpl::{Expr, Print};

/// What a guard needs to know of an action.
#[derive(Clone)]
pub struct Form {
    pub printed: Printed,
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
            pipeline: pipeline.into(),
            shape,
        }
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
