//! The rewrites that data cannot express, by the names that migration files call them.

use super::kind_rewrite::KindRewrite;
use super::kinds::{
    autoscaler, autoscaler_strays, crd, device_requests, disruption_budget, endpoint_slice, endpoints, event, ingress,
    ingress_class, kubeadm, rbac, scheduler, signing_request, webhook, workload,
};
use crate::catalog::Function;

pub fn named(function: Function) -> &'static KindRewrite {
    match function {
        Function::Workload => &workload::REWRITE,
        Function::Ingress => &ingress::REWRITE,
        Function::HpaMetrics => &autoscaler::REWRITE,
        Function::HpaStrays => &autoscaler_strays::REWRITE,
        Function::IngressClass => &ingress_class::REWRITE,
        Function::Event => &event::REWRITE,
        Function::Crd => &crd::REWRITE,
        Function::Webhook => &webhook::REWRITE,
        Function::Pdb => &disruption_budget::REWRITE,
        Function::EndpointSlice => &endpoint_slice::REWRITE,
        Function::Endpoints => &endpoints::REWRITE,
        Function::Csr => &signing_request::REWRITE,
        Function::RbacSubjects => &rbac::REWRITE,
        Function::DraRequests => &device_requests::REWRITE,
        Function::KubeadmV1beta4 => &kubeadm::REWRITE,
        Function::SchedulerPlugins => &scheduler::REWRITE,
    }
}
