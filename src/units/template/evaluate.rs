//! Evaluates expressions with the chart's default values, and keeps track of what each result depends on.

use std::rc::Rc;

use super::file_names;
use super::frame::Binding;
use super::functions;
use super::record::Usage;
use super::rendered::Rendered;
use super::value::{Data, Dependence, Entry, Path, Value, names_api_version};
use crate::catalog::Version;
use crate::diagnostic::FileId;
use crate::syntax::gotmpl::{Expr, semver};

const MAX_PARTS: usize = 4096;

/// What an expression can reach.
pub trait Surroundings {
    /// The file that the expression stands in.
    fn file(&self) -> FileId;
    fn kubernetes(&self) -> Version;
    /// Whether reads and stability are being recorded.
    fn is_tracing(&self) -> bool;
    fn dot(&mut self) -> Value;
    fn variable(&mut self, name: &str) -> Value;
    /// What tells `.`, or a variable, from another of the same spelling.
    fn binding(&self, expr: &Expr) -> Binding;
    fn look_up(&mut self, path: &Path, usage: Usage) -> Value;
    /// Notes that something out of sight may read any of the values.
    fn expose_values(&mut self);
    /// Notes that `set` or the like changes this map, which `expr` gave.
    fn note_change(&mut self, expr: &Expr, map: &Data);
    /// The value of what is only hashed.
    fn hashed(&mut self, expr: &Expr) -> Value;
    /// What `tpl` makes of a text.
    fn tpl(&mut self, text: &Expr, dot: Value) -> Value;
    /// `.Capabilities.APIVersions.Has`.
    fn has_api(&self, name: &str) -> Value;
    /// Notes that a vendor's suffix in the cluster's version could change a result, for want of `-0` at this offset.
    fn mind_suffix(&mut self, bound_end: Option<usize>);
    fn is_defined(&self, name: &str) -> bool;
    /// How a view answers a test that picks one of two versions. `None` if it goes by the default values.
    fn choose(&mut self, test: &Expr) -> Option<bool>;
    /// Notes that a function has made something other than text of a text that names an API version.
    fn note_use_of_version(&mut self, function: &str, text: &str, result: &Data);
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
    let (depends, holds_top) = use_parts(around, value);
    if holds_top {
        around.expose_values();
    }
    depends
}

/// Looks up all that a value holds but the top-level `.`, and says whether it holds that.
fn use_parts(around: &mut impl Surroundings, value: &Value) -> (Dependence, bool) {
    if !matches!(value.data, Data::Path(_) | Data::List(_) | Data::Dict(_)) {
        return (value.depends, false);
    }
    let (mut depends, mut holds_top) = (value.depends, false);
    let mut pending = vec![value];
    // A list can hold one list twice, and that one another twice.
    for _ in 0..MAX_PARTS {
        let Some(part) = pending.pop() else {
            return (depends, holds_top);
        };
        depends = depends.and(part.depends);
        match &part.data {
            Data::Path(path) if path.is_top() => holds_top = true,
            Data::Path(path) => depends = depends.and(around.look_up(path, Usage::Used).depends),
            Data::List(items) => pending.extend(items.iter()),
            Data::Dict(dict) => {
                depends.on_values |= dict.may_change.get();
                pending.extend(dict.entries.iter().map(|entry| &entry.value));
            }
            _ => {}
        }
    }
    (depends.and(Dependence::VALUES), true)
}

/// The value of an expression. A path stays a path. `usage` is what will be done with the result.
pub fn evaluate(around: &mut impl Surroundings, expr: &Expr, usage: Usage) -> Value {
    match expr {
        Expr::String {
            text,
            offset: Some(start),
        } => Data::Text(Rc::new(Rendered::found(text, around.file(), *start))).into(),
        Expr::String { text, offset: None } => Data::text(text).into(),
        Expr::Constant("nil") => Data::Nil.into(),
        Expr::Constant("true") => Data::Bool(true).into(),
        Expr::Constant("false") => Data::Bool(false).into(),
        Expr::Constant(number) => number.parse().map_or(Data::Unknown, Data::Number).into(),
        Expr::Dot => around.dot(),
        Expr::Variable(name) => around.variable(name),
        Expr::Fields(base, fields) => evaluate(around, base, Usage::Used).fields(fields),
        Expr::Call(name, arguments) => call(around, name, arguments, usage),
        Expr::Method(method, arguments) => call_method(around, method, arguments),
    }
}

