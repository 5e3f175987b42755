//! The syntax of an inline action, as a guard or a fallback needs it.

use serde_json::Value;

use crate::rules::Printed;
use crate::syntax::gotmpl::{Expr, Print};
use crate::syntax::text::Span;

/// What a guard needs to know of an action.
#[derive(Clone)]
pub struct Form {
    pub printed: Printed,
    pub is_never_empty: bool,
    /// The pipeline as it is written, less the function that puts quotes around its result.
    pipeline: String,
    /// That is the only place where a line break means something.
    has_string_of_lines: bool,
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

/// What an action prints inside any quotes, and where that is written.
fn unquoted<'p, 's>(source: &str, print: &'p Print<'s>) -> (&'p Expr<'s>, Span) {
    let whole = print.pipeline.clone();
    if let Expr::Call("quote" | "squote", arguments) = &print.expr
        && let ([inner], Some(name)) = (&arguments[..], print.expr.name_span(source))
    {
        let (before, after) = (whole.start..name.start, name.end..whole.end);
        let piped = source[before].trim_end();
        if piped.is_empty() {
            return (inner, after);
        }
        if let Some(piped) = piped.strip_suffix('|').filter(|_| source[after].trim().is_empty()) {
            return (inner, whole.start..whole.start + piped.len());
        }
    }
    (&print.expr, whole)
}

pub fn printed_by(print: &Print) -> Printed {
    match print.expr {
        Expr::Call("quote" | "squote", _) => Printed::Quoted,
        Expr::Call("int" | "int64", _) => Printed::Integer,
        _ => Printed::Testable,
    }
}

impl Form {
    /// If the action is not plain, the form's pipeline gives what YAML reads of its result.
    pub fn of(source: &str, print: &Print, is_plain: impl Fn(&Expr) -> bool) -> Self {
        let (expr, span) = unquoted(source, print);
        let mut keyword = None;
        expr.each_part(&mut |part| {
            if matches!(part, Expr::Call("template", _)) {
                keyword = part.name_span(source);
            }
        });
        // Only `include` can begin a pipeline.
        let pipeline = match keyword {
            Some(keyword) => [
                &source[span.start..keyword.start],
                "include",
                &source[keyword.end..span.end],
            ]
            .concat(),
            None => source[span].to_owned(),
        };
        let pipeline = pipeline.trim();
        let (shape, pipeline) = match expr {
            _ if !is_plain(expr) => (
                Shape::ReadAsYaml,
                format!("({pipeline} | cat \"v:\" | replace \"<no value>\" \"\" | fromYaml).v"),
            ),
            Expr::Call(..) | Expr::Method(..) => (Shape::Pipeline, pipeline.to_owned()),
            _ => (Shape::Operand, pipeline.to_owned()),
        };
        Self {
            printed: printed_by(print),
            is_never_empty: !matches!(shape, Shape::ReadAsYaml) && is_never_empty(expr),
            has_string_of_lines: expr.has_part(&|part| part.as_string().is_some_and(|text| text.contains('\n'))),
            pipeline,
            shape,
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
        let pipeline = if self.has_string_of_lines {
            self.pipeline.clone()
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
            let form = Form::of(action, print, |_| true);
            assert_eq!((form.printed, form.operand()), (class, expected.to_owned()));
        }
    }
}
