//! The steps of a declarative rewrite. `docs/migrations.md` says what each does.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::FieldPath;

/// The Rust functions that a `call` step can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Function {
    Workload,
    Ingress,
    HpaMetrics,
    Crd,
    Webhook,
    Pdb,
    EndpointSlice,
    Csr,
    RbacSubjects,
    DraRequests,
    KubeadmV1beta4,
    SchedulerPlugins,
}

#[derive(Clone, Debug)]
pub enum Action {
    Move {
        path: FieldPath,
        to: FieldPath,
    },
    Remove(FieldPath),
    Default {
        path: FieldPath,
        value: Value,
        before: Option<String>,
        required: bool,
    },
    Replace {
        path: FieldPath,
        values: Map<String, Value>,
    },
    MapToList {
        path: FieldPath,
        key: String,
        value: String,
    },
    WrapInList(FieldPath),
    /// `review`, or with `refuse` set, `refuse`.
    Guard {
        path: FieldPath,
        values: Vec<String>,
        why: String,
        refuse: bool,
    },
    Call(Function),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Step {
    pub action: Action,
    /// The new version takes the old form too, so finding it is no sign of a migration left half done.
    pub still_valid: bool,
}

/// A step as a file writes it: the action's name is the key of its path.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    r#move: Option<FieldPath>,
    remove: Option<FieldPath>,
    default: Option<FieldPath>,
    require: Option<FieldPath>,
    replace: Option<FieldPath>,
    map_to_list: Option<FieldPath>,
    wrap_in_list: Option<FieldPath>,
    review: Option<FieldPath>,
    refuse: Option<FieldPath>,
    call: Option<Function>,
    to: Option<FieldPath>,
    key: Option<String>,
    value: Option<Value>,
    values: Option<Value>,
    before: Option<String>,
    why: Option<String>,
    #[serde(default)]
    still_valid: bool,
}

fn needed<T>(argument: &mut Option<T>, name: &str) -> Result<T, String> {
    argument.take().ok_or_else(|| format!("this step needs `{name}`"))
}

fn field(path: FieldPath) -> Result<FieldPath, String> {
    if path.split().1.is_empty() {
        Err(format!("`{path}` must end in a key"))
    } else {
        Ok(path)
    }
}

pub(super) fn scalar_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Written {
    fn take_action(&mut self) -> Result<Option<Action>, String> {
        let (required, refuse) = (self.default.is_none(), self.review.is_none());
        Ok(Some(if let Some(path) = self.r#move.take() {
            let (path, to) = (field(path)?, field(needed(&mut self.to, "to")?)?);
            if path.split().0 != to.split().0 {
                return Err(format!(
                    "`{path}` and `{to}` must be the same up to their last wildcard"
                ));
            }
            Action::Move { path, to }
        } else if let Some(path) = self.remove.take() {
            Action::Remove(field(path)?)
        } else if let Some(path) = self.default.take().or_else(|| self.require.take()) {
            Action::Default {
                path: field(path)?,
                value: needed(&mut self.value, "value")?,
                before: self.before.take(),
                required,
            }
        } else if let Some(path) = self.replace.take() {
            let Value::Object(values) = needed(&mut self.values, "values")? else {
                return Err("`values` must map old values to new ones".into());
            };
            Action::Replace { path, values }
        } else if let Some(path) = self.map_to_list.take() {
            Action::MapToList {
                path,
                key: needed(&mut self.key, "key")?,
                value: scalar_text(&needed(&mut self.value, "value")?),
            }
        } else if let Some(path) = self.wrap_in_list.take() {
            Action::WrapInList(path)
        } else if let Some(path) = self.review.take().or_else(|| self.refuse.take()) {
            let values = match self.values.take() {
                Some(Value::Array(values)) => values.iter().map(scalar_text).collect(),
                Some(_) => return Err("`values` must be a list".into()),
                None => Vec::new(),
            };
            Action::Guard {
                path,
                values,
                why: needed(&mut self.why, "why")?,
                refuse,
            }
        } else {
            return Ok(self.call.take().map(Action::Call));
        }))
    }
}

impl TryFrom<Written> for Step {
    type Error = String;

    fn try_from(mut written: Written) -> Result<Self, String> {
        let actions = "move, remove, default, require, replace, map-to-list, wrap-in-list, review, refuse or call";
        let action = written
            .take_action()?
            .ok_or_else(|| format!("a step needs one of {actions}"))?;
        if !matches!(written.take_action(), Ok(None)) {
            return Err("a step does one thing; start the next with a dash".into());
        }
        let Written {
            to,
            key,
            value,
            values,
            before,
            why,
            still_valid,
            ..
        } = written;
        let unused = [
            ("to", to.is_some()),
            ("key", key.is_some()),
            ("value", value.is_some()),
            ("values", values.is_some()),
            ("before", before.is_some()),
            ("why", why.is_some()),
        ];
        match unused.iter().find(|(_, given)| *given) {
            Some((name, _)) => Err(format!("this step takes no `{name}`")),
            None => Ok(Self { action, still_valid }),
        }
    }
}
