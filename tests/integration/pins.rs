//! A fix that holds only from some release waits while the text that goes with it pins an older one.

use crate::support::Repo;

type File<'f> = (&'f str, &'f str);

const UNIT: File = (
    "roles/node/files/kubelet.service",
    "[Service]\nExecStart=/usr/bin/kubelet --container-runtime=remote --v=2\n",
);
const TASK: File = (
    "roles/node/tasks/main.yml",
    "- copy: {src: kubelet.service, dest: /etc/systemd/system/}\n",
);
const CONFIGURE: File = (
    "configure.sh",
    "echo 'KUBELET_EXTRA_ARGS=--container-runtime=remote --v=2' >/etc/default/kubelet\n",
);
const CONFIGURATION: File = (
    "base/config/profiles.yaml",
    "apiVersion: kubescheduler.config.k8s.io/v1beta3\nkind: KubeSchedulerConfiguration\nprofiles:\n- schedulerName: a\n",
);

fn workload(kind: &str, image: &str, flag: &str) -> String {
    let pod = format!("{{containers: [{{name: a, image: '{image}', command: [kube-scheduler, {flag}]}}]}}");
    match kind {
        "Pod" => format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {pod}\n"),
        _ => format!(
            "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: a}}\nspec:\n  selector: {{matchLabels: {{a: b}}}}\n  \
             template:\n    metadata: {{labels: {{a: b}}}}\n    spec: {pod}\n"
        ),
    }
}

/// Whether `fix` changes the first file, with `release` in place of each `PIN`.
fn is_fixed(files: &[File], release: &str) -> bool {
    let texts = Vec::from_iter(files.iter().map(|(_, text)| text.replace("PIN", release)));
    let repo = Repo::new(&Vec::from_iter(
        files.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())),
    ));
    let left = repo.findings("fix --target 1.34 .");
    let is_changed = repo.read(files[0].0) != texts[0];
    let says_why = left
        .iter()
        .any(|finding| finding.to_string().contains("raise the pin first"));
    assert!(is_changed || says_why, "{files:#?} {left:#?}");
    is_changed
}

#[track_caller]
fn assert_pinned(files: &[File]) {
    assert!(!is_fixed(files, "1.21.2"), "called safe: {files:#?}");
    assert!(is_fixed(files, "1.34.1"), "held back: {files:#?}");
}

#[test]
fn the_tag_of_a_static_pod_or_a_daemon_set_is_a_pin() {
    for kind in ["Pod", "DaemonSet"] {
        assert_pinned(&[("a.yaml", &workload(kind, "k8s.gcr.io/kube-scheduler:vPIN", "--port=0"))]);
        assert_pinned(&[(
            "a.yaml",
            &workload(kind, "a:5000/hyperkube:vPIN_own.1@sha256:0", "--port=0"),
        )]);
    }
}

#[test]
fn the_image_that_a_build_leaves_is_a_pin() {
    let base = ("base/kustomization.yaml", "resources: [a.yaml]\n");
    for (image, overlay) in [
        ("r/kube-scheduler", "images: [{name: r/kube-scheduler, newTag: vPIN}]"),
        (
            "r/kube-scheduler:v1.34.0",
            "images: [{name: r/kube-scheduler, newTag: vPIN}]",
        ),
        ("own", "images: [{name: own, newName: r/kube-scheduler, newTag: vPIN}]"),
        ("r/own", "images: [{name: r/own, newTag: vPIN}]"),
        (
            "r/kube-scheduler",
            "patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: replace\n      \
             path: /spec/template/spec/containers/0/image\n      value: r/kube-scheduler:vPIN",
        ),
    ] {
        let (own, overlay) = (
            workload("Deployment", image, "--port=0"),
            format!("resources: [../base]\n{overlay}\n"),
        );
        assert_pinned(&[("base/a.yaml", &own), base, ("a/kustomization.yaml", &overlay)]);
    }
    let own = workload("Deployment", "r/kube-scheduler", "--port=0");
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  \
        path: ./base\n  images: [{name: r/kube-scheduler, newTag: vPIN}]\n";
    assert_pinned(&[("base/a.yaml", &own), base, ("flux/a.yaml", flux)]);
    let apart = (
        "b/kustomization.yaml",
        "images: [{name: r/kube-scheduler, newTag: vPIN}]\n",
    );
    assert!(is_fixed(&[("base/a.yaml", &own), base, apart], "1.21.2"));
}

