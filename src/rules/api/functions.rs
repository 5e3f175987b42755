//! The rewrites that data cannot express, by the names that migration files call them.

use super::rewrite::{Attempt, Rewrite};
use super::{crd, hpa, ingress, small, workload};
use crate::catalog::Function;
use crate::rules::Trigger;
use crate::rules::config::{kubeadm, scheduler};

pub fn call(function: Function, rw: &mut Rewrite) -> Attempt {
    match function {
        Function::Workload => workload::rewrite(rw),
        Function::Ingress => ingress::rewrite(rw),
        Function::HpaMetrics => hpa::rewrite(rw),
        Function::Crd => crd::rewrite(rw),
        Function::Webhook => small::webhook(rw),
        Function::Pdb => small::disruption_budget(rw),
        Function::EndpointSlice => small::endpoint_slice(rw),
        Function::Csr => small::signing_request(rw),
        Function::RbacSubjects => small::rbac_subjects(rw),
        Function::DraRequests => small::device_requests(rw),
        Function::KubeadmV1beta4 => kubeadm::rewrite(rw),
        Function::SchedulerPlugins => scheduler::rewrite(rw),
    }
}

/// Signs in the text of an object on the new version that the function may have work to finish.
pub fn half_done_triggers(function: Function) -> &'static [Trigger] {
    match function {
        Function::Workload => &["!selector:", "items:", "objects:", "rollbackTo:", "templateGeneration:"],
        Function::Ingress => &["serviceName:", "servicePort:", "backend:>pathType:"],
        Function::HpaMetrics => &["targetAverageUtilization:", "targetAverageValue:", "metricName:"],
        Function::Crd => &[
            "!versions:",
            "!openAPIV3Schema:",
            "!scope:",
            "validation:",
            "JSONPath:",
            "webhookClientConfig:",
        ],
        Function::Webhook => &["clientConfig:>sideEffects:", "clientConfig:>admissionReviewVersions:"],
        Function::EndpointSlice => &["topology:"],
        Function::DraRequests => &["deviceClassName:>exactly:"],
        Function::KubeadmV1beta4 => &["extraArgs:", "kubeletExtraArgs:", "timeoutForControlPlane:", "timeout:"],
        Function::Pdb | Function::Csr | Function::RbacSubjects | Function::SchedulerPlugins => &[],
    }
}

/// Fields that only the new version has. On the old one they show a migration left half done.
pub fn new_fields(function: Function) -> &'static [&'static str] {
    match function {
        Function::Ingress => &["spec.defaultBackend", "spec.rules[].http.paths[].backend.service"],
        Function::HpaMetrics => &["spec.metrics[].*.target.type", "spec.metrics[].*.metric"],
        Function::Crd => &[
            "spec.conversion.webhook",
            "spec.versions[].additionalPrinterColumns[].jsonPath",
        ],
        Function::DraRequests => &[
            "spec.devices.requests[].exactly",
            "spec.spec.devices.requests[].exactly",
        ],
        Function::KubeadmV1beta4 => &["*.extraArgs[]", "nodeRegistration.kubeletExtraArgs[]", "timeouts"],
        _ => &[],
    }
}
