//! Evaluates expressions with the chart's default values, and remembers what each result depends on.

use std::rc::Rc;

use super::project::Render;
use super::{Origin, Rendered};
use crate::syntax::gotmpl::Expr;
use crate::syntax::stand_in;
use crate::syntax::yaml::Type;

#[derive(Clone, Debug)]
pub(super) enum Data {
    Unknown,
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<Rendered>),
    List(Rc<Vec<Value>>),
    Dict(Rc<Vec<(String, Value)>>),
    /// Something below the top-level `.`, not looked up yet: `["Values", "image"]`. `""` is a list item.
    Path(Rc<Vec<String>>),
}

/// What a result depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Taint {
    pub values: bool,
    pub cluster: bool,
}

impl std::ops::BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            values: self.values || other.values,
            cluster: self.cluster || other.cluster,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub data: Data,
    pub taint: Taint,
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self {
            data,
            taint: Taint::default(),
        }
    }
}

impl Data {
    pub fn text(text: &str) -> Self {
        Self::Text(Rc::new(Rendered::made(text)))
    }

    pub fn root() -> Self {
        Self::Path(Rc::default())
    }

    /// The text that printing it gives.
    pub fn printed(&self) -> Option<Rc<Rendered>> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Bool(flag) => Some(Rc::new(Rendered::made(&flag.to_string()))),
            Self::Number(number) => Some(Rc::new(Rendered::made(&number.to_string()))),
            _ => None,
        }
    }

    /// Its text, if all of it is known.
    pub fn known(&self) -> Option<String> {
        self.printed()
            .map(|text| text.text.clone())
            .filter(|text| !text.contains(|c| stand_in::placeholder_number(c).is_some() || c == stand_in::HOLE))
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Unknown | Self::Path(_) => None,
            Self::Nil => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(_) => self.known().map(|text| !text.is_empty()),
            Self::List(items) => Some(!items.is_empty()),
            Self::Dict(entries) => Some(!entries.is_empty()),
        }
    }
}

impl Value {
    /// Its truth, if no value that a user sets could change it. Where a chart lets values override what the
    /// cluster says, the defaults are taken: whoever overrides that answers for it.
    pub fn settled(&self) -> Option<bool> {
        self.data.truth().filter(|_| self.taint.cluster || !self.taint.values)
    }

    pub fn field(&self, name: &str) -> Self {
        let data = match &self.data {
            Data::Path(path) => Data::Path(Rc::new(path.iter().cloned().chain([name.to_owned()]).collect())),
            Data::Dict(entries) => {
                return entries
                    .iter()
                    .rfind(|(key, _)| key == name)
                    .map_or(Data::Nil.into(), |(_, value)| value.clone());
            }
            _ => Data::Unknown,
        };
        Self {
            data,
            taint: self.taint,
        }
    }
}