#[test]
fn a_configuration_is_pinned_by_the_workload_that_gets_it() {
    let pinned = workload("Deployment", "r/kube-scheduler:vPIN", "--config=/etc/a.yaml");
    let generator = "resources: [a.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n\
        configMapGenerator: [{name: a, files: [a.yaml=config/profiles.yaml]}]\n";
    assert_pinned(&[
        CONFIGURATION,
        ("base/a.yaml", &pinned),
        ("base/kustomization.yaml", generator),
    ]);
    for script in [
        "kubectl create cm a --from-file=base/config/\nkubectl apply -f b/a.yaml\n",
        "kubectl create cm a --from-file=a.yaml=base/config/profiles.yaml\nkubectl apply -f b/a.yaml\n",
        "kubectl create cm a --from-file base/config/profiles.yaml\nkubectl apply -f b\n",
    ] {
        assert_pinned(&[CONFIGURATION, ("b/a.yaml", &pinned), ("up.sh", script)]);
    }
    assert_pinned(&[CONFIGURATION, ("base/config/a.yaml", &pinned)]);
    let naming = workload("Pod", "r/kube-scheduler:vPIN", "--config=/etc/profiles.yaml");
    assert_pinned(&[CONFIGURATION, ("b/a.yaml", &naming)]);
    assert!(is_fixed(&[CONFIGURATION, ("b/a.yaml", &pinned)], "1.21.2"));
}

#[test]
fn kubeadms_version_pins_its_file_and_the_script_that_uses_it() {
    let cluster = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: vPIN\n";
    let node = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: JoinConfiguration\nnodeRegistration:\n  \
        kubeletExtraArgs:\n    container-runtime: remote\n";
    assert_pinned(&[("a.yaml", &format!("{node}---\n{cluster}"))]);
    let script = ("up.sh", "./configure.sh\nkubeadm init --config a.yaml\n");
    assert_pinned(&[CONFIGURE, ("a.yaml", cluster), script]);
    let whole = format!("{}cat >a.yaml <<EOF\n{cluster}EOF\n", CONFIGURE.1);
    assert_pinned(&[("up.sh", &whole)]);
}

#[test]
fn one_task_or_variable_pins_a_whole_play() {
    let (variable, install) = ("kubernetes_version: PIN\n", "- apt: {name: kubelet=PIN-00}\n");
    let play = (
        "site.yml",
        "- hosts: all\n  vars_files: [settings.yml]\n  roles: [packages, node]\n",
    );
    for pin in [
        (
            "b.yml",
            "- hosts: all\n  vars: {kubernetes_version: PIN}\n  roles:\n  - role: node\n",
        ),
        ("settings.yml", variable),
        ("hosts.ini", "[all:vars]\nkubernetes_version=PIN\n"),
        (
            "roles/all/tasks/main.yml",
            "- apt: {name: kubelet=PIN-00}\n- include_role: {name: node}\n",
        ),
        ("group_vars/all.yml", variable),
        ("group_vars/all", variable),
        ("host_vars/a/main.yml", variable),
        ("inventories/a/group_vars/all/b.yml", variable),
        ("inventory.yml", "all:\n  vars:\n    kube_version: vPIN\n"),
        ("roles/node/tasks/install.yml", install),
        ("roles/node/vars/Debian.yml", variable),
        ("roles/packages/tasks/main.yml", install),
    ] {
        assert_pinned(&[UNIT, TASK, play, pin]);
    }
    for apart in [
        ("roles/other/tasks/main.yml", install),
        ("other/group_vars/all.yml", variable),
    ] {
        assert!(is_fixed(&[UNIT, TASK, play, apart], "1.21.2"), "{apart:?}");
    }
}

#[test]
fn a_script_is_pinned_by_those_that_run_with_it() {
    let install = ("lib/install.sh", "apt-get install kubelet=PIN-00\n");
    for caller in [
        ("up.sh", "lib/install.sh\n./configure.sh\n"),
        ("Makefile", "a:\n\tlib/install.sh\n\t./configure.sh\n"),
        ("ci.yml", "steps:\n- run: lib/install.sh\n- run: ./configure.sh\n"),
        ("up.sh", "bash \"$DIR/prepare.sh\"\nssh a sh <configure.sh\n"),
        (
            "Vagrantfile",
            "provision path: 'lib/install.sh'\nprovision path: 'configure.sh'\n",
        ),
        (
            "a.yml",
            "- hosts: a\n  tasks:\n  - script: lib/install.sh\n  - script: configure.sh\n",
        ),
    ] {
        assert_pinned(&[CONFIGURE, install, caller, ("prepare.sh", "./lib/install.sh\n")]);
    }
    assert_pinned(&[("configure.sh", &format!("lib/install.sh\n{}", CONFIGURE.1)), install]);
    assert!(is_fixed(&[CONFIGURE, install], "1.21.2"));
}

