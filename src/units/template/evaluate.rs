//! Evaluates expressions with the chart's default values, and keeps track of what each result depends on.

use std::rc::Rc;

use super::functions;
use super::record::Usage;
use super::rendered::Rendered;
use super::value::{Data, Dependence, Entry, Path, Value};
use crate::catalog::Version;
use crate::diagnostic::FileId;
use crate::rules::Stability;
use crate::syntax::gotmpl::{Expr, semver};

/// What an expression can reach.
pub trait Surroundings {
    /// The file that the expression stands in.
    fn file(&self) -> FileId;
    fn kubernetes(&self) -> Version;
    fn dot(&mut self) -> Value;
    fn variable(&mut self, name: &str) -> Value;
    fn look_up(&mut self, path: &Path, usage: Usage) -> Value;
    /// `.Capabilities.APIVersions.Has`.
    fn has_api(&self, name: &str) -> Value;
    /// What a named template prints; `None` if it is not followed. `passes_dot` if its `.` is the caller's.
    fn include(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Value>;
}

/// The value of an expression, with a path looked up.
pub fn resolved(around: &mut impl Surroundings, expr: &Expr, usage: Usage) -> Value {
    let value = evaluate(around, expr, usage);
    resolve(around, value, usage)
}

fn resolve(around: &mut impl Surroundings, value: Value, usage: Usage) -> Value {
    let Data::Path(path) = &value.data else {
        return value;
    };
    let found = around.look_up(path, usage);
    found.data.depending(found.depends.and(value.depends))
}

/// Looks up all that a value holds, since it is handed to something that may read any of it.
pub fn use_whole(around: &mut impl Surroundings, value: &Value) -> Dependence {
    let held: Vec<&Value> = match &value.data {
        Data::Path(_) => vec![value],
        Data::List(items) => items.iter().collect(),
        Data::Dict(entries) => entries.iter().map(|entry| &entry.value).collect(),
        _ => Vec::new(),
    };
    let mut depends = value.depends;
    for value in held {
        depends = depends.and(resolve(around, value.clone(), Usage::Used).depends);
    }
    depends
}

/// The value of an expression. A path stays a path. `usage` is what will be done with the result.
pub fn evaluate(around: &mut impl Surroundings, expr: &Expr, usage: Usage) -> Value {
    match expr {
        Expr::String(text, Some(start)) => Data::Text(Rc::new(Rendered::found(text, around.file(), *start))).into(),
        Expr::String(text, None) => Data::text(text).into(),
        Expr::Constant("nil") => Data::Nil.into(),
        Expr::Constant("true") => Data::Bool(true).into(),
        Expr::Constant("false") => Data::Bool(false).into(),
        Expr::Constant(number) => number.parse().map_or(Data::Unknown, Data::Number).into(),
        Expr::Dot => around.dot(),
        Expr::Variable(name) => around.variable(name),
        Expr::Fields(base, fields) => evaluate(around, base, Usage::Used).fields(fields),
        Expr::Call(name, arguments) => call(around, name, arguments, usage),
        Expr::Method(method, arguments) => {
            let values: Vec<Value> = arguments
                .iter()
                .map(|argument| resolved(around, argument, Usage::Used))
                .collect();
            let is_has = matches!(method.as_ref(), Expr::Fields(_, fields) if fields.ends_with(".Has"));
            match values.first().and_then(|name| name.data.known()) {
                Some(name) if is_has => around.has_api(&name),
                _ => Data::Unknown.into(),
            }
        }
    }
}

fn call(around: &mut impl Surroundings, name: &str, arguments: &[Expr], usage: Usage) -> Value {
    match (name, arguments) {
        ("include" | "template", [template, rest @ ..]) => include(around, template, rest.first()),
        ("dict", pairs) => dict(around, pairs),
        ("list" | "tuple", items) => {
            Data::List(items.iter().map(|item| evaluate(around, item, Usage::Used)).collect()).into()
        }
        ("index" | "get", [base, keys @ ..]) => {
            let mut value = evaluate(around, base, Usage::Used);
            for key in keys {
                let key = resolved(around, key, Usage::Used);
                value = index(around, &value, &key.data);
            }
            value
        }
        ("first", [list]) => {
            let list = evaluate(around, list, Usage::Used);
            index(around, &list, &Data::Number(0.0))
        }
        ("hasKey", [map, key]) => {
            let (map, key) = (evaluate(around, map, Usage::Used), resolved(around, key, Usage::Used));
            let entry = index(around, &map, &key.data);
            Data::Unknown.depending(resolve(around, entry, Usage::Tested).depends)
        }
        ("and", operands) => junction(around, false, operands, usage),
        ("or", operands) => junction(around, true, operands, usage),
        ("semverCompare", [constraint, version]) => semver_compare(around, constraint, version),
        _ => plain_call(around, name, arguments, usage),
    }
}

fn plain_call(around: &mut impl Surroundings, name: &str, arguments: &[Expr], usage: Usage) -> Value {
    let usage = match name {
        "not" | "empty" | "len" | "kindIs" | "kindOf" | "typeIs" | "typeOf" => Usage::Tested,
        "default" | "coalesce" | "required" => usage,
        _ => Usage::Used,
    };
    let values: Vec<Value> = arguments
        .iter()
        .map(|argument| resolved(around, argument, usage))
        .collect();
    let mut depends = Dependence::of_all(&values);
    for value in &values {
        depends = depends.and(use_whole(around, value));
    }
    if functions::is_volatile(name) {
        depends.stability = Stability::Varies;
    }
    let data: Vec<&Data> = values.iter().map(|value| &value.data).collect();
    functions::call(name, &data).depending(depends)
}

fn include(around: &mut impl Surroundings, name: &Expr, argument: Option<&Expr>) -> Value {
    let dot = argument.map_or(Data::Nil.into(), |argument| evaluate(around, argument, Usage::Used));
    let passes_dot = argument == Some(&Expr::Dot);
    let printed = match name {
        Expr::String(name, _) => around.include(name, dot.clone(), passes_dot),
        _ => {
            let name = resolved(around, name, Usage::Used);
            name.data
                .known()
                .and_then(|name| around.include(&name, dot.clone(), passes_dot))
        }
    };
    printed.unwrap_or_else(|| {
        // Nothing says what it reads of its argument, or that it stays the same from version to version.
        use_whole(around, &dot);
        Data::Unknown.depending(Dependence::UNSEEN)
    })
}

fn dict(around: &mut impl Surroundings, pairs: &[Expr]) -> Value {
    let mut entries = Vec::with_capacity(pairs.len() / 2);
    for pair in pairs.chunks_exact(2) {
        let key = match &pair[0] {
            Expr::String(key, _) => key.to_string(),
            other => resolved(around, other, Usage::Used)
                .data
                .known()
                .unwrap_or_default()
                .into_owned(),
        };
        let value = evaluate(around, &pair[1], Usage::Used);
        entries.push(Entry { key, value });
    }
    Data::Dict(entries.into()).into()
}

fn index(around: &mut impl Surroundings, value: &Value, key: &Data) -> Value {
    match (&value.data, key) {
        (Data::List(items), Data::Number(index)) => match items.get(*index as usize) {
            Some(item) => item.data.clone().depending(item.depends.and(value.depends)),
            None => Data::Unknown.into(),
        },
        (_, Data::Number(_)) => value.field(""),
        _ => match key.known() {
            Some(key) => value.field(&key),
            None => {
                use_whole(around, value);
                Data::Unknown.into()
            }
        },
    }
}

/// `and` and `or`. The cluster settles the result only if it settles every operand, or a deciding one.
fn junction(around: &mut impl Surroundings, stop_at: bool, operands: &[Expr], usage: Usage) -> Value {
    let values: Vec<Value> = operands
        .iter()
        .map(|operand| resolved(around, operand, usage))
        .collect();
    if let Some(deciding) = values.iter().find(|value| value.settled() == Some(stop_at)) {
        return deciding.clone();
    }
    let mut depends = Dependence::of_all(&values);
    if values.iter().any(|value| value.settled().is_none()) {
        depends.on_values = true;
        depends.on_cluster = false;
    }
    let by_default = values
        .iter()
        .find(|value| value.data.truth() != Some(!stop_at))
        .or(values.last());
    by_default
        .map_or(Data::Unknown, |value| value.data.clone())
        .depending(depends)
}

fn semver_compare(around: &mut impl Surroundings, constraint: &Expr, version: &Expr) -> Value {
    let constraint = resolved(around, constraint, Usage::Used);
    let mut value = resolved(around, version, Usage::Used);
    if value.data.known().is_none() && (value.depends.on_cluster || names_cluster_version(version)) {
        value = Data::text(&format!("{}.0", around.kubernetes())).depending(Dependence::CLUSTER);
    }
    let holds = match (constraint.data.known(), value.data.known()) {
        (Some(constraint), Some(version)) => semver::satisfies(&constraint, &version),
        _ => None,
    };
    holds
        .map_or(Data::Unknown, Data::Bool)
        .depending(value.depends.and(constraint.depends))
}

/// For an expression that cannot be evaluated, as when it calls a library chart that is not vendored: whether the
/// name of the template, field or variable says that it is the cluster's version.
fn names_cluster_version(expr: &Expr) -> bool {
    let says_so = |name: &str| name.to_ascii_lowercase().contains("kubeversion");
    match expr {
        Expr::Call("include" | "template", arguments) => {
            matches!(arguments.first(), Some(Expr::String(name, _)) if says_so(name))
        }
        Expr::Call(_, arguments) => arguments.iter().any(names_cluster_version),
        Expr::Fields(base, fields) => says_so(fields) || names_cluster_version(base),
        Expr::Variable(name) => says_so(name),
        _ => false,
    }
}
