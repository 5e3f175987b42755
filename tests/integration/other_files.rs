//! A fix is safe only if no other file counts on what it changes.

use crate::support::Repo;

const INGRESS: (&str, &str) = (
    "deploy/web.yaml",
    "apiVersion: networking.k8s.io/v1beta1\nkind: Ingress\nmetadata:\n  name: a\nspec:\n  tls:\n  - hosts: [HOST]\n  \
     backend:\n    serviceName: web\n    servicePort: 80\n",
);
const VARIABLES: (&str, &str) = (
    "env.sh",
    "KUBELET_ARGS='--v=2 --logtostderr=true'\nALL=\"$KUBELET_ARGS\"\n",
);
const ONE_VARIABLE: (&str, &str) = ("env.sh", "DEBUG=1\nKUBELET_ARGS='--v=2 --logtostderr=true'\n");
const WRITER: (&str, &str) = (
    "install.sh",
    "F=/etc/default/kubelet\ncat >$F <<EOF\nKUBELET_EXTRA_ARGS=--logtostderr=true --v=2\nEOF\necho a >/etc/motd\n",
);
const CLOUD_INIT: (&str, &str) = (
    "node.yaml",
    "write_files:\n- path: /etc/default/kubelet\n  content: |\n    KUBELET_EXTRA_ARGS=--logtostderr=true --v=2\n",
);
const SUM: &str = "0123456789abcdef0123456789abcdef";

/// Whether `fix` changes the first file. `check` must have said so.
fn is_fixed(fixed: (&str, &str), other: (&str, &str)) -> bool {
    let repo = Repo::new(&[fixed, other, ("other/web.yaml", "a: b\n")]);
    let findings = repo.findings("check --target 1.34 .");
    let is_offered = findings.iter().any(|finding| finding["fix"] == "safe");
    repo.findings("fix --target 1.34 .");
    let is_changed = repo.read(fixed.0) != fixed.1;
    assert_eq!(is_offered, is_changed, "{other:?}");
    repo.findings("fix --target 1.34 --unsafe-fixes .");
    assert_ne!(repo.read(fixed.0), fixed.1, "not fixed at all: {other:?}");
    is_changed
}

fn assert_held(fixed: (&str, &str), others: &[(&str, &str)]) {
    let wrong: Vec<_> = others.iter().filter(|other| is_fixed(fixed, **other)).collect();
    assert!(wrong.is_empty(), "called safe: {wrong:#?}");
}

fn assert_fixed(fixed: (&str, &str), others: &[(&str, &str)]) {
    let wrong: Vec<_> = others.iter().filter(|other| !is_fixed(fixed, **other)).collect();
    assert!(wrong.is_empty(), "held back: {wrong:#?}");
}

#[test]
fn a_manifest_that_another_file_looks_into_is_held_back() {
    let others = [
        ("hack/a.sh", "sed 's/serviceName: web/serviceName: b/' deploy/web.yaml"),
        ("a.sh", "for f in deploy/*.yaml; do sed -i 9d $f; done"),
        ("a.sh", "FILES=(\"$DIR/web.yaml\")\nawk '{print $2}' \"${FILES[@]}\""),
        ("bin/port", "#!/bin/sh\ngrep servicePort ../deploy/web.yaml"),
        ("a.sh", "kubectl patch ing a --patch \"$(cat deploy/web.yaml)\""),
        ("a.sh", "echo 'resources: [deploy/web.yaml]' >kustomization.yaml"),
        ("a.sh", "echo '  rules: []' >>deploy/web.yaml"),
        (
            "a.sh",
            "kubectl apply -f deploy/web.yaml\nkubectl get ing a -o jsonpath={..serviceName}",
        ),
        ("Makefile", "WEB := deploy/web.yaml\nall:\n\t@yq .spec.backend $(WEB)\n"),
        ("Dockerfile", "FROM a\nRUN sed -i s/80/81/ /srv/app/web.yaml\n"),
        (
            ".github/workflows/a.yml",
            "steps:\n- run: sed -i s/80/81/ deploy/web.yaml\n",
        ),
        (
            "update-values.yml",
            "jobs:\n  a:\n    steps:\n    - run: sed -i s/80/81/ deploy/web.yaml\n",
        ),
        (
            "task.yaml",
            "apiVersion: tekton.dev/v1\nspec:\n  steps:\n  - script: sed -i s/80/81/ deploy/web.yaml\n",
        ),
        (
            "port.py",
            "open('deploy/web.yaml').read().replace('servicePort: 80', '')\n",
        ),
        ("a.patch", "--- a/deploy/web.yaml\n+++ b/deploy/web.yaml\n@@ -1 +1 @@\n"),
        ("deploy/SHA256SUMS", &format!("{SUM}  web.yaml\n")),
        ("checksums.txt", &format!("MD5 (deploy/web.yaml) = {SUM}\n")),
        ("deploy/web.yaml.sha256", SUM),
    ];
    assert_held(INGRESS, &others);
}

