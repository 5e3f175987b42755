//! The rewrites that data cannot express, by the names that migration files call them.

use super::attempt::Attempt;
use super::kinds::{
    autoscaler, crd, device_requests, disruption_budget, endpoint_slice, endpoints, ingress, kubeadm, rbac, scheduler,
    signing_request, webhook, workload,
};
use super::rewrite::Rewrite;
use crate::catalog::Function;
use crate::rules::trigger::Term;

pub fn call(function: Function, rewrite: &mut Rewrite) -> Attempt {
    match function {
        Function::Workload => workload::convert(rewrite),
        Function::Ingress => ingress::convert(rewrite),
        Function::HpaMetrics => autoscaler::convert(rewrite),
        Function::Crd => crd::convert(rewrite),
        Function::Webhook => webhook::convert(rewrite),
        Function::Pdb => disruption_budget::convert(rewrite),
        Function::EndpointSlice => endpoint_slice::convert(rewrite),
        Function::Endpoints => endpoints::convert(rewrite),
        Function::Csr => signing_request::convert(rewrite),
        Function::RbacSubjects => rbac::convert(rewrite),
        Function::DraRequests => device_requests::convert(rewrite),
        Function::KubeadmV1beta4 => kubeadm::convert(rewrite),
        Function::SchedulerPlugins => scheduler::convert(rewrite),
    }
}

/// An object on the new version holds one of these if the function has work to finish in it.
pub fn half_done_signs(function: Function) -> &'static [Term<'static>] {
    match function {
        Function::Workload => workload::SIGNS,
        Function::Ingress => ingress::SIGNS,
        Function::HpaMetrics => autoscaler::SIGNS,
        Function::Crd => crd::SIGNS,
        Function::Webhook => webhook::SIGNS,
        Function::EndpointSlice => endpoint_slice::SIGNS,
        Function::DraRequests => device_requests::SIGNS,
        Function::KubeadmV1beta4 => kubeadm::SIGNS,
        Function::Pdb | Function::Endpoints | Function::Csr | Function::RbacSubjects | Function::SchedulerPlugins => {
            &[]
        }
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
