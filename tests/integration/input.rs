//! Files as people save them, and files that cannot be read.

use crate::support::{NEW_ROLE, OLD_ROLE, Repo, word};

const INGRESS: &str = "# café\napiVersion: extensions/v1beta1\nkind: Ingress\nspec:\n  backend:\n    serviceName: web\n    servicePort: 80\n";

type Saver<'s> = &'s dyn Fn(&str) -> Vec<u8>;

#[test]
fn a_file_comes_back_in_its_own_encoding_and_line_ends() {
    let clean = Repo::new(&[("a.yaml", INGRESS)]);
    let places = clean.places("check");
    clean.run("fix --target 1.37");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let savers: [Saver; 6] = [
        &|text| text.replace('\n', "\r").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.trim_end().into(),
        &|text| format!("\u{FEFF}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for save in savers {
        let repo = Repo::new(&[]);
        repo.write("a.yaml", save(INGRESS));
        assert_eq!(repo.places("check"), places);
        assert_eq!(repo.run("fix --target 1.37").code, 0);
        assert_eq!(repo.files()["a.yaml"], save(&clean.read("a.yaml")));
    }
}

#[test]
fn what_cannot_be_analysed_is_told_with_its_line_and_cause() {
    let repo = Repo::new(&[
        ("good.yaml", OLD_ROLE),
        ("unrelated.yaml", "a: [\n"),
        (
            "quoted.sh",
            "set -e\necho 'apiVersion: batch/v1beta1\nkind: CronJob' | kubectl apply -f -\n",
        ),
    ]);
    repo.write("broken.yaml", format!("{OLD_ROLE} rules: [\n"));
    repo.write(
        "deprecated.yaml",
        "apiVersion: resource.k8s.io/v1beta1\nkind: DeviceClass\nspec: a: b\n",
    );
    repo.write("latin1.yaml", [OLD_ROLE.as_bytes(), b"# caf\xe9\n"].concat());
    repo.write("binary.yaml", [OLD_ROLE.as_bytes(), b"\0\x01"].concat());
    repo.write("template.yaml", format!("{OLD_ROLE}{{{{ if .a }}}}\n"));
    let before = repo.files();
    let findings = repo.findings("fix --target 1.37");
    let expected = [
        ("binary.yaml", 5, "error", "binary"),
        ("broken.yaml", 5, "error", "cannot be read as YAML"),
        ("deprecated.yaml", 3, "warning", "cannot be read as YAML"),
        ("latin1.yaml", 5, "error", "UTF-8"),
        ("quoted.sh", 2, "error", "here-document"),
        ("template.yaml", 5, "error", "no `end`"),
    ];
    assert_eq!(findings.len(), expected.len(), "{findings:?}");
    for (finding, (path, line, severity, cause)) in findings.iter().zip(expected) {
        assert_eq!(
            (
                word(finding, "rule"),
                word(finding, "path"),
                &finding["line"],
                word(finding, "severity")
            ),
            ("file/not-analysed", path, &line.into(), severity)
        );
        assert!(
            word(finding, "message").contains(cause) && repo.files()[path] == before[path],
            "{finding}"
        );
    }
    assert_eq!(repo.read("good.yaml"), NEW_ROLE);
}

#[test]
fn encrypted_files_and_other_template_languages_are_reported_and_left() {
    for (name, tail, why) in [
        ("a.yaml", "sops:\n  mac: ENC[AES256_GCM,data:AA==]\n", "SOPS"),
        (
            "a.yaml.j2",
            "{% if all %}\nrules: []\n{% else %}\nother: []\n{% endif %}\nlast: a\n",
            "template's own logic",
        ),
        ("a.yaml", "rules: #@ data.values.rules\n", "template language"),
    ] {
        let text = format!("{OLD_ROLE}{tail}");
        let repo = Repo::new(&[(name, &text)]);
        let findings = repo.findings("fix --target 1.37 --unsafe-fixes");
        assert!(
            findings[0]["rule"] == "api/rbac-v1beta1"
                && findings[0]["fix"] == "none"
                && word(&findings[0], "message").contains(why),
            "{findings:?}"
        );
        assert_eq!(repo.read(name), text);
    }
}

#[test]
fn no_output_shows_a_kubeconfigs_credentials() {
    let kubeconfig = r#"{"apiVersion": "v1", "kind": "Config", "users": [{"user": {"token": "hunter2", "exec": {"apiVersion": "client.authentication.k8s.io/v1alpha1"}}}]}"#;
    let repo = Repo::new(&[("admin.conf", kubeconfig)]);
    for command in ["check", "diff", "fix"] {
        for format in ["text", "json", "sarif", "github", "markdown"] {
            repo.write("admin.conf", kubeconfig);
            let run = repo.run(&format!("{command} --target 1.37 --unsafe-fixes --format {format}"));
            assert!(!(run.out + &run.err).contains("hunter2"), "{command} {format}");
        }
    }
    assert!(
        repo.read("admin.conf")
            .contains(r#""client.authentication.k8s.io/v1", "interactiveMode": "IfAvailable"}"#)
    );
}

#[test]
fn an_object_is_found_however_it_is_spelt_and_whatever_its_key() {
    let role = OLD_ROLE.replace('\n', "\n    ");
    for text in [
        format!("kind: Namespace\n---\n\u{FEFF}{OLD_ROLE}"),
        r#"{"apiVersion": "rbac.authorization.k8s.io\/v1beta1", "kind": "R\u006fle"}"#.to_owned(),
        format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  status: |\n    {role}"),
    ] {
        let repo = Repo::new(&[("a.yaml", &text)]);
        assert_eq!(repo.run("check").code, 1, "{text}");
        assert_eq!(repo.run("fix --target 1.37").code, 0, "{text}");
        assert_eq!(repo.read("a.yaml"), text.replace("v1beta1", "v1").replace("\\/", "/"));
    }
}

#[test]
fn a_comment_that_silences_nothing_is_told() {
    let text = OLD_ROLE.replacen('\n', " # kubelift: ignore for now\n", 1);
    let repo = Repo::new(&[("a.yaml", &text)]);
    let comment = "a.yaml:1 file/ineffective-ignore";
    assert_eq!(repo.places("check"), ["a.yaml:1 api/rbac-v1beta1", comment]);
    assert_eq!(repo.places("fix --target 1.37"), [comment]);
}
