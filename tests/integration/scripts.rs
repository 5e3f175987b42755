//! Shell in files that are no scripts, which are read when they are named.

use crate::support::{NEW_ROLE, OLD_ROLE, Repo};

#[test]
fn commands_are_fixed_in_dockerfiles_makefiles_and_markdown() {
    const FLAG: &str = " --logtostderr=true";
    let markdown = format!(
        "# Nodes\n\nDon't pass `kubelet --network-plugin=cni` any more.\n\n\
         ```console\n$ sudo kubelet{FLAG} --node-ip=<address>\n```\n\nThat's for this role:\n\n```yaml\n{OLD_ROLE}```\n"
    );
    for (name, text) in [
        (
            "Dockerfile",
            format!("FROM scratch\nENV KUBELET_ARGS=\"--v=2{FLAG}\"\nRUN kubelet{FLAG} \\\n  --version\n"),
        ),
        (
            "Makefile",
            format!("KUBELET_ARGS := --v=2{FLAG}\nrun:\n\t@kube-proxy{FLAG} --config=$(CONFIG)\n"),
        ),
        ("notes.md", markdown),
    ] {
        let repo = Repo::new(&[(name, &text)]);
        let left = repo.findings(&format!("fix --target 1.34 {name}"));
        assert!(left.is_empty(), "{left:?}");
        assert_eq!(repo.read(name), text.replace(FLAG, "").replace(OLD_ROLE, NEW_ROLE));
    }
}

#[test]
fn a_dockerfiles_list_of_words_is_said_to_be_unread() {
    let repo = Repo::new(&[(
        "Dockerfile",
        "FROM scratch\nCMD [\"kubelet\", \"--network-plugin=cni\"]\n",
    )]);
    let findings = repo.findings("check --target 1.34 Dockerfile");
    assert!(
        findings.len() == 1 && findings[0]["rule"] == "file/not-analysed",
        "{findings:?}"
    );
}

#[test]
fn a_flag_is_not_deleted_with_arguments_that_hang_on_its_end() {
    for (arguments, fix) in [
        ("--docker-root=$ROOT", "safe"),
        ("--docker-root=/data/$NAME", "safe"),
        ("--docker-root=data$EXTRA", "unsafe"),
        ("--docker-root=$ROOT${EXTRA}", "unsafe"),
        ("--docker-root=/data/${IP:+ --node-ip=$IP}", "none"),
    ] {
        let repo = Repo::new(&[("a.sh", &format!("kubelet --v=2 {arguments}\n"))]);
        assert_eq!(repo.findings("check --target 1.34")[0]["fix"], fix, "{arguments}");
    }
}

#[test]
fn the_words_of_an_echo_keep_their_quotes() {
    for (words, fix) in [
        (r#"KUBELET_EXTRA_ARGS=\"--v=2 --docker-root=/a --node-ip=b\""#, "safe"),
        (r#"KUBELET_EXTRA_ARGS=\"--v=2 --docker-root=/a\""#, "none"),
        (r#"KUBELET_EXTRA_ARGS=\'--v=2 --docker-root=/a\'"#, "none"),
        (r#"KUBELET_EXTRA_ARGS=\"--docker-root=/a --v=2\""#, "none"),
        (r#"Environment=\"KUBELET_EXTRA_ARGS=--v=2 --docker-root=/a\""#, "none"),
        ("ExecStart=/usr/bin/kubelet --v=2 --docker-root=/a", "none"),
    ] {
        let repo = Repo::new(&[("a.sh", &format!("echo {words} >>/etc/default/kubelet\n"))]);
        assert_eq!(repo.findings("check --target 1.34")[0]["fix"], fix, "{words}");
    }
}

#[test]
fn red_hat_s_files_are_read_in_any_folder() {
    let shared = "KUBE_LOGTOSTDERR=--logtostderr=true\n";
    let repo = Repo::new(&[
        ("conf/apiserver", "KUBE_API_ARGS=--insecure-bind-address=10.0.0.1\n"),
        ("conf/config", shared),
        ("other/config", shared),
    ]);
    let findings = repo.findings("check --target 1.34");
    let paths = Vec::from_iter(findings.iter().map(|finding| &finding["path"]));
    assert_eq!(paths, ["conf/apiserver", "conf/config"]);
}

#[test]
fn the_way_to_docker_only_goes_safely_beside_another_runtime() {
    let docker = "kubelet --docker-endpoint=unix:///var/run/docker.sock";
    let both = format!("{docker} --container-runtime-endpoint=unix:///run/cri-dockerd.sock");
    for (command, fix) in [(docker, "unsafe"), (&both, "safe")] {
        let repo = Repo::new(&[("a.sh", &format!("{command}\n"))]);
        assert_eq!(repo.findings("check --target 1.34")[0]["fix"], fix, "{command}");
    }
}

#[test]
fn a_switch_for_a_whole_stage_needs_its_value() {
    let old = "kube-apiserver --runtime-config=api/all,api/alpha=0,batch/v1 \
               --enable-admission-plugins=Initializers,NodeRestriction\n";
    let repo = Repo::new(&[("a.sh", old)]);
    repo.findings("fix --target 1.34 .");
    assert_eq!(repo.read("a.sh"), old);
    repo.findings("fix --target 1.34 --unsafe-fixes .");
    let new = "kube-apiserver --runtime-config=api/all=true,api/alpha=false,batch/v1 \
               --enable-admission-plugins=NodeRestriction\n";
    assert_eq!(repo.read("a.sh"), new);
}

#[test]
fn kubectl_must_name_the_fields_of_the_preferred_version() {
    for (arguments, count) in [
        (
            r#"patch ing/a --type json -p '[{"path":"/spec/backend/serviceName"}]'"#,
            1,
        ),
        (
            r#"-n a patch hpa a -p '{"spec":{"targetCPUUtilizationPercentage":70}}'"#,
            1,
        ),
        ("get ingresses.networking.k8s.io -o jsonpath={..servicePort}", 1),
        (
            "get hpa.v1.autoscaling -o jsonpath={..targetCPUUtilizationPercentage}",
            0,
        ),
        ("get statefulset a -o jsonpath={.spec.serviceName}", 0),
        ("get ing $serviceName -o custom-columns=serviceName:.a", 0),
    ] {
        let repo = Repo::new(&[("a.sh", &format!("kubectl {arguments}\n"))]);
        assert_eq!(repo.findings("check --target 1.23").len(), count, "{arguments}");
        assert!(repo.findings("check --target 1.21").is_empty(), "{arguments}");
    }
}