#[test]
fn where_not_all_scripts_are_tried_any_pin_counts() {
    let many = String::from_iter((0..600).map(|number| format!("kubectl apply -f deploy/a{number}*\n")));
    let job = "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}\nspec:\n  \
        maxReplicas: 2\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}\n";
    let last = ("z.sh", "K8S_VERSION=PIN\nkubectl apply -f deploy\n");
    assert_pinned(&[("deploy/b.yaml", job), ("a.sh", &many), last]);
}

#[test]
fn a_script_that_only_tries_its_chart_does_not_pin_it() {
    let job = (
        "chart/templates/job.yaml",
        "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n",
    );
    let chart = ("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n");
    let script = "minikube start --kubernetes-version=vPIN\nhelm install a ./chart\n";
    assert!(!is_fixed(&[job, chart, ("try.sh", script)], "1.16.4"));
    let own = script.replace("./chart", "./");
    assert!(is_fixed(&[job, chart, ("chart/try.sh", &own)], "1.16.4"));
}

#[test]
fn a_script_pins_what_it_takes_from_a_mounted_checkout() {
    for path in [
        "/vagrant/roles/node/files/kubelet.service",
        "/vagrant/roles/node/files/*.service",
        "~/src/cluster/roles/node/files/kubelet.service",
        "$HOME/cluster/roles/node/files/kubelet.service",
    ] {
        let script = format!("apt-get install kubelet=PIN-00\ncp {path} /etc/systemd/system/\n");
        assert_pinned(&[UNIT, ("install.sh", &script)]);
    }
}

#[test]
fn a_script_is_pinned_by_the_settings_that_it_names() {
    let job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\nspec:\n  schedule: '@daily'\n  \
        jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}\n";
    for (command, settings) in [
        (
            "cp a.repo /etc/yum.repos.d/",
            ("a.repo", "baseurl=https://example.com/core:/stable:/vPIN/rpm/\n"),
        ),
        (
            "kind create cluster --config a.yaml",
            (
                "a.yaml",
                "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes:\n- image: kindest/node:vPIN\n",
            ),
        ),
        (
            "eksctl create cluster -f a.yaml",
            (
                "a.yaml",
                "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata:\n  version: 'PIN'\n",
            ),
        ),
    ] {
        let script = format!("{command}\nkubectl apply -f job.yaml\n");
        let files = [("job.yaml", job), ("up.sh", &script), settings];
        assert!(!is_fixed(&files, "1.17.5") && is_fixed(&files, "1.34.1"), "{command}");
    }
}

#[test]
fn a_plugin_of_another_build_pins_a_schedulers_configuration() {
    for (plugin, is_safe) in [("PrioritySort", true), ("Coscheduling", false)] {
        let text = format!(
            "{}  plugins: {{queueSort: {{enabled: [{{name: {plugin}}}]}}}}\n",
            CONFIGURATION.1
        );
        assert_eq!(is_fixed(&[("a.yaml", &text)], ""), is_safe, "{plugin}");
    }
}

#[test]
fn an_image_in_the_same_file_pins_what_a_config_map_holds() {
    for (component, data) in [
        (
            "kube-scheduler",
            "start.sh: |\n    #!/bin/sh\n    exec kube-scheduler --port=0 --v=2\n",
        ),
        (
            "kube-proxy",
            "config.conf: |\n    apiVersion: kubeproxy.config.k8s.io/v1alpha1\n    kind: KubeProxyConfiguration\n    \
             mode: iptables\n    featureGates: {ServiceInternalTrafficPolicy: true}\n",
        ),
    ] {
        let reader = workload("DaemonSet", &format!("example.com/{component}:vPIN"), "--v=2");
        let text = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  {data}---\n{reader}");
        assert_pinned(&[("a.yaml", &text)]);
    }
}

