//! Kustomize trees that a fixture cannot hold.

use crate::support::{OLD_JOB, Repo, word};

const INGRESS: &str = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: shop\n\
    spec:\n  backend: {serviceName: shop, servicePort: 80}\n";
const PATCHES: &str = "patches:\n  - target: {kind: Ingress}\n    patch: |\n      \
    - {op: replace, path: /spec/backend/serviceName, value: live}\n";

/// The message of the finding in a file, which must have no fix.
fn why_held(repo: &Repo, arguments: &str, path: &str) -> String {
    let findings = repo.findings(arguments);
    let finding = findings.iter().find(|finding| word(finding, "path") == path).unwrap();
    assert_eq!(word(finding, "fix"), "none");
    word(finding, "message").to_owned()
}

#[test]
fn a_base_waits_for_the_oldest_release_of_an_add_on() {
    let configuration = |release| format!("target = \"1.21\"\n[targets]\ncert-manager = \"{release}\"\n");
    for (of_base, of_overlay) in [("1.6", "0.14"), ("0.14", "1.6")] {
        let repo = Repo::new(&[
            ("kubelift.toml", &configuration(of_base)),
            ("base/kustomization.yaml", "resources: [issuer.yaml]\n"),
            (
                "base/issuer.yaml",
                "apiVersion: cert-manager.io/v1alpha2\nkind: Issuer\nmetadata: {name: own}\nspec: {selfSigned: {}}\n",
            ),
            ("live/kubelift.toml", &configuration(of_overlay)),
            ("live/kustomization.yaml", "resources: [../base]\n"),
        ]);
        assert!(why_held(&repo, "check", "base/issuer.yaml").contains("does not serve cert-manager.io/v1."));
    }
}

#[test]
fn components_that_double_at_each_level_hold_the_fixes_back() {
    let repo = Repo::new(&[
        ("kustomization.yaml", "resources: [job.yaml]\ncomponents: [level0]\n"),
        ("job.yaml", OLD_JOB),
        ("level40/kustomization.yaml", "kind: Component\n"),
    ]);
    for level in 0..40 {
        let next = format!("../level{}", level + 1);
        let component = format!("kind: Component\ncomponents: [{next}, {next}]\n");
        repo.write(&format!("level{level}/kustomization.yaml"), component);
    }
    assert!(why_held(&repo, "check --target 1.37", "job.yaml").contains("too many"));
}

#[test]
fn a_local_chart_waits_for_the_patches_on_its_output() {
    let repo = Repo::new(&[
        ("kustomization.yaml", &format!("helmCharts:\n  - name: shop\n{PATCHES}")),
        ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("charts/shop/templates/ingress.yaml", INGRESS),
        ("charts/shop/templates/job.yaml", OLD_JOB),
    ]);
    assert!(why_held(&repo, "check --target 1.37", "charts/shop/templates/ingress.yaml").contains("kustomization"));
    repo.run("fix --target 1.37");
    assert_ne!(repo.read("charts/shop/templates/job.yaml"), OLD_JOB);
}

#[test]
fn a_local_chart_waits_for_the_layers_above_it_and_for_no_others() {
    let template = "base/charts/shop/templates/ingress.yaml";
    let repo = Repo::new(&[
        ("base/kustomization.yaml", "helmCharts:\n  - name: shop\n"),
        (
            "base/charts/shop/Chart.yaml",
            "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
        ),
        (template, INGRESS),
        ("part/kustomization.yaml", &format!("kind: Component\n{PATCHES}")),
        (
            "live/kustomization.yaml",
            "resources: [../base]\ncomponents: [../part]\n",
        ),
    ]);
    assert!(why_held(&repo, "check --target 1.37", template).contains("kustomization"));

    repo.write("live/kustomization.yaml", "components: [../part]\n");
    repo.write("kustomization.yaml", "resources: [base, live]\n");
    repo.run("fix --target 1.37");
    assert_ne!(repo.read(template), INGRESS);
}

#[test]
fn without_a_repository_a_path_stands_for_each_folder_that_fits() {
    let patches = PATCHES.replace('\n', "\n  ");
    let flux =
        format!("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: shop\n  {patches}");
    let repo = Repo::new(&[
        ("shop/notes.txt", ""),
        ("copy/shop/ingress.yaml", INGRESS),
        ("copy/flux.yaml", &flux),
    ]);
    let _ = std::fs::remove_dir_all(repo.path(".git"));
    repo.run("fix --target 1.37");
    assert!(repo.read("copy/flux.yaml").contains("defaultBackend"));
}

#[test]
fn only_the_object_itself_among_staged_texts_shows_a_killed_run() {
    let patches =
        "patches:\n  - target: {kind: Ingress, version: v1}\n    patch: '[{op: add, path: /spec/tls, value: []}]'\n";
    for (name, fix) in [("shop", "safe"), ("other", "unsafe")] {
        let staged = format!("apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: {name}}}\n");
        let repo = Repo::new(&[
            ("kustomization.yaml", &format!("resources: [ingress.yaml]\n{patches}")),
            ("ingress.yaml", INGRESS),
            (".kubelift-1.tmp", &staged),
        ]);
        assert_eq!(repo.findings("check --target 1.37")[0]["fix"], fix, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_kustomization_is_read_from_the_folder_of_the_link() {
    let repo = Repo::new(&[
        ("base/kustomization.yaml", "resources: [ingress.yaml]\n"),
        ("base/ingress.yaml", INGRESS),
        ("shared.yaml", &format!("resources: [../base]\n{PATCHES}")),
        ("live/notes.txt", ""),
        ("all/kustomization.yaml", "resources: [../live]\n"),
    ]);
    std::os::unix::fs::symlink("../shared.yaml", repo.path("live/kustomization.yaml")).unwrap();
    assert!(why_held(&repo, "check --target 1.37", "base/ingress.yaml").contains("symbolic link"));

    // Only the walk finds it now.
    std::fs::remove_file(repo.path("all/kustomization.yaml")).unwrap();
    assert!(why_held(&repo, "check --target 1.37", "base/ingress.yaml").contains("symbolic link"));
}

#[test]
fn a_patch_for_another_repository_makes_the_fix_unsafe() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec:\n  source:\n    \
        repoURL: https://example.com/team/shop.git\n    path: base\n    kustomize:\n      patches:\n        \
        - target: {version: v1beta1, kind: Ingress}\n          patch: '[{op: add, path: /metadata/labels, value: {a: b}}]'\n";
    for (remote, fix) in [
        ("git@example.org:fork/shop", "safe"),
        ("https://example.com/team/other.git", "unsafe"),
    ] {
        let repo = Repo::new(&[
            ("base/kustomization.yaml", "resources: [ingress.yaml]\n"),
            ("base/ingress.yaml", INGRESS),
            ("application.yaml", application),
            (".git/config", &format!("[remote \"origin\"]\n\turl = {remote}\n")),
        ]);
        let findings = repo.findings("check --target 1.37");
        let of_base = findings.iter().find(|finding| finding["path"] == "base/ingress.yaml");
        assert_eq!(of_base.unwrap()["fix"], fix, "{remote}");
    }
}
