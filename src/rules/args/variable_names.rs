//! What a variable's name says of what it holds.

use crate::catalog::Component;

/// The program that a variable such as `SUDO` or `KUBELET_BIN` is named after.
pub fn program_of_variable(name: &str) -> Option<String> {
    let name = name.to_lowercase().replace('_', "-");
    let name = name.trim_end_matches("-bin").trim_end_matches("-binary");
    (name == "sudo" || Component::named(name).is_some()).then(|| name.to_owned())
}

/// The component whose arguments a variable holds, by the names that kubeadm and the distributions use.
pub fn component_of_variable(name: &str) -> Option<Component> {
    if let Some(rest) = name.strip_prefix("KUBELET_") {
        // The kubelet's come in many groups, but KUBELET_IMAGE_ARGS and its like go to whatever runs its image.
        let is_for_runner = ["IMAGE_ARGS", "RUN_ARGS", "DOCKER", "RKT"]
            .iter()
            .any(|part| rest.contains(part));
        return if is_for_runner { None } else { Some(Component::Kubelet) };
    }
    let holds_arguments_of = |prefix: &str| {
        let Some(rest) = name.strip_prefix(prefix) else {
            return false;
        };
        let rest = rest.trim_start_matches("EXTRA_").trim_start_matches("TEST_");
        !rest.contains('_')
    };
    // Red Hat's units give the first to every component.
    let is_of_red_hat = ["KUBE_LOGTOSTDERR", "KUBE_ADMISSION_CONTROL"].contains(&name);
    if is_of_red_hat || holds_arguments_of("KUBE_APISERVER_") || holds_arguments_of("KUBE_API_") {
        Some(Component::ApiServer)
    } else if holds_arguments_of("KUBE_CONTROLLER_MANAGER_") {
        Some(Component::ControllerManager)
    } else if holds_arguments_of("KUBE_SCHEDULER_") {
        Some(Component::Scheduler)
    } else if holds_arguments_of("KUBE_PROXY_") {
        Some(Component::Proxy)
    } else {
        None
    }
}

/// Whether kubeadm's drop-in passes the variable, which it does as `$NAME`, so that an empty one leaves no word.
pub fn is_variable_of_kubeadm(name: &str) -> bool {
    const GROUPS: [&str; 11] = [
        "EXTRA",
        "KUBEADM",
        "CONFIG",
        "KUBECONFIG",
        "SYSTEM_PODS",
        "NETWORK",
        "DNS",
        "AUTHZ",
        "CADVISOR",
        "CGROUP",
        "CERTIFICATE",
    ];
    let group = name
        .strip_prefix("KUBELET_")
        .and_then(|rest| rest.strip_suffix("_ARGS"));
    group.is_some_and(|group| GROUPS.contains(&group))
}

/// Whether a variable that is named after a component can hardly be for a program beside it, as
/// `KUBELET_EXPORTER_ARGS` is.
pub fn is_usual_variable(name: &str) -> bool {
    const PARTS: &str = "KUBE KUBELET API APISERVER CONTROLLER MANAGER SCHEDULER PROXY ARGS OPTS OPTIONS FLAGS ARGUMENTS \
        PARAMS EXTRA TEST ADDITIONAL CUSTOM DEFAULT COMMON BASE LOG LOGGING FEATURE GATES RUNTIME CONTAINER NODE CLOUD \
        PROVIDER NETWORK PLUGIN VOLUME ADDRESS PORT HOSTNAME SERVER POD INFRA CNI";
    is_variable_of_kubeadm(name) || name.split('_').all(|part| PARTS.split(' ').any(|known| known == part))
}

/// The component of a key such as `KUBELET_EXTRA_ARGS` or `kubelet_extra_args`, outside any script.
pub fn component_of_key(key: &str) -> Option<Component> {
    if !key.starts_with("KUBE") && !key.starts_with("kube") {
        return None;
    }
    let name = key.to_uppercase();
    component_of_variable(&name).filter(|_| is_usual_variable(&name))
}