fn call_method(around: &mut impl Surroundings, method: &Expr, arguments: &[Expr]) -> Value {
    let values: Vec<Value> = arguments
        .iter()
        .map(|argument| resolved(around, argument, Usage::Used))
        .collect();
    let is_has = matches!(method, Expr::Fields(_, fields) if fields.ends_with(".Has"));
    let result = match values.first().and_then(|name| name.data.known()) {
        Some(name) if is_has => around.has_api(&name),
        _ if is_has => Data::Unknown.into(),
        _ if matches!(method, Expr::Fields(base, _) if matches!(**base, Expr::Call("semver", _))) => {
            Data::Unknown.depending(resolved(around, method, Usage::Used).depends)
        }
        // The only other methods are those of `.Files`.
        _ => Data::Unknown.depending(Dependence::FILES.and(Dependence::UNSEEN)),
    };
    result.also(Dependence::of_all(&values))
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
                let is_free_choice = key.depends.is_users_choice() && loses_versions(around, &value);
                let known = if is_free_choice { &Data::Unknown } else { &key.data };
                value = index(around, &value, known).also(key.depends);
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
            Data::Unknown.depending(resolve(around, entry, Usage::Tested).depends.and(key.depends))
        }
        ("and", operands) => junction(around, Junction::And, operands, usage),
        ("or", operands) => junction(around, Junction::Or, operands, usage),
        ("has" | "mustHas", [name, list]) if is_api_versions(around, list) => {
            let name = resolved(around, name, Usage::Used);
            let answer = name.data.known().map(|name| around.has_api(&name));
            answer.unwrap_or(Data::Unknown.into()).also(name.depends)
        }
        ("ternary", [yes, no, test]) if is_version(yes) || is_version(no) => match around.choose(test) {
            Some(holds) => evaluate(around, if holds { yes } else { no }, usage),
            None => plain_call(around, name, arguments, usage),
        },
        ("default", [fallback, given]) | ("coalesce", [given, fallback]) if is_emptied(around, given, fallback) => {
            evaluate(around, fallback, usage).also(Dependence::VALUES)
        }
        ("semverCompare", [constraint, version]) => semver_compare(around, constraint, version),
        ("tpl", [text, dot]) => {
            let dot = evaluate(around, dot, Usage::Used);
            around.tpl(text, dot)
        }
        ("deepCopy" | "mustDeepCopy", [original]) => {
            let original = evaluate(around, original, usage);
            match &original.data {
                Data::Dict(dict) if !dict.may_change.get() => {
                    Data::dict(dict.entries.clone()).depending(original.depends)
                }
                _ => original,
            }
        }
        (_, [text]) if functions::is_checksum(name) => {
            let mut depends = around.hashed(text).depends;
            depends.add_stability(functions::stability(name));
            Data::Unknown.depending(depends)
        }
        _ if functions::changes_its_map(name) => change_map(around, name, arguments),
        _ => plain_call(around, name, arguments, usage),
    }
}

fn is_api_versions(around: &mut impl Surroundings, list: &Expr) -> bool {
    list.as_reference().is_some()
        && matches!(evaluate(around, list, Usage::Used).data, Data::Path(path) if path.keys().eq(["Capabilities", "APIVersions"]))
}

/// Whether a view takes a version in the values to be emptied, so that the one behind it shows.
fn is_emptied(around: &mut impl Surroundings, given: &Expr, fallback: &Expr) -> bool {
    let may_be_version = is_version(fallback) || fallback.included_name().is_some();
    may_be_version
        && given.as_reference().is_some()
        && resolved(around, given, Usage::Tested).data.with_version().is_some()
        && around.choose(given) == Some(false)
}

