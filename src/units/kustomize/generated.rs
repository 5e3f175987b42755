//! The ConfigMaps and Secrets that kustomizations generate. No file holds them, but selectors pick them.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::effect::Effect;
use super::followers::Follower;
use super::reader::Reader;
use super::selector::{Selector, admits};
use crate::syntax::yaml::Id;

#[derive(Clone, Debug)]
pub struct Generator {
    kind: &'static str,
    name: String,
    /// Those of a ConfigMap.
    literals: Map<String, Value>,
}

impl Reader<'_> {
    pub fn generators(&self, root: Id) -> Vec<Generator> {
        let mut generators = Vec::new();
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for entry in self.items(root, key) {
                let literals = self.items(entry, "literals").into_iter();
                let pairs = literals.filter_map(|literal| self.tree.str(literal)?.split_once('='));
                // kustomize takes quotes off, and fills variables in.
                let plain = pairs.filter(|(_, value)| kind == "ConfigMap" && !value.contains(['"', '\'', '$']));
                generators.push(Generator {
                    kind,
                    name: self.text(entry, "name").unwrap_or_default(),
                    literals: plain.map(|(key, value)| (key.to_owned(), value.into())).collect(),
                });
            }
        }
        generators
    }
}

/// Those of one build, by kind and name, each with the generator whose literals it is known to hold.
#[derive(Clone, Default)]
pub struct Generated<'g>(BTreeMap<(&'g str, &'g str), Option<&'g Generator>>);

/// Whatever version it names, since a fix may change that. A build puts a prefix, a suffix or a hash around a name.
fn may_pick(selector: &Selector, kind: &str, name: &str) -> bool {
    let wanted = selector.name.as_ref().filter(|wanted| wanted.is_literal());
    admits(&selector.kind, kind) && wanted.is_none_or(|wanted| wanted.text.contains(name) || wanted.text.contains('.'))
}

impl<'g> Generated<'g> {
    /// A later generator of one name merges into the earlier, or replaces it.
    pub fn add(&mut self, generators: &'g [Generator]) {
        for generator in generators {
            self.0.insert((generator.kind, &generator.name), Some(generator));
        }
    }

    pub fn absorb(&mut self, inner: &Self) {
        for (key, generator) in &inner.0 {
            self.0
                .entry(*key)
                .and_modify(|known| *known = None)
                .or_insert(*generator);
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Those that a follower may pick, with their literals if nothing may have changed them.
    pub fn follow(&mut self, follower: &Follower) -> Vec<Option<&'g Generator>> {
        let selector = &follower.selector;
        let is_of_other_kind = !admits(&selector.kind, "ConfigMap") && !admits(&selector.kind, "Secret");
        if is_of_other_kind || !admits(&selector.group, "") {
            return Vec::new();
        }
        let mut picked = Vec::new();
        for (_, generator) in self
            .0
            .iter_mut()
            .filter(|((kind, name), _)| may_pick(selector, kind, name))
        {
            picked.push(*generator);
            if !matches!(follower.effect, Effect::Reads(_)) {
                *generator = None;
            }
        }
        picked
    }
}

impl Generator {
    /// What is known of its object.
    pub fn data(&self) -> Value {
        json!({"data": self.literals})
    }
}