#[test]
fn a_manifest_that_is_used_whole_or_only_shares_a_name_is_fixed() {
    let others = [
        ("a.sh", "kubectl apply -f deploy/web.yaml\nkubeconform deploy/web.yaml"),
        ("a.sh", "sed \"s/HOST/$1/\" deploy/web.yaml | kubectl apply -f -"),
        ("a.sh", "grep hosts deploy/web.yaml | awk '{print $2}'"),
        ("a.sh", "yq -i '.metadata.namespace = \"b\"' deploy/web.yaml"),
        ("a.sh", "sed -i 9d other/web.yaml"),
        ("other/a.sh", "sed -i 9d web.yaml"),
        ("other/SHA256SUMS", &format!("{SUM}  web.yaml\n")),
        ("a.sh", "echo a >web.yaml\nsed -i 9d web.yaml"),
    ];
    assert_fixed(INGRESS, &others);
}

#[test]
fn a_variable_is_held_back_if_another_script_does_more_than_pass_it_on() {
    let held = [
        ("a.sh", ". ./env.sh\n[[ $KUBELET_ARGS == *log* ]] && exit"),
        ("a.sh", "other $KUBELET_ARGS"),
        ("a.sh", "source env.sh\nKUBELET_ARGS+=,a\nkubelet $KUBELET_ARGS"),
        ("kubelet.service", "[Service]\nExecStart=/bin/kubelet ${KUBELET_ARGS}\n"),
    ];
    assert_held(ONE_VARIABLE, &held);
    let user = ("run.sh", "A=--logtostderr=true\n. $DIR/lib.sh\nkubelet $A\n");
    assert_held(user, &[("lib.sh", "[ -z \"$A\" ] && exit")]);
    assert_fixed(user, &[("lib.sh", "[ -z \"$B\" ] && exit")]);
    assert_held(VARIABLES, &[("a.sh", "source env.sh\nother $ALL")]);
    let fixed = [
        (
            "a.sh",
            ". ./env.sh\n[ -n \"$DEBUG\" ] && echo \"With $KUBELET_ARGS\"\nkubelet $KUBELET_ARGS",
        ),
        (
            "a.sh",
            "KUBELET_ARGS=\"$KUBELET_ARGS --v=3\"\nsudo kubelet $KUBELET_ARGS",
        ),
        ("a.sh", "KUBELET_ARGS=--v=1\nother $KUBELET_ARGS"),
        ("kubelet.service", "[Service]\nExecStart=/bin/kubelet $KUBELET_ARGS\n"),
    ];
    assert_fixed(ONE_VARIABLE, &fixed);
}

#[test]
fn a_file_that_is_written_here_and_edited_elsewhere_is_held_back() {
    let held = [
        ("a.sh", "sed -i 's/stderr=true/stderr=false/' /etc/default/kubelet"),
        (
            "play.yaml",
            "- replace: {path: /etc/default/kubelet, regexp: 'true --v'}\n",
        ),
    ];
    for writer in [WRITER, CLOUD_INIT] {
        assert_held(writer, &held);
        assert_fixed(
            writer,
            &[("a.sh", "sed -i 1d /etc/motd\nchmod 600 /etc/default/kubelet")],
        );
    }
}
