//! A fix is safe only if no other file counts on what it changes.

use crate::support::Repo;

pub const INGRESS: (&str, &str) = (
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
pub const DEPLOYMENT: (&str, &str) = (
    "deploy/app.yaml",
    "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: app\nspec:\n  template:\n    metadata:\n      \
     labels: {app: x}\n    spec:\n      containers: [{name: a, image: a}]\n",
);
const SUM: &str = "0123456789abcdef0123456789abcdef";

/// Whether `fix` changes the first file. `check` must have said so.
pub fn is_fixed(fixed: (&str, &str), other: &[(&str, &str)]) -> bool {
    let repo = Repo::new(&[&[fixed, ("other/web.yaml", "a: b\n")], other].concat());
    let findings = repo.findings("check --target 1.34 .");
    let is_offered = findings
        .iter()
        .any(|finding| finding["fix"] == "safe" && finding["path"] == fixed.0);
    repo.findings("fix --target 1.34 .");
    let is_changed = repo.read(fixed.0) != fixed.1;
    assert_eq!(is_offered, is_changed, "{other:?}");
    repo.findings("fix --target 1.34 --unsafe-fixes .");
    assert_ne!(repo.read(fixed.0), fixed.1, "not fixed at all: {other:?}");
    is_changed
}

pub fn assert_held(fixed: (&str, &str), others: &[(&str, &str)]) {
    let wrong: Vec<_> = others.iter().filter(|other| is_fixed(fixed, &[**other])).collect();
    assert!(wrong.is_empty(), "called safe: {wrong:#?}");
}

pub fn assert_fixed(fixed: (&str, &str), others: &[(&str, &str)]) {
    let wrong: Vec<_> = others.iter().filter(|other| !is_fixed(fixed, &[**other])).collect();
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

fn scripts<'s>(texts: &[&'s str]) -> Vec<(&'static str, &'s str)> {
    texts.iter().map(|text| ("hack/a.sh", *text)).collect()
}

#[test]
fn a_file_is_held_back_if_it_is_edited_as_one_of_a_set() {
    let held = [
        "sed -i s/80/81/ deploy/*",
        "sed -i s/80/81/ deploy/w?b.y*ml",
        "sed -i s/80/81/ deploy/{web,db}.yaml",
        "sed -i s/80/81/ \"deploy/${1}.yaml\"",
        "sed -i s/80/81/ \"$1\"/*.yaml",
        "D=$(dirname $0)/../deploy\nfor f in \"$D\"/*; do sed -i s/80/81/ \"$f\"; done",
        "for n in db web; do sed s/80/81/ <deploy/$n.yaml | kubectl apply -f -; done",
        "cd deploy && sed -i s/80/81/ *",
        "find deploy -name '*.yaml' -exec sed -i s/80/81/ {} \\;",
        "find . -type f -print0 | xargs -0 -n 1 sed -i s/80/81/",
        "find deploy -exec sh -c 'sed -i s/80/81/ \"$1\"' _ {} +",
        "find deploy -type f | sort | while read -r f; do sed -i s/80/81/ \"$f\"; done",
        "while read f; do sed -i s/80/81/ $f; done < <(find deploy -name '*.yaml')",
        "for f in $(ls deploy); do sed -i s/80/81/ deploy/$f; done",
        "sed -i s/80/81/ $(git ls-files '*.yaml')",
        "grep -rl web deploy | xargs sed -i s/80/81/",
        "T=$(mktemp -d)\ncp -r deploy/. $T\nsed -i s/80/81/ $T/*.yaml",
        "envsubst <deploy/web.yaml >out/a.yaml\nsed -i s/80/81/ out/*.yaml",
        "for f in deploy/*; do cat $f; echo ---; done | sed s/80/81/",
        "sed -i s/80/81/ `find deploy -type f`",
        "cp deploy/* out/\nsed -i s/80/81/ out/*",
        "edit() { sed -i s/80/81/ \"$1\"; }\nedit deploy/web.yaml",
    ];
    assert_held(INGRESS, &scripts(&held));
    let of_make = [
        ("Makefile", "out.yaml: deploy/web.yaml\n\tsed s/80/81/ $< >$@\n"),
        (
            "Makefile",
            "ALL := $(wildcard deploy/*.yaml)\nall:\n\tsed -i s/80/81/ $(ALL)\n",
        ),
        (
            "Makefile",
            "all:\n\tfor f in deploy/*; do \\\n\t  sed -i s/80/81/ $$f; \\\n\tdone\n",
        ),
        (
            "a.service",
            "[Service]\nExecStartPre=/bin/sed -i s/80/81/ /srv/web.yaml\n",
        ),
    ];
    assert_held(INGRESS, &of_make);
    let fixed = [
        "sed -i s/80/81/ other/*",
        "sed -i 's/\\/app:v.*/\\/app:v2/' deploy/*",
        "$SED -i s/HOST/a/ deploy/*",
        "cp -a other/* _tmp/other\nsed -i s/80/81/ _tmp/other/*\ncp -a _tmp/other/* other",
        "F=$(mktemp -t a.XXX)\ntail -n +2 $F",
        "sed -i s/80/81/ deploy/*.json",
        "sed -i \"s/HOST/$1/\" deploy/*",
        "for n in db cache; do sed -i s/80/81/ deploy/$n.yaml; done",
        "find . -not \\( -path ./vendor -prune \\) -name '*.go' | xargs sed -i 9d",
        "find . -type f -exec grep -Hn Github {} +\nfind . -type f -exec misspell {} +",
        "find other -exec sed -i s/80/81/ {} +",
        "find . -name '*.go' | xargs sed -i s/80/81/",
        "find deploy -name '*.yaml' | xargs -n1 kubectl apply -f",
        "for f in deploy/*; do kubectl apply -f $f; done\nsed -i s/80/81/ \"$1\"",
        "apply() { kubectl apply -f \"$1\"; }\napply deploy/web.yaml",
    ];
    assert_fixed(INGRESS, &scripts(&fixed));
}

