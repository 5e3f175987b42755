//! What a finding says of a version that has a route.

use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Finding, RuleId, Site};
use crate::rules::convert::route::{Route, Trouble};
use crate::rules::objects::Object;
use crate::syntax::yaml::Tree;

impl Route<'_> {
    /// The finding for an object that is on the old version, under the rule of its pass.
    pub fn object_finding(&self, tree: &Tree, object: &Object) -> Finding {
        let subject = format!("{} uses", object.label());
        self.finding(self.from.entry.rule.clone(), object.version_site(tree), &subject)
    }

    /// The finding for `subject`, a phrase that ends just before the version: "Ingress `web` uses".
    pub fn finding(&self, rule: impl Into<RuleId>, site: Site, subject: &str) -> Finding {
        let headline = format!("{subject} {}, which {}{}.", self.old_api(), self.fate(), self.way_out());
        let dated = |release: Version| self.from.pass.is_kubernetes().then_some(release);
        match self.trouble {
            Trouble::Removed(release) => Finding::error(rule, site, headline).since(dated(release)),
            Trouble::Unserved => Finding::error(rule, site, headline),
            Trouble::Deprecated(release) => Finding::deprecation(rule, site, headline).since(dated(release)),
            Trouble::Superseded => Finding::deprecation(rule, site, headline),
            Trouble::NoTarget(_) => {
                let product = self.from.pass.product_name();
                let advice = format!("Say which release the cluster runs with `--target {product}=VERSION`.");
                Finding::deprecation(rule, site, headline).advising(&advice)
            }
        }
    }

    fn fate(&self) -> String {
        let product = self.from.pass.product_name();
        match self.trouble {
            Trouble::Removed(release) if self.from.pass.is_kubernetes() && release <= OLDEST => {
                format!("{product} {OLDEST} no longer serves")
            }
            Trouble::Removed(release) | Trouble::NoTarget(release) => format!("{product} removed in {release}"),
            Trouble::Deprecated(release) => match self.from.removed() {
                Some(removed) => format!("{product} deprecated in {release} and removes in {removed}"),
                None => format!("{product} deprecated in {release}"),
            },
            Trouble::Superseded => "has a newer version".to_owned(),
            Trouble::Unserved => "this server does not serve".to_owned(),
        }
    }

    fn way_out(&self) -> String {
        if !self.has_successor() {
            String::new()
        } else if self.from.has_kind(&self.to_kind) {
            format!("; use {}", self.to_api)
        } else {
            format!("; use {} {}", self.to_api, self.to_kind)
        }
    }
}
