//! The names by which a selector can find an object, as a build renames it.

use std::rc::Rc;

use serde_json::Value;

use super::effect::text_of;
use super::kinds::CLUSTER_WIDE;
use super::selector::{Aim, Selector, Truth, test};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub api: String,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

impl Identity {
    pub fn of(object: &Value) -> Self {
        Self {
            api: text_of(&object["apiVersion"]),
            kind: text_of(&object["kind"]),
            name: text_of(&object["metadata"]["name"]),
            namespace: Some(text_of(&object["metadata"]["namespace"])).filter(|name| !name.is_empty()),
        }
    }

    fn test_namespace(&self, selector: &Selector) -> Truth {
        let namespace = self.namespace.as_deref().unwrap_or("default");
        if CLUSTER_WIDE.contains(&self.kind.as_str()) {
            return match selector.namespace {
                Some(_) if selector.aim != Aim::Own => Truth::Maybe,
                _ => Truth::Yes,
            };
        }
        match selector.namespace {
            None if selector.aim == Aim::Own => (namespace == "default").into(),
            _ => test(&selector.namespace, namespace),
        }
    }

    fn test_kind_and_name(&self, selector: &Selector) -> Truth {
        match test(&selector.kind, &self.kind) {
            Truth::No => Truth::No,
            of_kind => of_kind.min(test(&selector.name, &self.name)),
        }
    }
}

/// Each identity of an object that kustomize remembers.
#[derive(Clone, Debug)]
pub struct Identities {
    pub current: Rc<Identity>,
    /// The oldest first.
    earlier: Vec<Rc<Identity>>,
    keeps_current: bool,
}

impl Identities {
    pub fn new(current: Rc<Identity>) -> Self {
        Self {
            current,
            earlier: Vec::new(),
            keeps_current: false,
        }
    }

    /// Most steps that can rename an object do this first. Replacements and `patchesJson6902` do not.
    pub fn remember(&mut self) {
        self.keeps_current = true;
    }

    pub fn change_to(&mut self, new: Identity) {
        if new == *self.current {
            return;
        }
        let old = std::mem::replace(&mut self.current, Rc::new(new));
        if std::mem::take(&mut self.keeps_current) {
            self.earlier.push(old);
        }
    }

    fn all(&self) -> impl Iterator<Item = &Identity> {
        self.earlier.iter().chain([&self.current]).map(Rc::as_ref)
    }

    fn test_any(&self, test: impl Fn(&Identity) -> Truth) -> Truth {
        self.all().map(test).max().unwrap_or(Truth::No)
    }

    /// Whether the selector's kind, name and namespace fit.
    pub fn test(&self, selector: &Selector) -> Truth {
        match selector.aim {
            Aim::Field => test(&selector.kind, &self.current.kind),
            Aim::Target => {
                let (first, current) = (self.earlier.first().unwrap_or(&self.current), &self.current);
                let of_kind = test(&selector.kind, &current.kind);
                if of_kind == Truth::No {
                    return of_kind;
                }
                let name = test(&selector.name, &first.name).max(test(&selector.name, &current.name));
                let namespace = first.test_namespace(selector).max(current.test_namespace(selector));
                of_kind.min(name).min(namespace)
            }
            Aim::Replaced | Aim::Own | Aim::Source => self.test_any(|known| match known.test_kind_and_name(selector) {
                Truth::No => Truth::No,
                named => named.min(known.test_namespace(selector)),
            }),
        }
    }

    /// The same for a merge patch and an old kustomize, which let one of the two leave the namespace out.
    pub fn test_loosely(&self, selector: &Selector) -> Truth {
        self.test_any(|known| {
            let lacks_namespace = known.namespace.is_none() || selector.namespace.is_none();
            known.test_kind_and_name(selector).min(lacks_namespace.into())
        })
    }
}