#[test]
fn an_edit_in_a_system_folder_counts_for_the_files_that_may_get_there() {
    let editor = (
        "edit.sh",
        "kubectl apply -f deploy/*.yaml\nsed -i \"s/$A/$B/\" /etc/kubernetes/addons/*.yaml",
    );
    assert!(is_fixed(INGRESS, &[editor]));
    assert!(is_fixed(
        INGRESS,
        &[
            editor,
            ("a.sh", "cp other/* /etc/kubernetes/addons/\ncp deploy/* /srv/")
        ]
    ));
    for installer in [
        ("a.sh", "cp deploy/web.yaml /etc/kubernetes/addons/"),
        ("a.sh", "scp -r deploy/. node:/etc/kubernetes/addons"),
        ("a.sh", "cp -r deploy \"$1\""),
        ("a.sh", "envsubst <deploy/web.yaml >/etc/kubernetes/addons/a.yaml"),
        ("a.sh", "tar -xf all.tar -C /etc/kubernetes"),
        ("Dockerfile", "FROM a\nCOPY deploy/ /etc/kubernetes/addons/\n"),
        ("play.yaml", "- copy: {src: deploy/, dest: /etc/kubernetes/addons}\n"),
    ] {
        assert!(!is_fixed(INGRESS, &[editor, installer]), "{installer:?}");
    }
    assert_held(("addons/web.yaml", INGRESS.1), &[editor]);
    assert_held(WRITER, &[("a.sh", "sed -i s/true/false/ /etc/default/*")]);
    let own = format!("{}find /etc/default -type f | xargs sed -i s/true/false/\n", WRITER.1);
    assert!(!is_fixed((WRITER.0, &own), &[]));
}

#[test]
fn a_file_that_goes_to_an_unknown_program_or_is_picked_by_version_is_held_back() {
    let held = [
        "./render deploy/web.yaml",
        "curl -X PATCH --data-binary @deploy/web.yaml $URL",
        "cat deploy/web.yaml | mytool",
        "if [ \"$KUBE_MINOR\" -lt 19 ]; then kubectl apply -f deploy/web.yaml; fi",
    ];
    assert_held(INGRESS, &scripts(&held));
    assert_fixed(
        INGRESS,
        &scripts(&["git add deploy/web.yaml\ngsutil cp deploy/web.yaml gs://a/"]),
    );
    assert_fixed(WRITER, &scripts(&["bash install.sh\nshellcheck install.sh"]));
}

#[test]
fn a_release_that_a_sourced_file_or_an_installer_names_pins_the_fixes() {
    let script = (
        "run.sh",
        ". \"$(dirname \"$0\")/env.sh\"\nkubelet --container-runtime=remote --v=2\n",
    );
    assert_held(script, &[("env.sh", "K8S_VERSION=1.21.3")]);
    assert_fixed(
        script,
        &[("env.sh", "K8S_VERSION=1.34.1"), ("other/a.sh", "K8S_VERSION=1.21.3")],
    );
    let unit = (
        "kubelet.service",
        "[Service]\nExecStart=/bin/kubelet --container-runtime=remote --v=2\n",
    );
    assert_held(
        unit,
        &[(
            "a.sh",
            "apt-get install kubelet=1.21.3-00\ncp kubelet.service /etc/systemd/system/",
        )],
    );
    assert_fixed(
        unit,
        &[("a.sh", "apt-get install kubelet=1.21.3-00\n# See kubelet.service too")],
    );
    assert_held(
        ("units/kubelet.service", unit.1),
        &scripts(&[
            "K8S_VERSION=1.21.3\ncp units/* /etc/",
            "K8S_VERSION=1.21.3\ncp -r units /etc/",
        ]),
    );
    let installer = (
        "a.sh",
        "source versions.inc\napt-get install kubelet=$V\ncp kubelet.service /etc/",
    );
    assert!(!is_fixed(unit, &[installer, ("versions.inc", "V=1.21.3")]));
    let task = (
        "node/tasks/main.yml",
        "- copy: {src: kubelet.service, dest: /etc/systemd/system/}\n",
    );
    assert!(!is_fixed(
        unit,
        &[task, ("node/defaults/main.yml", "kube_version: 1.21.3\n")]
    ));
}

#[test]
fn two_texts_of_one_workload_must_get_one_selector() {
    let (first, second) = (DEPLOYMENT.1, DEPLOYMENT.1.replace("app: x", "app: x, track: b"));
    let applied = |text: &str| format!("kubectl apply -f - <<EOF\n{text}EOF\n");
    assert!(!is_fixed(("a.sh", &(applied(first) + &applied(&second))), &[]));
    assert!(is_fixed(("a.sh", &applied(first).repeat(2)), &[]));
    assert!(!is_fixed(("a.yaml", &format!("{first}---\n{second}")), &[]));
    assert_held(
        DEPLOYMENT,
        &[("deploy/next.yaml", &second), ("deploy/next.sh", &applied(&second))],
    );
    let renamed = second.replace("name: app", "name: next");
    assert_fixed(
        DEPLOYMENT,
        &[("deploy/same.yaml", first), ("deploy/next.yaml", &renamed)],
    );
}

#[test]
fn a_workload_that_is_picked_by_its_pods_labels_is_held_back() {
    let held = [
        "kubectl scale deploy -l app=x --replicas=0",
        "$KUBECTL -n a delete svc,deployments.apps --selector=app=$1",
        "kubectl get all -lapp",
        "for k in deploy svc; do kubectl delete $k -l app=x; done",
        "kubectl rollout restart deployment -l 'app in (x,y)'",
        "kubectl apply -f deploy --prune -l app=x",
    ];
    assert_held(DEPLOYMENT, &scripts(&held));
    let fixed = [
        "kubectl get pods -n deploy -l app=x",
        "kubectl delete deploy -l app=y",
        "kubectl get ds -l app=x",
    ];
    assert_fixed(DEPLOYMENT, &scripts(&fixed));
    let labelled = DEPLOYMENT.1.replace("name: app\n", "name: app\n  labels: {app: x}\n");
    assert_fixed((DEPLOYMENT.0, &labelled), &scripts(&held));
    let script = format!("kubectl apply -f - <<EOF\n{}EOF\n{}", DEPLOYMENT.1, held[0]);
    assert!(!is_fixed(("a.sh", &script), &[]));
}