pub fn is_version(expr: &Expr) -> bool {
    matches!(expr, Expr::String { text, .. } if names_api_version(text))
}

/// Notes the versions in a table from which the values pick one, and says whether it has any.
fn loses_versions(around: &mut impl Surroundings, table: &Value) -> bool {
    let Data::Dict(dict) = &table.data else {
        return false;
    };
    let mut has_any = false;
    for text in dict.entries.iter().filter_map(|entry| entry.value.data.with_version()) {
        around.note_use_of_version("index", text, &Data::Unknown);
        has_any = true;
    }
    has_any
}

fn plain_call(around: &mut impl Surroundings, name: &str, arguments: &[Expr], usage: Usage) -> Value {
    let usage = match name {
        "not" | "empty" | "len" | "kindIs" | "kindOf" | "typeIs" | "typeOf" => Usage::Tested,
        "default" | "coalesce" | "required" => usage,
        _ => Usage::Used,
    };
    let mut values = Vec::with_capacity(arguments.len());
    let mut depends = Dependence::default();
    for argument in arguments {
        let value = evaluate(around, argument, usage);
        if usage == Usage::Used && matches!(&value.data, Data::Path(path) if path.is_top()) {
            around.expose_values();
        }
        let value = resolve(around, value, usage);
        depends = depends.and(use_whole(around, &value));
        values.push(value);
    }
    if around.is_tracing() {
        depends.add_stability(functions::stability(name));
    }
    let data: Vec<&Data> = values.iter().map(|value| &value.data).collect();
    if depends.on_cluster && matches!(name, "int" | "int64" | "atoi" | "float64") {
        around.mind_suffix(None);
    }
    let result = functions::call(name, &data);
    if !matches!(result, Data::Text(_)) {
        for text in data.iter().filter_map(|argument| argument.with_version()) {
            around.note_use_of_version(name, text, &result);
        }
    }
    result.depending(depends)
}

/// `set`, `unset` and the merges, which change their first argument and give it back.
fn change_map(around: &mut impl Surroundings, name: &str, arguments: &[Expr]) -> Value {
    let values: Vec<Value> = arguments
        .iter()
        .map(|argument| evaluate(around, argument, Usage::Used))
        .collect();
    let Some((map, others)) = values.split_first() else {
        return Value::open();
    };
    // `merge (dict "name" "a") .` is how a chart hands a named template one thing more.
    if functions::is_merge(name)
        && matches!(arguments[0], Expr::Call("dict", _))
        && let Some(merged) = merged(&values)
    {
        return merged;
    }
    around.note_change(&arguments[0], &map.data);
    let mut depends = Dependence::VALUES;
    for other in others {
        if let Some(text) = other.data.with_version() {
            around.note_use_of_version(name, text, &Data::Unknown);
        }
        depends = depends.and(use_whole(around, other));
    }
    match &map.data {
        Data::Dict(dict) => dict.may_change.set(true),
        Data::Path(path) if path.is_top() => {}
        _ => return Data::Unknown.depending(depends.and(use_whole(around, map))),
    }
    // What is put into it cannot be told from its other entries later.
    let mut changed = map.clone();
    changed.depends.add_stability(depends.stability);
    changed
}

/// Maps whose keys are known and all differ, as one.
fn merged(maps: &[Value]) -> Option<Value> {
    let mut all: Vec<Entry> = Vec::new();
    for map in maps {
        let entries = map.data.entries()?;
        let is_taken = |entry: &Entry| all.iter().any(|known| known.key == entry.key);
        if map.data.truth().is_none() && matches!(map.data, Data::Dict(_)) || entries.iter().any(is_taken) {
            return None;
        }
        all.extend(entries);
    }
    let merged = Data::dict(all);
    if maps.iter().any(|map| matches!(map.data, Data::Path(_))) {
        // The top-level `.` may have been given other keys with `set`.
        merged.allow_change();
    }
    Some(merged.depending(Dependence::of_all(maps)))
}