#[test]
fn the_files_of_talos_and_eksctl_pin_their_own_settings() {
    for text in [
        "version: v1alpha1\nmachine:\n  kubelet: {image: 'example.com/kubelet:vPIN'}\ncluster:\n  apiServer:\n    \
         extraArgs: {v: '2', feature-gates: EphemeralContainers=true}\n",
        "apiVersion: v1alpha1\nkind: KubeletConfig\nimage: example.com/kubelet:vPIN\n\
         extraArgs: {v: '2', feature-gates: EphemeralContainers=true}\n",
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a, version: 'PIN'}\nnodeGroups:\n\
         - preBootstrapCommands:\n  - echo 'KUBELET_EXTRA_ARGS=--container-runtime=remote --v=2' >/etc/default/kubelet\n",
    ] {
        assert_pinned(&[("a.yaml", text)]);
    }
}

#[test]
fn no_flag_is_deleted_for_a_release_whose_defaults_are_not_known() {
    let script = [("a.sh", "K8S_VERSION=vPIN\nkubelet --allow-privileged=true --v=2\n")];
    assert!(!is_fixed(&script, "1.5.4"));
    assert!(is_fixed(&script, "1.16.0"));
}

#[test]
fn a_template_may_fill_in_any_release() {
    let is_safe = |image: &str, others: &[File]| {
        let pod = workload("Pod", image, "--port=0");
        let repo = Repo::new(&[&[("node.yml", &*pod)], others].concat());
        repo.findings("check --target 1.34")[0]["fix"] == "safe"
    };
    assert!(is_safe(
        "kube-scheduler:${release}",
        &[("a.tf", "a = file(\"node.yml\")\n")]
    ));
    assert!(!is_safe("kube-scheduler:{{ .Release }}", &[]));
    for code in [
        "a = templatefile(\n  \"${path.module}/node.yml\",\n  { release = var.release }\n)\n",
        "data \"template_file\" \"a\" {\n  template = \"${ file(\"${ path.module }/node.yml\") }\"\n}\n",
    ] {
        assert!(!is_safe("kube-scheduler:${release}", &[("a.tf", code)]), "{code}");
    }
}

#[test]
fn a_gate_that_overrides_its_stage_stays_until_it_leaves_that_stage() {
    for (gates, from, fix) in [
        ("AllBeta=false", 24, false),
        ("AllBeta=false", 25, true),
        ("AllBeta=true", 24, true),
    ] {
        let script = format!("kube-apiserver --feature-gates={gates},EphemeralContainers=true\n");
        let repo = Repo::new(&[("a.sh", &script)]);
        repo.run(&format!("fix --from 1.{from} --target 1.34"));
        assert_eq!(repo.read("a.sh") != script, fix, "{gates} from 1.{from}");
    }
}

#[test]
fn the_variables_of_a_project_pin_the_components_below_them() {
    let unit = ("nodes/kubelet.service", UNIT.1);
    for pin in [
        ("Makefile", "K8S_VERSION ?= vPIN\n"),
        ("nodes/terraform.tfvars", "kubernetes_version = \"PIN\"\n"),
        (
            "main.tf",
            "variable \"k8s_version\" {\n  type = string\n  default = \"PIN\"\n}\n",
        ),
        ("config-defaults.yaml", "kubernetes_version: PIN\n"),
        (".env", "KUBE_VERSION=PIN\n"),
    ] {
        assert_pinned(&[unit, pin]);
    }
    assert!(is_fixed(&[unit, ("other/Makefile", "K8S_VERSION = PIN\n")], "1.21.2"));
    assert!(is_fixed(&[unit, ("Makefile", "ENVTEST_VERSION = PIN\n")], "1.21.2"));
}

#[test]
fn a_gate_stays_where_something_else_would_then_decide() {
    let fixes = |arguments: &str, others: &[File]| {
        let script = format!("kubelet --config=a.yaml {arguments}\n");
        let findings = Repo::new(&[&[("a.sh", &*script)], others].concat()).findings("check --target 1.34");
        let own = findings.into_iter().filter(|finding| finding["path"] == "a.sh");
        Vec::from_iter(own.map(|finding| finding["fix"].clone()))
    };
    for (value, fix) in [(true, "safe"), (false, "unsafe")] {
        let file = format!(
            "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates: {{TTLAfterFinished: {value}}}\n"
        );
        assert_eq!(
            fixes("--feature-gates=TTLAfterFinished=true", &[("a.yaml", &file)]),
            [fix]
        );
    }
    assert_eq!(fixes("--feature-gates=kube:APIListChunking=true", &[]), ["safe"]);
    assert_eq!(fixes("--feature-gates=SidecarContainers=false", &[]), ["unsafe"]);
    assert!(fixes("--emulated-version=1.31 --feature-gates=SidecarContainers=false", &[]).is_empty());
}