#[test]
fn a_mention_that_no_harmless_command_accounts_for_holds_the_fix_back() {
    let held = [
        ("Makefile", "$(info Don't)\nall:\n\tsed -i 9d deploy/web.yaml\n"),
        (
            "Makefile",
            "$(info Don't)\nF = deploy/web.yaml\nall:\n\tsed -i 9d $(F)\n",
        ),
        ("Makefile", "EDIT = sed -i 9d deploy/web.yaml\nall:\n\t$(EDIT)\n"),
        ("Makefile", "SED ?= sed\nall:\n\t-$(SED) -i 9d deploy/web.yaml\n"),
        ("Dockerfile", "FROM a\nRUN sed -i 9d \\\n# why\n  deploy/web.yaml\n"),
        (
            "Dockerfile",
            "FROM a\nRUN [\"sed\", \"-i\", \"9d\", \"deploy/web.yaml\"]\n",
        ),
        (
            "Taskfile.yml",
            "tasks:\n  a:\n    cmds:\n    - sed -i 9d deploy/web.yaml\n",
        ),
        (
            "ci.yml",
            "steps:\n- anything: cd . && yq -i 'del(.a)' deploy/web.yaml\n",
        ),
        (
            "ci.yml",
            "steps:\n- command: [sed]\n  args: [-i, 9d, deploy/web.yaml]\n",
        ),
        (
            "ci.yml",
            "steps:\n- entrypoint: sed\n  args: [-i, 9d, deploy/web.yaml]\n",
        ),
        (
            "play.yml",
            "- k8s:\n    definition: \"{{ lookup('file', 'deploy/web.yaml') | replace('80', '81') }}\"\n",
        ),
        (
            "a.py",
            "PATH = 'deploy/web.yaml'\nlines = open(PATH).readlines()\ndel lines[9]\n",
        ),
        ("Jenkinsfile", "sh 'sed -i 9d deploy/web.yaml'\n"),
    ];
    assert_held(INGRESS, &held);
    let in_scripts = [
        "retry 'sed -i 9d deploy/web.yaml || true'",
        "EDIT=\"sed -i 9d deploy/web.yaml\"\n$EDIT",
        "F=deploy/web.yaml\ntrap \"sed -i 9d $F\" EXIT",
        "awk 'BEGIN { getline line < \"deploy/web.yaml\" }'",
        "ssh host <<EOF\nsed -i 9d deploy/web.yaml\nEOF",
        "cat >run <<EOF\nsed -i 9d deploy/web.yaml\nEOF",
        "[ `grep -c servicePort deploy/web.yaml` = 1 ]",
        "F=${1:-deploy/web.yaml}\nsed -i 9d \"$F\"",
        "ALL=\"deploy/web.yaml a.yaml\"\nfor f in $ALL; do sed -i 9d $f; done",
        "ALL=(deploy/web.yaml a)\nsed -i 9d ${ALL[0]}",
        "./tool --files=deploy/web.yaml,a.yaml",
        "docker run -v $PWD/deploy/web.yaml:/a image sed -i 9d /a",
        "echo deploy/web.yaml | xargs sed -i 9d",
        "name() { echo deploy/web.yaml; }\nsed -i 9d $(name)",
        "bash <<<'sed -i 9d deploy/web.yaml'",
        "exec 3<deploy/web.yaml\nsed 9d <&3",
        "text=$(cat deploy/web.yaml)\necho \"${text/80/81}\" | kubectl apply -f -",
        "git apply <<EOF\n--- a/deploy/web.yaml\n+++ b/deploy/web.yaml\nEOF",
        "((cd . && sed -i 9d deploy/web.yaml) || true)",
    ];
    assert_held(INGRESS, &scripts(&in_scripts));
}

#[test]
fn prose_clients_and_copies_account_for_a_mention() {
    let fixed = [
        (
            "Makefile",
            "$(info Don't)\nall:\n\tkubectl apply -f deploy/web.yaml\n\tsed -i 9d a.txt\n",
        ),
        ("Dockerfile", "FROM a\nRUN [\"cp\", \"deploy/web.yaml\", \"/srv/\"]\n"),
        (
            "ci.yml",
            "steps:\n- name: sed in deploy/web.yaml\n  bash: kubectl apply -f deploy/web.yaml | grep a\n",
        ),
        (
            "ci.yml",
            "steps:\n- command: [kubectl]\n  args: [apply, -f, deploy/web.yaml]\n",
        ),
        (
            "a.py",
            "# deploy/web.yaml\nrun(['kubectl', 'apply', '-f', 'deploy/web.yaml'])\nopen('log')\n",
        ),
        ("Tiltfile", "k8s_yaml('deploy/web.yaml')\nlocal('sed -i 9d a.txt')\n"),
        (
            "a.tf",
            "resource \"a\" \"b\" {\n  body = file(\"deploy/web.yaml\")\n}\n",
        ),
    ];
    assert_fixed(INGRESS, &fixed);
    let in_scripts = [
        "echo \"try sed on deploy/web.yaml first\"\nsed -i 9d a.txt",
        "kubectl apply -f \"${1:-deploy/web.yaml}\"\nsed -i 9d a.txt",
        "echo deploy/web.yaml | xargs kubectl apply -f\nsed -i 9d a.txt",
        "git commit -m 'patch deploy/web.yaml again'",
        "say 'Use sed on deploy/web.yaml to set the host'",
        "cat <<EOF\nsed -i 9d deploy/web.yaml\nEOF",
        "retry 'kubectl apply -f deploy/web.yaml --wait'\nsed -i 9d a.txt",
        "ssh host <<EOF\nsed -i s/HOST/a/ deploy/web.yaml\nEOF",
    ];
    assert_fixed(INGRESS, &scripts(&in_scripts));
}

#[test]
fn only_the_very_path_that_a_script_writes_anew_is_its_own() {
    let held = [
        "cat deploy/web.yaml >all.yaml\necho --- >>all.yaml\nsed -i s/80/81/ all.yaml",
        "echo done >/tmp/out/web.yaml\nsed -i s/80/81/ deploy/web.yaml",
        "echo y | ./edit deploy/web.yaml",
    ];
    assert_held(INGRESS, &scripts(&held));
    assert_fixed(INGRESS, &scripts(&["F=/tmp/web.yaml\necho a >\"$F\"\nsed -i 9d $F"]));
}

#[test]
fn a_path_is_looked_up_from_each_folder_that_a_script_enters() {
    let namesake = ("web.yaml", "a: b\n");
    for (other, is_safe) in [
        (("a.sh", "cd deploy\nsed -i 9d web.yaml"), false),
        (("a.sh", "pushd \"$1\"\nsed -i 9d web.yaml"), false),
        (
            (
                "ci.yml",
                "steps:\n- run: sed -i 9d web.yaml\n  working-directory: deploy\n",
            ),
            false,
        ),
        (("a.sh", "cd other\nsed -i 9d web.yaml"), true),
        (("a.sh", "cd \"$(dirname \"$0\")\"\nsed -i 9d web.yaml"), true),
    ] {
        assert_eq!(is_fixed(INGRESS, &[namesake, other]), is_safe, "{other:?}");
    }
}

