//! Every rule.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::checks::Checks;
use super::rule::Registered::{Family, Rule};
use super::rule::{Registered, Triggers};
use super::trigger::{Term, Trigger};
use super::{api, field, file, flag, gate, holders, kubeadm, metric, schema, validation};
use crate::catalog::{Dated, OLDEST, Version};
use crate::settings::Target;

/// Checks that look at the same place run in this order, and each sees the fixes of those before it.
pub static REGISTRY: &[Registered] = &[
    Family(&api::moves::FAMILY),
    Rule(&api::half_migrated::RULE),
    Rule(&api::not_yet_served::RULE),
    Rule(&schema::unknown_kind::RULE),
    Rule(&api::list_version::RULE),
    Rule(&api::missing_kind::RULE),
    Rule(&api::custom_resource::UNSERVED),
    Rule(&api::custom_resource::DEPRECATED),
    Rule(&api::stale_match::RULE),
    Rule(&api::reference::RULE),
    Rule(&api::patch::RULE),
    Rule(&api::kubectl_field::RULE),
    Family(&api::unseen::FAMILY),
    Rule(&api::chart_kube_version::RULE),
    Rule(&api::chart_pinned_cluster::RULE),
    Rule(&api::values_override::RULE),
    Rule(&api::chart_range::UNSERVED),
    Rule(&api::chart_range::DEAD_ARM),
    Rule(&api::chart_range::UNREAD_VALUE),
    Rule(&api::chart_tests::RULE),
    Rule(&api::chart_guards::VENDOR_SUFFIX),
    Rule(&api::chart_guards::DROPPED_OBJECT),
    Rule(&api::chart_guards::FAILS),
    Family(&field::passes::FAMILY),
    Family(&field::as_flag::FAMILY),
    Rule(&field::static_pod_reference::RULE),
    Rule(&field::profile_annotation::SECCOMP),
    Rule(&field::profile_annotation::APPARMOR),
    Rule(&field::critical_pod::RULE),
    Rule(&field::selinux_shared_volume::RULE),
    Rule(&field::frozen_registry::RULE),
    Rule(&field::proxy_mode_unset::RULE),
    Rule(&field::ambiguous_address::RULE),
    Rule(&field::image_volume::RULE),
    Rule(&field::insecure_probe::RULE),
    Rule(&field::kms_v1::RULE),
    Rule(&field::server_file::STRAY_KEY),
    Rule(&field::server_file::ENCRYPTED_RESOURCE),
    Rule(&field::scheduler_state::RULE),
    Rule(&field::node_label::RULE),
    Rule(&field::master_role::RULE),
    Rule(&field::webhook_on_reviews::RULE),
    Rule(&field::claim_status_access::RULE),
    Family(&validation::family::FAMILY),
    Rule(&schema::fields::DROPPED),
    Rule(&schema::fields::NOT_YET_KNOWN),
    Rule(&schema::fields::UNKNOWN),
    Rule(&schema::fields::MISSING),
    Rule(&schema::fields::INVALID),
    Rule(&flag::stray_word::RULE),
    Rule(&flag::removed::RULE),
    Rule(&flag::list_entry::ADMISSION_PLUGIN),
    Rule(&flag::list_entry::CONTROLLER),
    Rule(&flag::cloud_provider::RULE),
    Rule(&flag::leader_lock::RULE),
    Rule(&flag::value::RULE),
    Rule(&flag::runtime_config::RULE),
    Rule(&flag::hidden_metrics::RULE),
    Rule(&flag::token_issuer::RULE),
    Rule(&flag::repeated_issuer::RULE),
    Rule(&flag::oidc_issuer::RULE),
    Rule(&flag::conflicts::IP_FAMILY),
    Rule(&flag::conflicts::NO_CONCURRENCY),
    Rule(&flag::kubectl_run_filename::RULE),
    Rule(&gate::not_yet_known::RULE),
    Rule(&gate::settled::REMOVED),
    Rule(&gate::settled::LOCKED),
    Rule(&gate::dependency::RULE),
    Rule(&kubeadm::kind_patch::RULE),
    Rule(&kubeadm::flex_volume::RULE),
    Rule(&kubeadm::key_algorithm::RULE),
    Rule(&kubeadm::kubernetes_version::RULE),
    // A query that has been edited no longer shows where its names stand.
    Rule(&metric::REMOVED),
    Rule(&metric::RENAMED),
    Rule(&file::broken_reference::RULE),
    Rule(&file::ineffective_ignore::RULE),
    Rule(&file::not_analysed::RULE),
];

/// The checks of each release from which another rule applies, oldest first.
static CHECKS: LazyLock<Vec<Dated<Checks>>> = LazyLock::new(|| {
    let mut releases = BTreeSet::from([OLDEST]);
    for registered in REGISTRY {
        if let Rule(rule) = registered {
            releases.insert(rule.applies_from);
        }
    }
    let sorted = |release| Dated {
        release,
        entry: Checks::new(REGISTRY, release),
    };
    releases.into_iter().map(sorted).collect()
});

pub fn checks(target: Version) -> &'static Checks {
    let reached = CHECKS.partition_point(|checks| checks.release <= target);
    &CHECKS[reached.saturating_sub(1)].entry
}

/// The triggers of every rule that can fire on the target. Some come more than once.
pub fn triggers(target: Target<'_>) -> Vec<Trigger<'_>> {
    let mut triggers: Vec<Trigger> = holders::TRIGGERS.iter().map(|terms| terms.to_vec()).collect();
    for registered in REGISTRY {
        match registered {
            Family(family) => triggers.extend((family.triggers)(target)),
            Rule(rule) if rule.applies_from > target.settings.target => {}
            Rule(rule) => match rule.triggers {
                Triggers::Any(fixed) => triggers.extend(fixed.iter().map(|terms| terms.to_vec())),
                Triggers::Derived(derive) => triggers.extend(derive(target)),
                Triggers::OfHolders | Triggers::None => {}
            },
        }
    }
    triggers
}

/// A text that is enough to trigger a rule for fields, such as the name of a registry or of a label.
#[derive(Clone, Copy)]
pub struct FieldWord {
    pub rule: &'static str,
    pub text: &'static str,
}

pub fn field_words() -> Vec<FieldWord> {
    let mut words = Vec::new();
    for registered in REGISTRY {
        if let Rule(rule) = registered
            && let Triggers::Any(triggers) = rule.triggers
            && rule.id.starts_with("field/")
        {
            for trigger in triggers {
                if let [Term::Text(text)] = trigger {
                    words.push(FieldWord { rule: rule.id, text });
                }
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::rule::Check;

    #[test]
    fn a_rules_triggers_go_with_its_own_checks() {
        let is_of_holders = |check: &Check| matches!(check, Check::Argument(_) | Check::Flag(..) | Check::Gate(_));
        let mut ids = BTreeSet::new();
        for registered in REGISTRY {
            let Rule(rule) = registered else { continue };
            assert!(ids.insert(rule.id), "two rules are named {}", rule.id);
            let fits = match rule.triggers {
                Triggers::Any(_) | Triggers::Derived(_) => !rule.checks.is_empty(),
                Triggers::OfHolders => !rule.checks.is_empty() && rule.checks.iter().all(is_of_holders),
                Triggers::None => rule.checks.iter().all(|check| matches!(check, Check::Version(_))),
            };
            assert!(fits, "the triggers of {} do not lead to its checks", rule.id);
        }
    }
}
