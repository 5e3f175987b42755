//! Every rule.

use super::rule::Registered::{Family, Rule};
use super::rule::{Checks, Registered, Triggers};
use super::trigger::Trigger;
use super::{api, field, file, flag, gate, holders, kubeadm, metric};
use crate::catalog::Version;
use crate::settings::Target;

/// Checks that look at the same place run in this order, and each sees the fixes of those before it.
pub static REGISTRY: &[Registered] = &[
    Family(&api::moves::FAMILY),
    Rule(&api::half_migrated::RULE),
    Rule(&api::not_yet_served::RULE),
    Rule(&api::missing_kind::RULE),
    Rule(&api::custom_resource::UNSERVED),
    Rule(&api::custom_resource::DEPRECATED),
    Rule(&api::stale_match::RULE),
    Rule(&api::reference::RULE),
    Rule(&api::patch::RULE),
    Rule(&api::chart_kube_version::RULE),
    Rule(&api::values_override::RULE),
    Family(&field::passes::FAMILY),
    Rule(&field::passes::VOLUME_TYPE),
    Rule(&field::static_pod_reference::RULE),
    Rule(&field::profile_annotation::SECCOMP),
    Rule(&field::profile_annotation::APPARMOR),
    Rule(&field::critical_pod::RULE),
    Rule(&field::selinux_shared_volume::RULE),
    Rule(&field::frozen_registry::RULE),
    Rule(&field::proxy_mode_unset::RULE),
    Rule(&field::ambiguous_address::RULE),
    Rule(&field::image_volume::RULE),
    Rule(&field::node_label::RULE),
    Rule(&field::master_role::RULE),
    Rule(&field::statefulset_service_name::RULE),
    Rule(&field::webhook_on_reviews::RULE),
    Rule(&field::claim_status_access::RULE),
    Rule(&flag::removed::RULE),
    Rule(&flag::list_entry::ADMISSION_PLUGIN),
    Rule(&flag::list_entry::CONTROLLER),
    Rule(&flag::cloud_provider::RULE),
    Rule(&flag::kubectl_run_filename::RULE),
    Rule(&gate::not_yet_known::RULE),
    Rule(&gate::settled::REMOVED),
    Rule(&gate::settled::LOCKED),
    Rule(&gate::dependency::RULE),
    Rule(&kubeadm::kind_patch::RULE),
    Rule(&kubeadm::flex_volume::RULE),
    Rule(&kubeadm::key_algorithm::RULE),
    Rule(&metric::RENAMED),
    Rule(&metric::REMOVED),
    Rule(&file::broken_reference::RULE),
    Rule(&file::not_analysed::RULE),
];

pub fn checks(target: Version) -> Checks {
    Checks {
        registry: REGISTRY,
        target,
    }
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