#[test]
fn a_piped_text_is_followed_into_shells_and_functions() {
    for (start, is_safe) in [
        ("cat <<EOF | ssh host \"sed 9d | kubectl apply -f -\"", false),
        ("cat <<EOF | sh -c 'mkdir a; ./mutate'", false),
        ("apply() { sed 9d | kubectl apply -f -; }\napply -f - <<EOF", false),
        (
            "kubectl() {\n  sed 9d | command kubectl \"$@\"\n}\nkubectl apply -f - <<EOF",
            false,
        ),
        ("cat <<EOF | ./mutate --config c.toml | kubectl apply -f -", false),
        ("cat <<EOF | $MUTATE -f - | kubectl apply -f -", false),
        ("cat <<EOF | ./mutate.sh apply", false),
        ("cat <<EOF | bash mutate.sh | kubectl apply -f -", false),
        (
            "cat <<EOF | sed 's/IMAGE/a/\ns/Port: 80/Port: 81/' | kubectl apply -f -",
            false,
        ),
        ("cat <<EOF | ssh host 'kubectl apply -f - && ./wait'", true),
        ("cat <<EOF | sudo sh -c 'mkdir -p /a; cat >/a/b.yaml; ./start'", true),
        (
            "k() { kubectl -n a \"$@\"; }\nsed -i 9d a.txt\nk apply -f - <<EOF",
            true,
        ),
        ("cat <<EOF | $CLI apply -f - | tee log", true),
    ] {
        let script = format!("{start}\n{}EOF\n", INGRESS.1);
        let repo = Repo::new(&[("a.sh", &script)]);
        let findings = repo.findings("check --target 1.34 .");
        assert_eq!(findings[0]["fix"] == "safe", is_safe, "{start}");
    }
}

#[test]
fn many_texts_in_one_string_and_nested_texts_are_each_read_once() {
    let text = format!("cat <<EOF | sed s/foo/bar/ | kubectl apply -f -\n{}EOF\n", INGRESS.1);
    let cloud_init = format!("runcmd:\n- |\n  {}", text.repeat(1500).replace('\n', "\n  "));
    let nested = (0..40).fold("a\n".repeat(2000), |inner, level| {
        format!("$(cat <<E{level}\n{inner}E{level}\n)\n")
    });
    let script = format!("{}cat <<EOF\n{nested}EOF\n", ONE_VARIABLE.1);
    let repo = Repo::new(&[("a.yaml", &cloud_init), ("env.sh", &script), ("a.sh", ". ./env.sh\n")]);
    let start = std::time::Instant::now();
    assert_eq!(repo.findings("check --target 1.34 .").len(), 1501);
    assert!(start.elapsed().as_secs() < 60);
}

#[test]
fn work_on_a_name_is_no_work_on_the_text() {
    let fixed = [
        "for f in deploy/*.yaml; do echo $f | cut -d/ -f2; kubectl apply -f $f; done",
        "for f in deploy/*; do n=$(echo \"$f\" | sed 's/.*\\///'); tr a b <<<\"$f\"; done",
        "for f in deploy/*; do f=${f#deploy/}; echo ${f/service/b}; done",
        "ALL=$(find deploy -type f)\nALL=\"$ALL more\"\necho \"$ALL\" | sort",
        "git status -s | grep \"deploy/$1\"",
        "tag() { grep image:v \"$@\"; }\ncat deploy/web.yaml | tag",
        "sed --version\ntar -xf a.tar -C /opt/bin\nsed -i 9d /opt/bin/$1",
        "cp -a \"${ROOT}/deploy\"/* _tmp\ndiff -r \"$ROOT/deploy\" _tmp",
        "cp deploy/web.yaml old.yaml\ncmp old.yaml deploy/web.yaml",
    ];
    assert_fixed(INGRESS, &scripts(&fixed));
    let held = [
        "for f in deploy/*; do echo $f | xargs sed -i 9d; done",
        "for f in deploy/*; do echo $f | grep -v a | while read g; do sed -i 9d $g; done; done",
        "for f in deploy/*; do g=$(echo $f | tr A a); sed -i 9d $g; done",
        "for f in deploy/*; do ALL=\"$ALL $f\"; done\nsed -i 9d $ALL",
        "for f in deploy/*; do t=$(cat $f); u=$t; echo \"$u\" | cut -c2-; done",
        "for f in deploy/*; do echo $f | sed 9d $f; done",
        "t=`envsubst <deploy/web.yaml`\nsed 9d <<<\"$t\"",
        "t=$(cat deploy/web.yaml)\nt=\"$t$MORE\"",
        "grep -A2 -e a deploy/web.yaml",
        "port() { sed s/80/81/; }\ncat deploy/web.yaml | port",
        "diff deploy/web.yaml expected.yaml",
    ];
    assert_held(INGRESS, &scripts(&held));
}

#[test]
fn a_pipeline_gives_its_variables_to_its_commands() {
    let with = |value: &str, path: &str| format!("env:\n  A: {value}\nsteps:\n- run: sed -i 9d {path}\n");
    assert_held(
        INGRESS,
        &[
            ("ci.yml", &with("deploy/web.yaml", "$A")),
            ("ci.yml", &with("deploy", "$A/*")),
        ],
    );
    assert_fixed(INGRESS, &[("ci.yml", &with("other", "$A/*"))]);
}

#[test]
fn a_pattern_counts_by_what_it_spells_out() {
    let fixed = [
        "sed -i \"s|image: $1:.*|image: $1:$2|\" deploy/*",
        "sed -i \"s/\\(${i}:\\)v[a-f0-9-]\\+/\\1$NEW/I\" deploy/*.yaml",
        "sed -i -E 's/^([[:space:]]*tag: )[^ ]*/\\1b/' deploy/web.yaml",
        "edit=\"s/image: $1:.*/image: $1:$2/\"\n$SED -i \"$edit\" deploy/web.yaml",
        "OLD=1.2.3\nsed -i \"s/$OLD/$1/g\" deploy/web.yaml",
        "sed -i '/imagePullPolicy/d;/name: http/a nodePort: 1' deploy/web.yaml",
        "grep -q \"image: $1\" deploy/web.yaml",
    ];
    assert_fixed(INGRESS, &scripts(&fixed));
    let held = [
        "sed -i \"s/$1/$2/\" deploy/web.yaml",
        "sed -i \"s/Port: $1/Port: $2/\" deploy/web.yaml",
        "OLD=80\nsed -i \"s/$OLD/$1/g\" deploy/web.yaml",
        "OLD=1.2.3\nread OLD\nsed -i \"s/$OLD/$1/g\" deploy/web.yaml",
        "OLD=1.2.3\nOLD=$2\nsed -i \"s/$OLD/$1/g\" deploy/web.yaml",
        "sed -i -E 's/^( *)(service)[A-Z]ort/\\1a/' deploy/web.yaml",
        "sed -i '/^spec:/a \\  rules: []' deploy/web.yaml",
        "sed -i 's/tls:/rules: []\\n  tls:/' deploy/web.yaml",
        "sed -i '/tls/,/other/d' deploy/web.yaml",
    ];
    assert_held(INGRESS, &scripts(&held));
}