fn include(around: &mut impl Surroundings, name: &Expr, argument: Option<&Expr>) -> Value {
    let dot = argument.map_or(Data::Nil.into(), |argument| evaluate(around, argument, Usage::Used));
    let passes_dot = argument == Some(&Expr::Dot);
    let printed = match name {
        Expr::String { text: name, .. } => around.include(name, dot.clone(), passes_dot),
        _ => {
            let any_file = name
                .has_part(&file_names::begins_one)
                .then_some(file_names::BASE_PATH.into());
            let name = resolved(around, name, Usage::Used);
            let known = name.data.known().or(any_file);
            let printed = known.and_then(|known| around.include(&known, dot.clone(), passes_dot));
            printed.map(|printed| printed.also(name.depends))
        }
    };
    printed.unwrap_or_else(|| {
        // Nothing says what it reads of the values that it is given. With the top-level `.` it is a file or an
        // object of this chart, which is traced by itself, or a library's, which does not know this chart's values.
        use_parts(around, &dot);
        Data::Unknown.depending(Dependence {
            on_missing: matches!(name, Expr::String { text: name, .. } if !around.is_defined(name)),
            ..Dependence::UNSEEN
        })
    })
}

fn dict(around: &mut impl Surroundings, pairs: &[Expr]) -> Value {
    let mut entries = Vec::with_capacity(pairs.len() / 2);
    let mut depends = Dependence::default();
    for pair in pairs.chunks_exact(2) {
        let value = evaluate(around, &pair[1], Usage::Used);
        if let Expr::String { text, .. } = &pair[0] {
            entries.push(Entry {
                key: text.to_string(),
                value,
            });
            continue;
        }
        let key = resolved(around, &pair[0], Usage::Used);
        depends = depends.and(key.depends);
        let known = key.data.known();
        if known.is_none() {
            depends = depends.and(use_whole(around, &value)).and(Dependence::VALUES);
        }
        entries.push(Entry {
            key: known.unwrap_or_default().into_owned(),
            value,
        });
    }
    Data::dict(entries).depending(depends)
}

fn index(around: &mut impl Surroundings, value: &Value, key: &Data) -> Value {
    match (&value.data, key) {
        (Data::List(items), Data::Number(index)) => match items.get(*index as usize) {
            Some(item) => item.clone().also(value.depends),
            None => Data::Unknown.depending(value.depends),
        },
        (_, Data::Number(_)) => value.field(""),
        _ => match key.known() {
            Some(key) => value.field(&key),
            None => Data::Unknown.depending(use_whole(around, value)),
        },
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Junction {
    And,
    Or,
}

impl Junction {
    /// The truth of an operand that decides the whole.
    pub fn stops_at(self) -> bool {
        self == Self::Or
    }
}

/// The cluster settles the result only if it settles every operand, or a deciding one.
fn junction(around: &mut impl Surroundings, junction: Junction, operands: &[Expr], usage: Usage) -> Value {
    let stop_at = junction.stops_at();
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
    let bound_end = match constraint {
        Expr::String { text, offset } if semver::is_lower_bound(text) => offset.map(|start| start + text.len()),
        _ => None,
    };
    let constraint = resolved(around, constraint, Usage::Used);
    let mut value = resolved(around, version, Usage::Used);
    if value.data.known().is_none()
        && (value.depends.on_cluster || value.depends.on_override || names_cluster_version(version))
    {
        value = Data::text(&format!("{}.0", around.kubernetes())).depending(Dependence::CLUSTER);
    }
    let holds = match (constraint.data.known(), value.data.known()) {
        (Some(constraint), Some(version)) => semver::satisfies(&constraint, &version),
        _ => None,
    };
    let refuses_prereleases = constraint
        .data
        .known()
        .is_some_and(|constraint| !constraint.contains('-'));
    if holds == Some(true) && value.depends.on_cluster && refuses_prereleases {
        around.mind_suffix(bound_end);
    }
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
            matches!(arguments.first(), Some(Expr::String { text: name, .. }) if says_so(name))
        }
        Expr::Call(_, arguments) => arguments.iter().any(names_cluster_version),
        Expr::Fields(base, fields) => says_so(fields) || names_cluster_version(base),
        Expr::Variable(name) => says_so(name),
        _ => false,
    }
}
