//! What no report may show.

use crate::support::{OLD_ROLE, Repo};

/// All that each command prints in each format. The patch of a plain `diff` is left out.
fn reports(repo: &Repo) -> Vec<String> {
    let mut reports = Vec::new();
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = repo.run(&format!("check --format {format}"));
        assert_eq!(run.code, 1, "{}", run.err);
        reports.push(run.out + &run.err);
        reports.push(repo.run(&format!("diff --format {format}")).err);
    }
    for format in ["text", "json", "markdown"] {
        reports.push(repo.run(&format!("plan --from 1.20 --format {format}")).out);
    }
    reports.push(repo.run("diff --format markdown").out);
    reports
}

#[test]
fn neither_a_neighbouring_line_nor_a_credential_on_a_changed_one_is_shown() {
    let repo = Repo::new(&[
        ("role.yaml", &format!("# sesame\n{OLD_ROLE}")),
        ("join.sh", "kubelet --network-plugin=cni --token sesame --logtostderr\n"),
        (
            "web.yaml",
            "{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {annotations: {api-key: 'sesame'}}, \
             spec: {backend: {serviceName: web, servicePort: 80}}}\n",
        ),
    ]);
    for report in reports(&repo) {
        assert!(!report.contains("sesame"), "{report}");
    }
    assert!(repo.run("check").out.contains("--token ****** --logtostderr"));
    assert_eq!(repo.run("diff").out.matches("sesame").count(), 5);
}

#[test]
fn a_name_steers_neither_a_terminal_nor_a_comment() {
    let name = r#""a\e[2J\x9b\u202e\u2028`**b**`""#;
    let repo = Repo::new(&[("\u{202e}.yaml", &OLD_ROLE.replace("reader", name))]);
    for report in reports(&repo) {
        assert!(!report.contains(['\x1b', '\u{9b}', '\u{202e}', '\u{2028}']), "{report}");
    }
    assert_eq!(repo.findings("check")[0]["path"], "\u{202e}.yaml");
    repo.write(
        "b.yaml",
        format!("{}sops: ENC[AES256_GCM,]\n", OLD_ROLE.replace("reader", "a`b`c")),
    );
    assert!(
        repo.run("check --format markdown")
            .out
            .contains("<code>a&#96;b&#96;c</code>")
    );
}