#[test]
fn a_script_that_is_given_the_file_is_looked_into() {
    let tag = "for f in $*; do sed \"s/image: .*/image: $TAG/\" $f; echo ---; done";
    for (caller, script, is_safe) in [
        ("hack/b.sh deploy/web.yaml | kubectl apply -f -", tag, true),
        ("hack/b.sh deploy/web.yaml | sed 9d", tag, false),
        ("hack/b.sh deploy/web.yaml\n./tool deploy/web.yaml", tag, false),
        ("hack/b.sh deploy/web.yaml", "F=$1\nsed -i s/80/81/ \"$F\"", false),
        ("hack/b.sh deploy/web.yaml", "exec ./tool \"$@\"", false),
        ("hack/b.sh deploy/web.yaml", "cat \"$1\"\necho '  rules: []'", false),
        ("hack/b.sh deploy/web.yaml", "for f; do sed -i 9d \"$f\"; done", false),
        ("hack/b.sh deploy/web.yaml", "sed -i 9d \"${1:-a}\"", false),
        (
            "hack/b.sh deploy/web.yaml",
            "cp \"$1\" out/\nsed -i 9d out/web.yaml",
            false,
        ),
        ("hack/b.sh <deploy/web.yaml", "sed 9d", false),
        ("cat deploy/web.yaml | hack/b.sh", "sed 9d", false),
    ] {
        let others = [("a.sh", caller), ("hack/b.sh", script)];
        assert_eq!(is_fixed(INGRESS, &others), is_safe, "{caller}: {script}");
    }
}

#[test]
fn an_editor_of_any_file_holds_back_the_fix_that_takes_its_term_away() {
    let held = [
        "sed -i 's/servicePort: 80/servicePort: 81/' \"$1\"",
        "F=$2\nsed 's/networking.k8s.io\\/v1beta1/a/' <$F",
        "cat \"$@\" | perl -pe 's/serviceName: a/serviceName: b/'",
        "xargs sed -i /servicePort/d <list",
        "yq -i '.spec.backend.servicePort = 81' \"$1\"",
    ];
    assert_held(INGRESS, &scripts(&held));
    let fixed = [
        "sed -i 's/PORT/servicePort/' \"$1\"",
        "sed -i 's/apiVersion: v2/a/;s/backend/b/' \"$1\"",
        "F=other/web.yaml\nsed -i s/servicePort/a/ $F",
        "grep servicePort \"$1\"",
        "yq -i '.metadata.name = 1' \"$1\"",
    ];
    assert_fixed(INGRESS, &scripts(&fixed));
    assert_held(ONE_VARIABLE, &scripts(&["sed -i 's/ --logtostderr=true//' \"$1\""]));
}

const BASE: (&str, &str) = ("deploy/kustomization.yaml", "resources: [web.yaml]\n");
const OVERLAY: (&str, &str) = ("envs/a/kustomization.yaml", "resources:\n- ../../deploy\n");
const CHART: (&str, &str) = ("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n");

#[test]
fn a_folder_that_is_rendered_is_followed_to_an_editor() {
    for (script, is_safe) in [
        ("kustomize build deploy | sed s/80/81/ | kubectl apply -f -", false),
        ("kubectl kustomize envs/a | sed s/80/81/", false),
        ("kustomize build \"envs/$1\" >all.yaml\nsed -i 9d all.yaml", false),
        ("kustomize build envs/a -o all.yaml\nsed -i s/80/81/ all.yaml", false),
        ("cd envs/a\nkustomize build | sed s/80/81/", false),
        ("kubectl apply -f deploy --dry-run=client -o yaml | sed s/80/81/", false),
        ("kustomize build envs/a | sed s/HOST/a/ | kubectl apply -f -", true),
        (
            "kustomize build envs/a | ./check\nkustomize build deploy >>all.yaml",
            true,
        ),
        ("kustomize build other | sed s/80/81/", true),
        ("kubectl apply -k deploy | sed s/80/81/", true),
    ] {
        assert_eq!(
            is_fixed(INGRESS, &[BASE, OVERLAY, ("a.sh", script)]),
            is_safe,
            "{script}"
        );
    }
    let template = ("chart/templates/web.yaml", INGRESS.1);
    assert!(!is_fixed(
        template,
        &[CHART, ("a.sh", "helm template a ./chart | sed s/80/81/")]
    ));
}

#[test]
fn what_makes_other_objects_of_a_build_holds_its_fixes_back() {
    let base = ("deploy/kustomization.yaml", "resources: [app.yaml]\n");
    for (rest, is_safe) in [
        (
            "| yq '.spec.template.metadata.labels.track = \"b\"' | kubectl apply -f -",
            false,
        ),
        ("| yq '.spec.strategy.type = \"Recreate\"'", false),
        ("| yq '. *= load(\"more.yaml\")'", false),
        ("| yq 'del(.spec.template.metadata.labels.app)'", false),
        ("| yq w - spec.template.metadata.labels.app b", false),
        ("| yq .metadata.name | awk '{print $2}'", false),
        (
            ">all.yaml\nyq -i '.spec.template.metadata.labels.app = \"b\"' all.yaml",
            false,
        ),
        (">all.yaml\npython3 canary.py all.yaml", false),
        (">all.yaml\ncanary all.yaml | kubectl apply -f -", false),
        ("| yq \"$1\" | kubectl apply -f -", false),
        ("| python3 canary.py | kubectl apply -f -", false),
        ("| ytt -f - -f overlay >out.yaml", false),
        ("| kubectl patch --local -f - -p \"$PATCH\" -o yaml", false),
        ("| yq 'select(.kind == \"Job\")' | kubectl apply -f -", true),
        (
            "| yq '.metadata.name = \"a.b\" | .spec.replicas = 2' | kubectl apply -f -",
            true,
        ),
        ("| yq '.spec.template.metadata.labels | length'", true),
        ("| envsubst | tee all.yaml | kubectl apply -f -", true),
        ("| conftest test - >report.txt", true),
    ] {
        let script = format!("kustomize build deploy {rest}");
        assert_eq!(is_fixed(DEPLOYMENT, &[base, ("a.sh", &script)]), is_safe, "{script}");
    }
    let template = ("chart/templates/app.yaml", DEPLOYMENT.1);
    let is_fixed_under = |renderer: &str| {
        let script = format!("helm install a ./chart --post-renderer {renderer}");
        is_fixed(template, &[CHART, ("a.sh", &script)])
    };
    assert!(!is_fixed_under("./hook"));
    assert!(is_fixed_under("kubelift"));
}

