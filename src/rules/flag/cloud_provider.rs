//! `--cloud-provider` lives on for `external`, but the providers that were built in are gone.

use crate::catalog::{Component, Version};
use crate::diagnostic::Finding;
use crate::rules::args::argument::{ArgumentFix, ReviewedArgument};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};

const EXAMPLE: &str = "\
kubelet --cloud-provider=aws
";

pub static RULE: Rule = Rule {
    id: "flag/cloud-provider",
    summary: "The kubelet or the controller manager is given a built-in cloud provider, which is gone.",
    details: &[
        "OpenStack went in 1.26 and AWS in 1.27. The rest are off by default from 1.29 and gone from 1.31. There is \
         no fix, since the cloud's own controller manager must be installed first.",
    ],
    example: Some(EXAMPLE),
    sources: &[
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-cloud-provider/\
         2395-removing-in-tree-cloud-providers",
    ],
    applies_from: Version::kubernetes(26),
    triggers: Triggers::OfHolders,
    checks: &[Check::Flag(&["cloud-provider"], check)],
};

const ADVICE: &str = "Install that cloud's controller manager and CSI driver, then pass `--cloud-provider=external`.";

fn check(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    let ran_providers = matches!(reviewed.component, Component::Kubelet | Component::ControllerManager);
    if !ran_providers {
        return None;
    }
    let provider = reviewed.argument.value.as_deref()?;
    let release = match provider {
        "openstack" => Version::kubernetes(26),
        "aws" => Version::kubernetes(27),
        "azure" | "gce" | "vsphere" => Version::kubernetes(29),
        _ => return None,
    };
    if release <= cx.settings.target {
        let component = reviewed.component.name();
        let headline =
            format!("{component} no longer starts with the built-in cloud provider `{provider}` from {release}.");
        let finding = Finding::error(RULE.id, reviewed.site(), headline).since(release);
        cx.report(finding.advising(ADVICE));
    }
    None
}
