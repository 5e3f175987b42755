//! Options, exit codes and streams.

use crate::support::{NEW_ROLE, OLD_JOB, OLD_ROLE, Repo, Run, word};

#[test]
fn the_exit_code_says_what_is_left() {
    let repo = Repo::new(&[("job.yaml", OLD_JOB)]);
    for (arguments, code) in [
        ("check --target 1.25", 1),
        ("diff --target 1.25", 1),
        ("plan --from 1.24 --target 1.25", 1),
        ("check --target 1.25 --exit-zero", 0),
        ("check --target 1.25 --ignore api", 0),
        ("check --target 1.25 --select gate,flag", 0),
        ("check --target 1.24", 0),
        ("check --target 1.24 --fail-on warning", 1),
        ("check --target 1.20 --fail-on warning", 0),
        ("check job.yaml missing.yaml --exit-zero", 2),
        ("fix --target v1.25.3-eks-1", 0),
    ] {
        assert_eq!(repo.run(arguments).code, code, "{arguments}");
    }
}

#[test]
fn mistakes_get_a_message_and_change_nothing() {
    let repo = Repo::new(&[("role.yaml", OLD_ROLE)]);
    for (arguments, words) in [
        ("fix", "target = \"1.34\""),
        ("fix --target 1,34", "is not a version"),
        ("fix --target 1.3", "knows Kubernetes 1.16 to 1.37"),
        ("fix --target 1.30 --from 1.31", "newer than the target"),
        (
            "fix --target 1.30 --select api/rbac-v1beta",
            "did you mean `api/rbac-v1beta1`",
        ),
        ("fix --target 1.30 --target fluxx=2.7", "no add-on `fluxx`"),
        ("explain api/ingres", "did you mean"),
        ("plan", "--from"),
    ] {
        let run = repo.run(arguments);
        assert!(run.code == 2 && run.err.contains(words), "{arguments}: {}", run.err);
    }
    assert_eq!(repo.read("role.yaml"), OLD_ROLE);
}

#[test]
fn a_missing_path_does_not_stop_the_others() {
    let repo = Repo::new(&[("role.yaml", OLD_ROLE)]);
    let run = repo.run("fix --target 1.37 missing.yaml role.yaml");
    assert!(run.code == 2 && run.err.contains("cannot read missing.yaml"));
    assert_eq!(repo.read("role.yaml"), NEW_ROLE);
}

#[test]
fn a_deprecated_version_waits_for_its_flag() {
    let repo = Repo::new(&[("job.yaml", OLD_JOB)]);
    assert!(
        repo.run("fix --target 1.22")
            .out
            .contains("Held back: 1 for --deprecated.")
    );
    assert_eq!(repo.read("job.yaml"), OLD_JOB);
    assert!(
        repo.run("fix --target 1.22 --deprecated")
            .out
            .contains("holds from Kubernetes 1.21")
    );
    assert!(repo.read("job.yaml").starts_with("apiVersion: batch/v1\n"));
}

#[test]
fn a_fix_is_held_back_until_it_holds_on_the_version_that_runs() {
    let script = "kube-apiserver --insecure-port=0 --v=2\n";
    let repo = Repo::new(&[("job.yaml", OLD_JOB), ("start.sh", script)]);
    let run = repo.run("fix --from 1.19 --target 1.25");
    assert!(
        run.code == 1
            && run
                .out
                .contains("1 until the upgrade to 1.20, 1 until the upgrade to 1.21"),
        "{}",
        run.out
    );
    assert_eq!([repo.read("job.yaml"), repo.read("start.sh")], [OLD_JOB, script]);
    assert_eq!(repo.run("fix --from 1.21 --target 1.25").code, 0);
    assert_eq!(repo.read("start.sh"), "kube-apiserver --v=2\n");
}

#[test]
fn a_change_of_behaviour_that_is_past_is_not_reported() {
    let repo = Repo::new(&[(
        "kubelet.yaml",
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\neventRecordQPS: 0\n",
    )]);
    assert_eq!(repo.places("check --from 1.36"), ["kubelet.yaml:3 field/event-qps"]);
    assert!(repo.places("check --from 1.37").is_empty());
}

#[test]
fn a_rewrite_goes_to_the_newest_version_that_the_target_serves_and_never_back() {
    let schema = |version: &str| format!("apiVersion: flowcontrol.apiserver.k8s.io/{version}\nkind: FlowSchema\n");
    for (target, version) in [
        ("1.22", "v1beta1"),
        ("1.25", "v1beta2"),
        ("1.28", "v1beta3"),
        ("1.29", "v1"),
    ] {
        let repo = Repo::new(&[("a.yaml", &schema("v1alpha1")), ("b.yaml", &schema("v1"))]);
        let left = repo.places(&format!(
            "fix --target {target} --select api/not-yet-served,api/flowcontrol-v1alpha1"
        ));
        assert_eq!(
            [repo.read("a.yaml"), repo.read("b.yaml")],
            [schema(version), schema("v1")]
        );
        assert_eq!(left.len(), usize::from(version != "v1"));
    }
}

#[test]
fn a_stream_comes_back_whole_with_the_findings_beside_it() {
    let repo = Repo::new(&[]);
    let stream =
        format!("# first\n{OLD_ROLE}---\nkind: [broken\n---\napiVersion: policy/v1beta1\nkind: PodSecurityPolicy\n");
    let run = Run::of(&mut repo.command("fix --target 1.37 -"), stream.as_bytes());
    assert_eq!((run.code, run.out), (1, stream.replace(OLD_ROLE, NEW_ROLE)));
    assert!(
        run.err.contains("error[api/psp-v1beta1]") && run.err.contains("-:9:13"),
        "{}",
        run.err
    );
    for untouched in [&b"plain: text\n"[..], b"", b"\xff\x00 not text"] {
        assert_eq!(
            Run::of(&mut repo.command("fix --target 1.37 -"), untouched).bytes,
            untouched
        );
    }
}

#[test]
fn a_group_change_in_a_stream_from_helm_is_unsafe_while_both_groups_are_served() {
    let repo = Repo::new(&[(
        "rendered.yaml",
        "---\n# Source: a/templates/b.yaml\napiVersion: extensions/v1beta1\nkind: Ingress\n",
    )]);
    let fix = |arguments: &str| word(&repo.findings(arguments)[0], "fix").to_owned();
    assert_eq!(
        [
            fix("check --target 1.22"),
            fix("check --from 1.21 --target 1.22"),
            fix("check --target 1.21")
        ],
        ["safe", "unsafe", "unsafe"]
    );
}

#[test]
fn a_walk_obeys_gitignore_and_takes_files_by_name() {
    let names = [
        ".hidden/a.yml",
        "b.yaml.in",
        "c.conf",
        "ignored/d.yaml",
        ".git/e.yaml",
        "f.txt",
    ];
    let repo = Repo::new(&names.map(|name| (name, OLD_ROLE)));
    repo.write(".gitignore", "ignored/\n");
    assert_eq!(
        repo.places("check"),
        names[..3]
            .iter()
            .map(|name| format!("{name}:1 api/rbac-v1beta1"))
            .collect::<Vec<_>>()
    );
    assert_eq!(repo.places("check f.txt ignored/d.yaml").len(), 2);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let repo = Repo::new(&[("many.yaml", &format!("{OLD_ROLE}---\n").repeat(2000))]);
    let mut child = repo
        .command("check")
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Repo::new(&[])
                .run(&format!("completions {shell}"))
                .out
                .contains("unsafe-fixes"),
            "{shell}"
        );
    }
}