#[test]
fn code_that_may_change_what_a_fix_pins_holds_it_back() {
    let others = [
        ("a.js", "load('deploy/app.yaml').spec.template.metadata.labels.app = b"),
        (
            "a.go",
            "d := load(\"deploy/app.yaml\")\nd.Spec.Strategy.Type = recreate",
        ),
    ];
    assert_held(DEPLOYMENT, &others);
    assert_fixed(DEPLOYMENT, &[("a.js", "load('deploy/app.yaml').metadata.labels = b")]);
}

#[test]
fn an_editor_in_a_container_or_a_function_holds_back_what_it_names() {
    let pod = |command: &str| {
        format!("apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - args: [sh, -c, \"{command} /mnt/a.yaml\"]\n")
    };
    let (of_port, of_host) = (pod("sed 's/servicePort: 80/b/'"), pod("sed 's/HOST/b/'"));
    let skaffold = "apiVersion: skaffold/v4beta6\nkind: Config\nmanifests:\n  transform:\n  - name: search-replace\n    \
                    configMap: ['by-path:spec.backend.serviceName', 'put-value:b']\n";
    let others = [
        ("job.yaml", of_port.as_str()),
        ("job.yaml", &pod("yq -i '.spec.backend.serviceName = 1'")),
        ("skaffold.yaml", skaffold),
    ];
    assert_held(INGRESS, &others);
    assert_fixed(INGRESS, &[("job.yaml", &of_host)]);
    assert!(is_fixed(INGRESS, &[CHART, ("chart/templates/job.yaml", &of_port)]));
    let stored = INGRESS.1.replace('\n', "\n    ");
    let both = format!("{of_port}---\napiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n    {stored}\n");
    assert!(!is_fixed(("job.yaml", &both), &[]));
}

#[test]
fn a_release_pins_what_its_script_installs() {
    let template = ("chart/templates/web.yaml", INGRESS.1);
    for (fixed, others, command) in [
        (INGRESS, &[][..], "kubectl apply -f deploy"),
        (INGRESS, &[BASE, OVERLAY], "kubectl apply -k envs/a"),
        (template, &[CHART], "helm upgrade -i a ./chart"),
    ] {
        for (version, command, is_safe) in [
            ("1.16.4", command, false),
            ("1.21.1", command, true),
            ("1.16.4", "helm install chart other/chart", true),
        ] {
            let script = format!("kind create cluster --image kindest/node:v{version}\n{command}\n");
            let others = [others, &[("a.sh", &script)]].concat();
            assert_eq!(is_fixed(fixed, &others), is_safe, "{script}");
        }
    }
}

#[test]
fn a_release_may_be_read_from_a_file() {
    for (start, is_safe) in [
        ("K8S_VERSION=$(cat VERSION)", false),
        (
            "VERSION=\"$(<\"$(dirname \"$0\")/VERSION\")\"\napt-get install kubelet=$VERSION",
            false,
        ),
        ("kind create cluster --image kindest/node:v`cat VERSION`", false),
        ("VERSION=$(cat VERSION)", true),
    ] {
        let script = format!("{start}\nkubectl apply -f deploy/web.yaml\n");
        let others = [("a.sh", script.as_str()), ("VERSION", "1.16.4\n")];
        assert_eq!(is_fixed(INGRESS, &others), is_safe, "{start}");
    }
    let script = "KUBE_VERSION=$(cat VERSION)\nkubelet --container-runtime=remote --v=2\n";
    assert_held(("run.sh", script), &[("VERSION", "v1.21.3\n")]);
}

#[test]
fn texts_in_different_folders_are_twins_if_one_script_applies_both() {
    let second = DEPLOYMENT.1.replace("app: x", "app: x, track: b");
    for (script, is_safe) in [
        (
            "kubectl apply -f deploy/app.yaml\nkubectl apply -f next/app.yaml",
            false,
        ),
        ("for d in deploy next; do kubectl apply -f $d; done", false),
        ("kubectl apply -n a -f deploy\nkubectl apply -n b -f next", true),
        ("kubectl apply -f \"$1/app.yaml\"", true),
        ("kubectl apply -f deploy", true),
    ] {
        let others = [("a.sh", script), ("next/app.yaml", &second)];
        assert_eq!(is_fixed(DEPLOYMENT, &others), is_safe, "{script}");
    }
}

#[test]
fn a_job_may_pick_a_workload_by_its_pods_labels() {
    let job = |container: &str| {
        let start =
            "apiVersion: batch/v1\nkind: Job\nspec:\n  template:\n    spec:\n      containers:\n      - image: kubectl";
        format!("{start}\n{container}\n").replace("\n>", "\n        ")
    };
    for (path, container, is_safe) in [
        ("job.yaml", ">command: [sh, -c, 'kubectl scale deploy -l app=x']", false),
        (
            "job.yaml",
            ">command: [\"kubectl\"]\n>args: [\"delete\", \"deploy\", \"-l\", \"app=x\"]",
            false,
        ),
        ("job.yaml", ">args:\n>- scale\n>- deploy\n>- -l\n>- app=x", false),
        (
            "job.yaml",
            ">args:\n>- |\n>  ls -l a\n>  kubectl scale deploy \\\n>    -l app=x",
            false,
        ),
        ("job.yaml", ">args: [delete, pods, -l, app=x]", true),
        (
            "job.yaml",
            ">args: ['kubectl get ds -l app=x; sed -i 9d deploy/app.yaml deploy/*']",
            true,
        ),
        ("chart/templates/job.yaml", ">args: [get, deploy, -l, app=x]", true),
    ] {
        assert_eq!(is_fixed(DEPLOYMENT, &[(path, &job(container))]), is_safe, "{container}");
    }
}

#[test]
fn globs_are_only_tried_near_their_folders_and_up_to_a_limit() {
    let script = |folder: &str| String::from_iter((0..600).map(|n| format!("sed -i 9d {folder}/{n}-*.yaml\n")));
    assert_fixed(INGRESS, &[("a.sh", &script("other"))]);
    assert_held(INGRESS, &[("a.sh", &script("deploy"))]);
}

