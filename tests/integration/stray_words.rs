//! Words that no flag takes, and flags that the API server refuses together.

use crate::support::Repo;

/// The same arguments in a script, a unit and a Pod.
fn holders(arguments: &str) -> [(&'static str, String); 3] {
    let items = String::from_iter(arguments.split(' ').map(|word| format!("    - \"{word}\"\n")));
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: a\n    \
               command:\n    - kube-apiserver\n";
    [
        ("a.sh", format!("kube-apiserver {arguments}\n")),
        (
            "a.service",
            format!("[Service]\nExecStart=/bin/kube-apiserver {arguments}\n"),
        ),
        ("a.yaml", format!("{pod}{items}")),
    ]
}

/// `left` are the rules of the findings that stay.
fn assert_becomes(options: &str, old: &str, new: &str, left: &[&str]) {
    for ((name, old), (_, new)) in holders(old).into_iter().zip(holders(new)) {
        let repo = Repo::new(&[(name, &old)]);
        let findings = repo.findings(&format!("fix {options} ."));
        assert_eq!(repo.read(name), new);
        assert_eq!(Vec::from_iter(findings.iter().map(|one| &one["rule"])), left, "{old}");
    }
}

fn assert_stays(target: &str, arguments: &str, left: &[&str]) {
    assert_becomes(&format!("--target {target}"), arguments, arguments, left);
}

#[test]
fn a_switch_takes_the_word_that_was_meant_as_its_value() {
    for (old, new) in [
        ("--logtostderr true --v 0", "--v 0"),
        ("--v=2 --kubelet-https false", "--v=2"),
        ("--allow-privileged true --v 0", "--allow-privileged=true --v 0"),
        ("--logtostderr 1 --profiling True", "--profiling=True"),
    ] {
        assert_becomes("--target 1.34", old, new, &[]);
    }
    let off = "--anonymous-auth false";
    assert_stays("1.18", off, &[]);
    assert_stays("1.19", off, &["flag/stray-word"]);
    assert_becomes("--target 1.34 --unsafe-fixes", off, "--anonymous-auth=false", &[]);
}

#[test]
fn any_other_word_is_reported_and_keeps_its_flag() {
    for arguments in ["--profiling yes", "--v=2 a", "--v 2 a", "--etcd-servers=a, b"] {
        assert_stays("1.34", arguments, &["flag/stray-word"]);
    }
    assert_stays("1.34", "--v 2 -v 2 --bind-address ::1 --profiling", &[]);
    for (script, is_safe) in [
        ("kube-apiserver --logtostderr yes", false),
        ("kube-apiserver --logtostderr $LOG_TO_STDERR", false),
        ("A=true\nkube-apiserver --logtostderr \"$A\"", false),
        ("kube-apiserver --logtostderr ${A:-true}", false),
        ("A=--profiling=true\nkube-apiserver --logtostderr $A", true),
        ("kube-apiserver --logtostderr $EXTRA_ARGS", true),
        ("A='--v=2 --logtostderr true'\nkube-apiserver $A", true),
    ] {
        let repo = Repo::new(&[("a.sh", script)]);
        repo.findings("fix --target 1.34 .");
        assert_eq!(!repo.read("a.sh").contains("--logtostderr"), is_safe, "{script}");
    }
}

#[test]
fn an_issuer_is_given_once() {
    let (a, b) = ("--service-account-issuer=a", "--service-account-issuer=b");
    assert_becomes("--target 1.22", &format!("{a} --service-account-issuer a"), a, &[]);
    assert_stays("1.21", &format!("{a} {a}"), &[]);
    assert_stays("1.34", &format!("{a} {b}"), &[]);
    assert_stays("1.34", &format!("{a} {b} {a}"), &["flag/repeated-issuer"]);
    let script = format!("if x; then A='{a}'; else A='{a} --v=2'; fi\nkube-apiserver $A\n");
    assert!(
        Repo::new(&[("a.sh", &script)])
            .findings("check --target 1.34 .")
            .is_empty()
    );
}

#[test]
fn flags_that_conflict_are_reported_unless_a_third_settles_it() {
    let families = "--advertise-address 192.0.2.1 --service-cluster-ip-range=fd00::/112,10.0.0.0/24";
    assert_stays("1.23", families, &[]);
    assert_stays("1.24", families, &["flag/ip-family"]);
    assert_stays("1.34", &format!("{families} --endpoint-reconciler-type=none"), &[]);
    assert_stays("1.34", &families.replace("192.0.2.1", "fd01::1"), &[]);
    assert_stays("1.34", &families.replace("192.0.2.1", "0.0.0.0"), &[]);
    let limits = "--max-requests-inflight=0 --max-mutating-requests-inflight 0";
    assert_stays("1.21", limits, &[]);
    assert_stays("1.22", limits, &["flag/no-concurrency"]);
    assert_stays("1.34", &format!("{limits} --enable-priority-and-fairness=false"), &[]);
    assert_stays("1.34", "--max-requests-inflight=0", &[]);
}

#[test]
fn an_action_of_terraform_with_blanks_is_one_word() {
    let unit = "[Service]\nExecStart=/usr/bin/kubelet --cluster-domain=a.${ b } --log-dir=${ c } --v=2\n";
    let repo = Repo::new(&[("a.service", unit)]);
    let findings = repo.findings("fix --target 1.34 --unsafe-fixes");
    assert!(
        findings.iter().all(|finding| finding["rule"] == "flag/removed"),
        "{findings:?}"
    );
    assert_eq!(repo.read("a.service"), unit);
}
