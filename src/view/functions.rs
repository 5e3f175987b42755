//! The template functions that charts use to choose versions. Any other gives an unknown value.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Rendered;
use super::evaluate::{Data, Taint, Value};
use super::project::Render;
use crate::syntax::gotmpl::{Expr, semver};

impl<'s> Render<'_, 's> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Expr<'s>]) -> Value {
        match (name, arguments) {
            ("include" | "template", [template, rest @ ..]) => return self.include(template, rest.first()),
            ("dict", pairs) => {
                let entries = pairs.chunks_exact(2).map(|pair| {
                    (
                        self.resolved(&pair[0]).data.known().unwrap_or_default(),
                        self.evaluate(&pair[1]),
                    )
                });
                return Data::Dict(Rc::new(entries.collect())).into();
            }
            ("list" | "tuple", items) => {
                return Data::List(Rc::new(items.iter().map(|item| self.evaluate(item)).collect())).into();
            }
            ("index" | "get", [base, keys @ ..]) => {
                return keys
                    .iter()
                    .fold(self.evaluate(base), |value, key| self.index(&value, key));
            }
            ("and" | "or", operands) => return self.junction(name == "or", operands),
            ("semverCompare", [constraint, version]) => return self.semver_compare(constraint, version),
            _ => {}
        }
        let values: Vec<Value> = arguments.iter().map(|argument| self.resolved(argument)).collect();
        let data: Vec<&Data> = values.iter().map(|value| &value.data).collect();
        let taint = values.iter().fold(Taint::default(), |taint, value| taint | value.taint);
        Value {
            data: choose(name, &data)
                .or_else(|| compare(name, &data).map(Data::Bool))
                .or_else(|| transform(name, &data))
                .unwrap_or(Data::Unknown),
            taint,
        }
    }

    fn index(&mut self, value: &Value, key: &Expr<'s>) -> Value {
        match (&value.data, self.resolved(key).data) {
            (Data::List(items), Data::Number(index)) => {
                items.get(index as usize).cloned().unwrap_or(Data::Unknown.into())
            }
            (_, Data::Number(_)) => value.field(""),
            (_, key) => key.known().map_or(Data::Unknown.into(), |key| value.field(&key)),
        }
    }

    /// `and` and `or`. The cluster settles the result only if it settles every operand, or a deciding one.
    fn junction(&mut self, stop_at: bool, operands: &[Expr<'s>]) -> Value {
        let values: Vec<Value> = operands.iter().map(|operand| self.resolved(operand)).collect();
        let is_settled = values.iter().all(|value| value.settled().is_some());
        let deciding = values.iter().find(|value| value.settled() == Some(stop_at));
        let by_default = values
            .iter()
            .find(|value| value.data.truth() != Some(!stop_at))
            .or(values.last());
        match (deciding, by_default) {
            (Some(value), _) => value.clone(),
            (None, Some(value)) if is_settled => Value {
                data: value.data.clone(),
                taint: values.iter().fold(value.taint, |taint, other| taint | other.taint),
            },
            (None, value) => Value {
                data: value.map_or(Data::Unknown, |value| value.data.clone()),
                taint: Taint {
                    values: true,
                    cluster: false,
                },
            },
        }
    }

    fn semver_compare(&mut self, constraint: &Expr<'s>, version: &Expr<'s>) -> Value {
        let (constraint, mut value) = (self.resolved(constraint), self.resolved(version));
        // A library chart that is not vendored cannot be read, but the name of its helper says enough.
        if value.data.known().is_none()
            && (value.taint.cluster || format!("{version:?}").to_lowercase().contains("kubeversion"))
        {
            value = Value {
                data: Data::text(&format!("{}.0", self.projector.target)),
                taint: Taint {
                    values: false,
                    cluster: true,
                },
            };
        }
        let holds = constraint
            .data
            .known()
            .zip(value.data.known())
            .and_then(|(constraint, version)| semver::satisfies(&constraint, &version));
        Value {
            data: holds.map_or(Data::Unknown, Data::Bool),
            taint: value.taint | constraint.taint,
        }
    }
}

/// Functions that hand on one of their arguments, which keeps its place in the source.
fn choose(name: &str, arguments: &[&Data]) -> Option<Data> {
    let chosen = match (name, arguments) {
        ("default", [fallback, given]) => *if given.truth()? { given } else { fallback },
        ("ternary", [yes, no, test]) => *if test.truth()? { yes } else { no },
        ("coalesce", options) => options
            .iter()
            .copied()
            .find(|option| option.truth() != Some(false))
            .unwrap_or(&Data::Nil),
        ("required", [_, value]) => value,
        ("tpl", [text, _]) if !text.known()?.contains("{{") => text,
        ("first", [Data::List(items)]) => &items.first()?.data,
        _ => return None,
    };
    Some(chosen.clone())
}