#[test]
fn an_edit_that_may_bring_a_comment_to_life_holds_the_fix() {
    let text = format!("# Fill in HOST.\n{}  # MORE\n#API  rules: []\n", INGRESS.1);
    let marked = (INGRESS.0, text.as_str());
    let others = [
        ("a.sh", "sed 's/#API//' deploy/web.yaml"),
        ("a.sh", "sed -i 's/# MORE/rules: []/' deploy/web.yaml"),
        ("a.sh", "sed -i 's|.*MORE.*|  rules: []|' deploy/web.yaml"),
        ("a.sh", "sed -i -E 's/^.API//' deploy/web.yaml"),
        ("a.sh", "sed -i 's/[#]API//' deploy/web.yaml"),
        ("a.sh", "sed -i 's/\\#API//' deploy/web.yaml"),
        ("a.sh", "sed -i \"s/#$1API//\" deploy/web.yaml"),
        ("a.sh", "sed -i \"s/MORE/$LINES/\" deploy/web.yaml"),
        ("a.sh", "perl -pe 's/#API//' deploy/web.yaml"),
        ("a.js", "read('deploy/web.yaml').replace(/#API/g, '')"),
        ("a.sh", "awk '{sub(/#API/, \"\")} 1' deploy/web.yaml"),
        (
            "a.sh",
            "T=$(cat deploy/web.yaml)\necho \"${T//#API/}\" | kubectl apply -f -",
        ),
        (
            "Makefile",
            "a:\n\tcat deploy/*.yaml | sed 's/#API//' | kubectl apply -f -\n",
        ),
        (
            "a.yml",
            "- lineinfile: {path: deploy/web.yaml, regexp: MORE, line: a}\n",
        ),
    ];
    assert_held(marked, &others);
    let others = [
        ("a.sh", "sed \"s/HOST/$1/\" deploy/web.yaml"),
        ("a.sh", "sed 's/#OTHER//' deploy/web.yaml"),
    ];
    assert_fixed(marked, &others);
}

#[test]
fn a_reader_in_any_language_counts_if_it_names_the_file_and_what_the_fix_takes_away() {
    let others = [
        (
            "package.json",
            r#"{"scripts":{"a":"sed s/serviceName/b/ deploy/web.yaml"}}"#,
        ),
        ("a.js", "load('deploy/web.yaml').spec.backend = b"),
        ("src/a.ts", "const f = `${root}/deploy/web.yaml`;\no['servicePort'] = 1"),
        ("a.go", "//go:embed deploy/web.yaml\nvar _ = b.ServiceName"),
        (
            "a.go",
            "import \"k8s.io/api/networking/v1beta1\"\n//go:embed deploy/*.yaml\n",
        ),
        (
            "a_test.go",
            "p := filepath.Join(\"deploy\", \"web.yaml\")\nc.NetworkingV1beta1()",
        ),
        ("src/A.java", "load(\"deploy\", \"web.yaml\").setServiceName(b);"),
        (
            "src/a.rs",
            "include_str!(\"../deploy/web.yaml\").replace(\"serviceName\", b)",
        ),
        ("a.jsonnet", "(importstr 'deploy/web.yaml') { serviceName: 'b' }"),
        (
            "deploy/BUILD",
            "genrule(srcs=[':web.yaml'], cmd='sed s/serviceName/b/')",
        ),
        (
            "build.gradle.kts",
            "from(\"deploy/web.yaml\") { filter(\"servicePort\") }",
        ),
        ("a.bat", "findstr serviceName deploy\\web.yaml"),
        (
            "ci.yml",
            "steps:\n- with:\n    file: deploy/web.yaml\n    path: a.serviceName\n",
        ),
        (
            "a.yml",
            "- hosts: a\n  vars: {f: deploy/web.yaml, b: {serviceName: c}}\n",
        ),
    ];
    assert_held(INGRESS, &others);
    let others = [
        ("a.js", "apply('deploy/web.yaml'); let backend = 1"),
        ("a.js", "load('other/web.yaml').serviceName"),
        ("a.go", "// See deploy/web.yaml.\nvar _ = b.ServiceName"),
        ("node_modules/a/a.js", "load('deploy/web.yaml').serviceName"),
        ("vendor/a/a.go", "load(\"deploy/web.yaml\").ServiceName"),
        ("ci.yml", "steps:\n- with:\n    manifests: deploy/web.yaml\n"),
    ];
    assert_fixed(INGRESS, &others);
}

