//! The ConfigMaps and Secrets that kustomizations generate. No file holds them, but selectors pick them.

use std::collections::BTreeMap;

use super::effect::Effect;
use super::followers::Follower;
use super::layer::Generator;
use super::selector::{Selector, admits};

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