fn compare(name: &str, arguments: &[&Data]) -> Option<bool> {
    let order = |a: &Data, b: &Data| match (a, b) {
        (Data::Number(a), Data::Number(b)) => a.partial_cmp(b),
        (Data::Nil, other) | (other, Data::Nil) => other.known().map(|_| Ordering::Less),
        _ => Some(a.known()?.cmp(&b.known()?)),
    };
    Some(match (name, arguments) {
        ("not" | "empty", [value]) => !value.truth()?,
        ("eq", [first, others @ ..]) => others
            .iter()
            .try_fold(false, |any, other| Some(any | order(first, other)?.is_eq()))?,
        ("ne", [a, b]) => order(a, b)?.is_ne(),
        ("lt", [a, b]) => order(a, b)?.is_lt(),
        ("le", [a, b]) => order(a, b)?.is_le(),
        ("gt", [a, b]) => order(a, b)?.is_gt(),
        ("ge", [a, b]) => order(a, b)?.is_ge(),
        ("has", [wanted, Data::List(items)]) => items
            .iter()
            .try_fold(false, |any, item| Some(any | order(wanted, &item.data)?.is_eq()))?,
        ("contains", [part, text]) => text.known()?.contains(&part.known()?),
        ("hasPrefix", [part, text]) => text.known()?.starts_with(&part.known()?),
        ("hasSuffix", [part, text]) => text.known()?.ends_with(&part.known()?),
        ("regexMatch", [pattern, text]) => regex::Regex::new(&pattern.known()?).ok()?.is_match(&text.known()?),
        _ => return None,
    })
}

pub(super) fn indented(text: &Rendered, width: usize) -> Rendered {
    let (mut result, margin) = (Rendered::default(), Rendered::made(&" ".repeat(width.min(1000))));
    let mut at = 0;
    for line in text.text.split_inclusive('\n') {
        result.push(&margin);
        result.push_slice(text, at..at + line.len());
        at += line.len();
    }
    result
}

/// Functions from text to text. Those that only cut or join keep each part's place in the source.
fn transform(name: &str, arguments: &[&Data]) -> Option<Data> {
    let mut result = Rendered::default();
    let last = arguments.last()?.printed()?;
    let first = || arguments[0].known();
    match (name, arguments.len()) {
        ("print" | "toString", _) => arguments
            .iter()
            .try_for_each(|part| part.printed().map(|part| result.push(&part)))?,
        ("quote" | "squote", 1) => [&Rendered::made("\""), &*last, &Rendered::made("\"")]
            .into_iter()
            .for_each(|part| result.push(part)),
        ("trim", 1) => {
            let start = last.text.len() - last.text.trim_start().len();
            result.push_slice(&last, start..start + last.text.trim().len());
        }
        ("trimPrefix", 2) => result.push_slice(
            &last,
            first()
                .filter(|prefix| last.text.starts_with(prefix))
                .map_or(0, |prefix| prefix.len())..last.text.len(),
        ),
        ("trimSuffix", 2) => result.push_slice(&last, 0..last.text.strip_suffix(&first()?).unwrap_or(&last.text).len()),
        ("indent" | "nindent", 2) => {
            result.push(&Rendered::made(if name == "nindent" { "\n" } else { "" }));
            result.push(&indented(&last, first()?.parse().ok()?));
        }
        ("printf", _) => {
            let (format, mut at, mut rest) = (arguments[0].printed()?, 0, arguments[1..].iter());
            while let Some(verb) = format.text[at..].find('%').map(|verb| at + verb) {
                result.push_slice(&format, at..verb);
                result.push(
                    &*rest
                        .next()
                        .filter(|_| format.text[verb + 1..].starts_with(['s', 'v', 'd']))?
                        .printed()?,
                );
                at = verb + 2;
            }
            result.push_slice(&format, at..format.text.len());
        }
        ("int" | "int64" | "atoi" | "float64", 1) => return first()?.parse().ok().map(Data::Number),
        ("lower", 1) => return Some(Data::text(&first()?.to_lowercase())),
        ("replace", 3) if last.text.len() < 256 => {
            return Some(Data::text(
                &arguments[2].known()?.replace(&first()?, &arguments[1].known()?),
            ));
        }
        ("regexFind", 2) => {
            return Some(Data::text(
                regex::Regex::new(&first()?)
                    .ok()?
                    .find(&arguments[1].known()?)
                    .map_or("", |found| found.as_str()),
            ));
        }
        ("regexReplaceAll", 3) if last.text.is_empty() => {
            return Some(Data::text(
                &regex::Regex::new(&first()?)
                    .ok()?
                    .replace_all(&arguments[1].known()?, ""),
            ));
        }
        ("semver", 1) => {
            let version: crate::catalog::Version = first()?.parse().ok()?;
            let parts = [("Major", version.major), ("Minor", version.minor)].map(|(key, number)| {
                (
                    key.to_owned(),
                    Value {
                        data: Data::Number(number.into()),
                        taint: Taint {
                            values: false,
                            cluster: true,
                        },
                    },
                )
            });
            return Some(Data::Dict(Rc::new(parts.into())));
        }
        _ => return None,
    }
    // A string that doubles itself again and again must not fill the memory.
    (result.text.len() <= 1 << 20).then(|| Data::Text(Rc::new(result)))
}