#[test]
fn an_editor_of_a_text_of_unknown_origin_holds_back_what_it_names() {
    let others = [
        ("a.sh", "sed s/servicePort/b/ build/all.yaml"),
        ("a.sh", "sed -i 's/backend:/b:/' /app/all.yaml"),
        ("a.sh", "sed -i s/v1beta1/b/ build/*.yaml"),
        ("a.sh", "make render | sed s/servicePort/b/ | kubectl apply -f -"),
        ("a.sh", "kustomize build out | sed s/servicePort/b/"),
        ("a.sh", "awk '/servicePort/ {print}'"),
        ("a.sh", "grep -v servicePort out.yaml"),
        ("a.sh", "text=$(./render)\necho \"${text//servicePort/b}\""),
        (
            "a.sh",
            "./render | python3 -c 'print(input().replace(\"servicePort\", b))'",
        ),
        ("a.sh", "text=$(cat out.yaml)\necho \"$text\" | sed s/servicePort/b/"),
        ("a.sh", "sed --expression='s/\\bservicePort: 80/b/' out.yaml"),
        ("a.sh", "sed -e's/servicePort: 80/b/' out.yaml"),
        ("a.sed", "s/servicePort/b/"),
        ("Makefile", "all:\n\tyq -i '.spec.backend.a = 1' out.yaml\n"),
        ("a.py", "print(sys.stdin.read().replace('servicePort: 80', b))"),
        ("a.go", "strings.ReplaceAll(load(\"out.yaml\"), \"servicePort\", b)"),
    ];
    assert_held(INGRESS, &others);
    let editor = ("a.sh", "sed s/servicePort/b/ other/web.yaml");
    assert!(!is_fixed(INGRESS, &[editor, ("b.sh", "cp deploy/web.yaml other/")]));
    let others = [
        editor,
        ("a.sh", "sed s/servicePort/b/ other/*.yaml"),
        ("a.sh", "sed s/IMAGE/b/ build/all.yaml"),
        (
            "a.sh",
            "text=$(cat other/web.yaml)\necho \"$text\" | sed s/servicePort/b/",
        ),
        ("a.sh", "curl https://example.com/a.yaml | sed s/servicePort/b/"),
        ("a.sh", "wget https://example.com/a.yaml\nsed s/servicePort/b/ a.yaml"),
        ("a.js", "load('other/web.yaml').replace('servicePort', b)"),
        ("a.js", "text.replace('PORT', servicePort)"),
    ];
    assert_fixed(INGRESS, &others);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_an_editor() {
    for (link, target, path) in [
        ("prod/a.yaml", "../deploy/web.yaml", "a.yaml"),
        ("prod/a.yaml", "../deploy/web.yaml", "*.yaml"),
        ("prod/all", "../deploy", "all/web.yaml"),
    ] {
        let repo = Repo::new(&[INGRESS, ("prod/a.sh", &format!("sed s/servicePort/b/ {path}"))]);
        std::os::unix::fs::symlink(target, repo.path(link)).unwrap();
        repo.findings("fix --target 1.34 .");
        assert_eq!(repo.read(INGRESS.0), INGRESS.1, "{path}");
    }
}

#[test]
fn a_file_with_no_ending_is_what_its_first_line_says() {
    let others = [
        ("bin/port", "#!/usr/bin/env python3\nopen('deploy/web.yaml').read()"),
        ("Port", "#!/usr/bin/env -S node -a\nload('deploy/web.yaml').servicePort"),
        ("Port", "#!/bin/sh\nsed 9d deploy/web.yaml"),
    ];
    assert_held(INGRESS, &others);
    let script = "#!/usr/bin/env bash\nkubelet --v=2 --logtostderr=true\n";
    assert!(is_fixed(("bin/start", script), &[]));
    let repo = Repo::new(&[
        ("notes", "kubelet --logtostderr=true\n"),
        ("a", script),
        (".gitignore", "a\n"),
    ]);
    assert!(repo.findings("check --target 1.34 .").is_empty());
}

#[test]
fn a_label_that_is_marked_for_a_tool_is_not_copied_into_a_selector() {
    let is_moved = |labels: &str| is_fixed(("a.yaml", &DEPLOYMENT.1.replace(" {app: x}", labels)), &[]);
    for comment in [
        "kpt-set: ${app}",
        "{\"$openapi\":\"app\"}",
        "{\"$imagepolicy\": \"flux-system:a:tag\"}",
        "x-release-please-version",
        "renovate: datasource=docker",
        "APP_NAME",
        "@bump",
        "from-param: app",
    ] {
        assert!(!is_moved(&format!("\n        app: x # {comment}")), "{comment}");
        assert!(!is_moved(&format!(" {{app: x}} # {comment}")), "{comment}");
    }
    assert!(!is_moved("\n        # renovate: depName=a\n        app: x"));
    for comment in [
        "the app's name",
        "my-app",
        "app: y",
        "TODO: rename",
        "yamllint disable-line",
    ] {
        assert!(
            is_moved(&format!("\n        # {comment}\n        app: x # {comment}")),
            "{comment}"
        );
    }
}

#[test]
fn labels_that_a_command_gives_to_pods_alone_hold_a_workload_back() {
    let kustomization = ("deploy/kustomization.yaml", "resources: [app.yaml]\n");
    for (script, is_safe) in [
        (
            "kustomize edit add label --without-selector --include-templates a:b",
            false,
        ),
        (
            "kustomize edit add label a:b --include-templates --without-selector",
            false,
        ),
        (
            "cat >kustomization.yaml <<EOF\nlabels:\n- includeTemplates: true\nEOF",
            false,
        ),
        ("kustomize edit add label --without-selector a:b", true),
    ] {
        assert_eq!(
            is_fixed(DEPLOYMENT, &[kustomization, ("a.sh", script)]),
            is_safe,
            "{script}"
        );
    }
}

#[test]
fn a_workload_whose_inherited_labels_go_to_a_service_is_held_back() {
    let copying = [
        "kubectl expose deployment app --port 80",
        "kubectl -n a expose --port 80 deploy/app",
        "kubectl expose deployments.apps \"$NAME\" --port=80",
        "kubectl expose -f deploy/app.yaml",
        "k expose $WORKLOAD",
    ];
    assert_held(DEPLOYMENT, &copying.map(|script| ("a.sh", script)));
    let others = [
        "kubectl expose deployment other --name app",
        "kubectl expose pod app",
        "kubectl expose deployment app --labels=a=b",
        "kubectl expose -f other/web.yaml",
    ];
    assert_fixed(DEPLOYMENT, &others.map(|script| ("a.sh", script)));
}

#[test]
fn a_default_is_not_safely_written_over_what_a_script_patches_in() {
    let strategy = r#"-p '{"spec":{"strategy":{"type":"Recreate"}}}'"#;
    let job = format!(
        "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - args:\n    - |\n      kubectl patch deploy app {strategy}\n"
    );
    let others = [
        ("a.sh", &*format!("kubectl -n a patch deployment app {strategy}")),
        (
            "a.sh",
            &format!("kubectl patch --type merge deployments.apps/$NAME {strategy}"),
        ),
        ("job.yaml", &job),
        ("a.sh", "kubectl patch deploy app -p \"$1\""),
    ];
    assert_held(DEPLOYMENT, &others);
    let others = [
        ("a.sh", &*format!("kubectl patch deployment other {strategy}")),
        ("a.sh", &format!("kubectl patch ds app {strategy}")),
        ("a.sh", r#"kubectl patch deploy app -p '{"spec":{"replicas":2}}'"#),
    ];
    assert_fixed(DEPLOYMENT, &others);
    let zoned = "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\nspec:\n  schedule: CRON_TZ=UTC 0 3 * * *\n";
    assert_held(
        ("a.yaml", zoned),
        &[("a.sh", r#"kubectl patch cj a -p '{"spec":{"schedule":"@daily"}}'"#)],
    );
}

#[test]
fn an_autoscaler_is_held_back_by_those_who_know_it_in_its_old_version() {
    let scaler = "apiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}\nspec:\n  \
        maxReplicas: 2\n  scaleTargetRef: {kind: Deployment, name: a}\n";
    let script = "kubectl get -f a.yaml -o jsonpath={..currentAverageUtilization}";
    assert_held(("a.yaml", scaler), &[("a.sh", script)]);
    let metric = "  metrics:\n  - type: Object\n    object:\n      metric: {name: a}\n      target: {type: Value, value: 1}\n      \
        describedObject: {apiVersion: extensions/v1beta1, kind: Ingress, name: a}\n";
    assert!(!is_fixed(("a.yaml", &(scaler.replace("v2beta1", "v2") + metric)), &[]));
}

#[test]
fn the_variables_of_a_url_are_filled_in() {
    let script = "G=extensions\nV=v1beta1\nkubectl create --raw /apis/$G/$V/deployments -f deploy/app.yaml";
    assert_held(DEPLOYMENT, &[("a.sh", script)]);
}
