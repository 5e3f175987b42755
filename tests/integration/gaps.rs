//! Units with a part that cannot be read, may not be shown, or belongs to another unit too.

use crate::support::{OLD_JOB, Repo, word};
use crate::units::archive;

const INGRESS: &str = "\
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    serviceName: web
    servicePort: 80
";

const PATCH: &str = "- op: replace\n  path: /spec/backend/serviceName\n  value: prod\n";

/// A base with an Ingress, and an overlay that patches a field which moves.
fn tree_in(folder: &str) -> Repo {
    let repo = Repo::new(&[]);
    let overlay = "resources: [../base]\npatches:\n  - target: {kind: Ingress}\n    path: patches/backend.yaml\n";
    for (name, text) in [
        ("base/ingress.yaml", INGRESS),
        ("base/kustomization.yaml", "resources: [ingress.yaml]\n"),
        ("prod/kustomization.yaml", overlay),
        ("prod/patches/backend.yaml", PATCH),
    ] {
        repo.write(&format!("{folder}/{name}"), text);
    }
    repo
}

/// Even root cannot read a file that is over the limit.
fn make_unreadable(repo: &Repo, name: &str) {
    let file = std::fs::File::create(repo.path(name)).unwrap();
    file.set_len(1 << 30).unwrap();
}

#[test]
fn an_unreadable_overlay_holds_its_base_back() {
    for unreadable in ["prod/kustomization.yaml", "prod/patches/backend.yaml"] {
        let repo = tree_in(".");
        repo.write("other/job.yaml", OLD_JOB);
        make_unreadable(&repo, unreadable);
        let findings = repo.findings("fix --target 1.37 base");
        assert!(word(&findings[0], "message").contains(&format!("{unreadable} cannot be read")));
        assert_eq!(repo.run("fix --target 1.37").code, 2);
        assert_eq!(repo.read("base/ingress.yaml"), INGRESS);
        assert_ne!(repo.read("other/job.yaml"), OLD_JOB);
    }
}

#[test]
fn an_unreadable_template_holds_its_chart_back() {
    let repo = Repo::new(&[("Chart.yaml", "name: web\n"), ("templates/job.yaml", OLD_JOB)]);
    make_unreadable(&repo, "templates/other.yaml");
    let run = repo.run("fix --target 1.37");
    assert_eq!((run.code, run.err.lines().count()), (2, 1));
    assert!(run.out.contains("templates/other.yaml cannot be read"), "{}", run.out);
    assert_eq!(repo.read("templates/job.yaml"), OLD_JOB);
}

#[test]
fn a_template_with_a_stray_byte_still_reads_values() {
    let values = "backend:\n  serviceName: web\n  servicePort: 80\n";
    let ingress = "apiVersion: networking.k8s.io/v1beta1\nkind: Ingress\nmetadata:\n  name: web\n\
        spec:\n  backend:\n    {{- toYaml .Values.backend | nindent 4 }}\n";
    let repo = Repo::new(&[
        ("Chart.yaml", "name: web\n"),
        ("values.yaml", values),
        ("templates/ingress.yaml", ingress),
        ("templates/job.yaml", OLD_JOB),
    ]);
    let reader = b"{{/* caf\xe9 */}}\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: {{ .Values.backend.serviceName }}\n";
    repo.write("templates/map.yaml", reader);
    assert_eq!(repo.run("fix --target 1.37").code, 1);
    assert_eq!(repo.read("values.yaml"), values);
    assert_eq!(repo.files()["templates/map.yaml"], reader);
    assert_ne!(repo.read("templates/job.yaml"), OLD_JOB);
}

#[test]
fn a_tree_in_a_charts_folder_is_fixed_as_a_tree() {
    let repo = tree_in("ci");
    repo.write("Chart.yaml", "name: web\n");
    assert_eq!(repo.run("fix --target 1.37").code, 0);
    assert!(
        repo.read("ci/prod/patches/backend.yaml")
            .contains("/spec/defaultBackend/service/name")
    );
}

#[test]
fn a_template_that_a_kustomization_takes_is_left() {
    let repo = tree_in(".");
    repo.write("base/kustomization.yaml", "resources: [templates/ingress.yaml]\n");
    repo.write("base/Chart.yaml", "name: web\n");
    repo.write("base/templates/ingress.yaml", INGRESS);
    let run = repo.run("fix --target 1.37");
    assert!(run.out.contains("A kustomization uses this file"), "{}", run.out);
    assert_eq!(repo.read("base/templates/ingress.yaml"), INGRESS);
}

#[test]
fn a_diff_leaves_out_the_whole_unit_of_a_file_with_credentials() {
    let repo = tree_in(".");
    let secret = "---\napiVersion: batch/v1beta1\nkind: CronJob\nimagePullSecrets: a: b\n";
    repo.write("base/ingress.yaml", format!("{INGRESS}{secret}"));
    let run = repo.run("diff --target 1.37");
    assert_eq!(run.out, "");
    for told in [
        "api/ingress-v1beta1",
        "leaves out base/ingress.yaml",
        "leaves out prod/patches/backend.yaml",
    ] {
        assert!(run.err.contains(told), "{}", run.err);
    }
    assert!(!run.err.contains("The diff fixes"));
}

#[test]
fn a_folder_of_patches_is_checked_against_its_base() {
    let repo = tree_in(".");
    let places = repo.places("check prod/patches");
    assert!(!places.is_empty());
    assert_eq!(places, repo.places("check prod/patches/backend.yaml"));
}

#[test]
fn an_archive_that_is_no_chart_is_told_and_only_fails_if_named() {
    let repo = Repo::new(&[("damaged.tgz", "not gzip")]);
    repo.write("jobs.tgz", archive(&[("job.yaml", OLD_JOB.as_bytes())]));
    let walk = repo.run("check --format json");
    assert_eq!((walk.code, &walk.json()["not_looked_into"]["archive"]), (0, &2.into()));
    let named = repo.run("check jobs.tgz");
    assert!(named.code == 2 && named.err.contains("no packaged chart"));
}

#[test]
fn an_archive_that_does_not_open_holds_back_the_chart_that_loads_it() {
    for bytes in ["damaged", "version https://git-lfs.github.com/spec/v1\n"] {
        let repo = Repo::new(&[
            ("Chart.yaml", "name: web\n"),
            ("templates/job.yaml", OLD_JOB),
            ("charts/unlisted-1.0.0.tgz", bytes),
        ]);
        let run = repo.run("fix --target 1.37");
        assert!(run.out.contains("unlisted-1.0.0.tgz cannot be read"), "{}", run.out);
        assert_eq!(repo.read("templates/job.yaml"), OLD_JOB);
    }
}

#[test]
fn a_folder_gets_the_answer_of_its_repository_whatever_the_overlay_is_called() {
    let overlay = "resources: [../base]\npatches:\n- target: {kind: Ingress}\n  patch: |\n    \
        - {op: replace, path: /spec/backend/serviceName, value: prod}\n";
    for ending in ["yaml.in", "yaml.envsubst", "yaml.template", "YAML.j2"] {
        let repo = Repo::new(&[
            (".git/HEAD", ""),
            ("base/ingress.yaml", INGRESS),
            ("base/kustomization.yaml", "resources: [ingress.yaml]\n"),
            (&format!("prod/kustomization.{ending}"), overlay),
        ]);
        for path in [".", "base", "base/ingress.yaml"] {
            let findings = repo.findings(&format!("check --target 1.34 {path}"));
            assert_eq!(findings[0]["fix"], "unsafe", "{ending} {path}");
        }
    }
}