impl<'s> Render<'_, 's> {
    /// The value of an expression. A path stays a path.
    pub(super) fn evaluate(&mut self, expr: &Expr<'s>) -> Value {
        match expr {
            Expr::String(text, Some(start)) => Data::Text(Rc::new(Rendered::of(
                text,
                Origin::Text,
                self.frame.file,
                *start..start + text.len(),
            )))
            .into(),
            Expr::String(text, None) => Data::text(text).into(),
            Expr::Constant("nil") => Data::Nil.into(),
            Expr::Constant(word) => word
                .parse()
                .map(Data::Bool)
                .or(word.parse().map(Data::Number))
                .unwrap_or(Data::Unknown)
                .into(),
            Expr::Dot => self.frame.dot.clone(),
            Expr::Variable(name) => self
                .frame
                .variables
                .iter()
                .rfind(|(own, _)| own == name)
                .map_or(Data::Unknown.into(), |(_, value)| value.clone()),
            Expr::Fields(base, fields) => fields
                .split('.')
                .skip(1)
                .fold(self.evaluate(base), |value, name| value.field(name)),
            Expr::Call(name, arguments) => self.call(name, arguments),
            Expr::Method(method, arguments) => {
                let is_has = matches!(method.as_ref(), Expr::Fields(_, fields) if fields.ends_with(".Has"));
                let name = arguments
                    .first()
                    .filter(|_| is_has)
                    .and_then(|name| self.resolved(name).data.known());
                name.map_or(Data::Unknown.into(), |name| self.has(&name))
            }
        }
    }

    /// The value of an expression, with a path looked up.
    pub(super) fn resolved(&mut self, expr: &Expr<'s>) -> Value {
        let value = self.evaluate(expr);
        self.resolve(value)
    }

    pub(super) fn resolve(&self, value: Value) -> Value {
        let Data::Path(path) = &value.data else { return value };
        let keys: Vec<&str> = path.iter().map(String::as_str).collect();
        let target = self.projector.target;
        let cluster = |text: String| Value {
            data: Data::text(&text),
            taint: Taint {
                values: false,
                cluster: true,
            },
        };
        match keys[..] {
            ["Capabilities", "KubeVersion"] | ["Capabilities", "KubeVersion", "Version" | "GitVersion"] => {
                cluster(format!("v{target}.0"))
            }
            ["Capabilities", "KubeVersion", "Major"] => cluster(target.major.to_string()),
            ["Capabilities", "KubeVersion", "Minor"] => cluster(target.minor.to_string()),
            ["Capabilities"] | ["Capabilities", "APIVersions"] | [] => Data::Bool(true).into(),
            ["Values", ..] => {
                let is_about_versions = keys.iter().filter(|key| key.contains("ersion")).any(|key| {
                    ["apiversion", "kubeversion", "kubetargetversion", "kubernetesversion"]
                        .iter()
                        .any(|word| key.to_lowercase().contains(word))
                });
                Value {
                    data: self.default_value(&path[1..]),
                    taint: value.taint
                        | Taint {
                            values: true,
                            cluster: is_about_versions && self.projector.values.is_some(),
                        },
                }
            }
            _ => Data::Unknown.into(),
        }
    }

    fn default_value(&self, path: &[String]) -> Data {
        let Some(values) = self.projector.values else {
            return Data::Unknown;
        };
        let Some((tree, node)) = values.get(path) else {
            return Data::Nil;
        };
        let text = tree.str(node).unwrap_or_default();
        match tree.scalar_type(node) {
            None => Data::List(Rc::new(
                tree.slots(node)
                    .iter()
                    .map(|slot| tree.str(tree.value(*slot)).map_or(Data::Unknown, Data::text).into())
                    .collect(),
            )),
            Some(Type::Null) => Data::Nil,
            Some(Type::Bool) => Data::Bool(tree.bool(node) == Some(true)),
            Some(Type::Number) => text.parse().map_or(Data::Unknown, Data::Number),
            Some(Type::String) => {
                match tree.text()[tree.span(node)]
                    .find(text)
                    .map(|offset| tree.span(node).start + offset)
                {
                    Some(start) => Data::Text(Rc::new(Rendered::of(
                        text,
                        Origin::Text,
                        values.file,
                        start..start + text.len(),
                    ))),
                    None => Data::text(text),
                }
            }
        }
    }

    /// `.Capabilities.APIVersions.Has`, which takes a version, or a version and a kind.
    pub(super) fn has(&self, name: &str) -> Value {
        let (api, kind) = match name.rsplit_once('/') {
            Some((api, kind)) if kind.starts_with(char::is_uppercase) => (api, Some(kind)),
            _ => (name, None),
        };
        let (catalog, target) = (self.projector.catalog, self.projector.target);
        let served = catalog
            .kubernetes_serves_by_default(api, kind, target)
            .or_else(|| self.projector.addon_serves(api, kind));
        Value {
            data: served.map_or(Data::Unknown, Data::Bool),
            taint: Taint {
                values: false,
                cluster: served.is_some(),
            },
        }
    }
}
