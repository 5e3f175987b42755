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

const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n\
    spec:\n  sourceRef: {kind: GitRepository, name: fleet}\n";
const SOURCE: &str =
    "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: fleet}\nspec:\n";
const ARGO: &str = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n";

fn indented(text: &str, columns: usize) -> String {
    text.lines()
        .flat_map(|line| [" ".repeat(columns), format!("{line}\n")])
        .collect()
}

/// The finding on an old Ingress in `base`, in a repository that also has these files.
fn finding_on_base(files: &[(&str, &str)], arguments: &str) -> serde_json::Value {
    let repo = Repo::new(files);
    repo.write(
        ".git/config",
        "[remote \"origin\"]\n\turl = https://example.com/acme/fleet.git\n",
    );
    repo.write("base/kustomization.yaml", "resources: [ingress.yaml]\n");
    repo.write("base/ingress.yaml", INGRESS);
    let mut findings = repo.findings(&format!("check --target 1.34 {arguments}")).into_iter();
    findings
        .find(|finding| word(finding, "path") == "base/ingress.yaml")
        .unwrap()
}

#[test]
fn a_reader_that_no_build_accounts_for_makes_a_move_unsafe() {
    let patches = |columns| indented(PATCHES, columns);
    let flux = format!("{FLUX}  path: ./base\n{}", patches(2));
    let nested = format!(
        "patches:\n  - target: {{kind: Kustomization}}\n    patch: |\n{}",
        indented(&format!("{FLUX}{}", patches(2)), 6)
    );
    let ignoring =
        |field| format!("{ARGO}  source: {{path: base}}\n  ignoreDifferences:\n    - {{kind: Ingress, {field}}}\n");
    let readers = [
        ("base/.argocd-source.yaml", format!("kustomize:\n{}", patches(2))),
        ("live/kustomization.yaml", nested),
        (
            "live/kustomization.yaml",
            format!("resources: [https://example.com/acme/fleet//base]\n{PATCHES}"),
        ),
        (
            "live/kustomization.yaml.tmpl",
            format!("resources: [../base]\n{PATCHES}"),
        ),
        (
            "list.yaml",
            format!("apiVersion: v1\nkind: List\nitems:\n  -\n{}", indented(&flux, 4)),
        ),
        ("top.yaml", format!("{FLUX}{}", patches(2))),
        ("pinned.yaml", format!("{flux}{SOURCE}  ref: {{tag: stable}}\n")),
        (
            "foreign.yaml",
            format!("{flux}{SOURCE}  url: https://example.com/other.git\n"),
        ),
        (
            "apps/templates/shop.yaml",
            format!(
                "{{{{- if .Values.on }}}}\n{ARGO}  source:\n    path: {{{{ .Values.path }}}}\n    kustomize:\n{}{{{{- end }}}}\n",
                patches(6)
            ),
        ),
        (
            "project.yaml",
            "spec:\n  namespaceResourceWhitelist: [{group: extensions, kind: '*'}]\n".to_owned(),
        ),
        ("pointer.yaml", ignoring("jsonPointers: [/spec/backend/serviceName]")),
        (
            "jq.yaml",
            ignoring("jqPathExpressions: ['.spec.rules[] | .http.paths[].backend.serviceName']"),
        ),
    ];
    for (path, text) in &readers {
        for arguments in [".", "base/ingress.yaml"] {
            let finding = finding_on_base(&[(path, text)], arguments);
            assert_eq!(word(&finding, "fix"), "unsafe", "{text}");
            assert!(word(&finding, "message").contains(path), "{text}");
        }
    }
}

#[test]
fn an_overlay_can_lead_a_patch_or_a_component_to_a_base() {
    let elsewhere = format!("{FLUX}  path: ./placeholder\n{}", indented(PATCHES, 2));
    let component = format!("kind: Component\n{PATCHES}");
    for operation in ["/spec/path, value: ./base", "/spec/components, value: [../extra]"] {
        let overlay = format!(
            "resources: [apps.yaml]\npatches:\n  - target: {{name: apps}}\n    patch: |\n      - {{op: add, path: {operation}}}\n"
        );
        let files = [
            ("live/apps.yaml", &*elsewhere),
            ("live/kustomization.yaml", &overlay),
            ("extra/kustomization.yaml", &component),
        ];
        assert_eq!(word(&finding_on_base(&files, "."), "fix"), "unsafe", "{operation}");
    }
}

#[test]
fn a_reader_of_something_else_holds_nothing_back() {
    let patches = |columns| indented(PATCHES, columns);
    let readers = [
        format!(
            "{FLUX}  path: ./base\n{}{SOURCE}  ref: {{branch: main}}\n  url: ssh://git@example.com/acme/fleet\n",
            patches(2)
        ),
        format!("{FLUX}  path: ./deploy\n{}", patches(2)),
        format!(
            "kustomize:\n{}",
            patches(2).replace("kind: Ingress", "kind: Ingress, name: blog")
        ),
        format!("spec:\n  postRenderers:\n    - kustomize:\n{}", patches(8)),
        format!(
            "{ARGO}  source: {{path: base}}\n  ignoreDifferences:\n    - {{kind: Ingress, jsonPointers: [/spec/tls]}}\n"
        ),
    ];
    for text in &readers {
        assert_eq!(
            word(&finding_on_base(&[("reader.yaml", text)], "."), "fix"),
            "safe",
            "{text}"
        );
    }
}

#[test]
fn two_objects_do_not_move_onto_one_name() {
    let twin = INGRESS.replace("extensions/", "networking.k8s.io/");
    let files = [
        ("live/kustomization.yaml", "resources: [../base, twin.yaml]\n"),
        ("live/twin.yaml", &twin),
    ];
    assert!(word(&finding_on_base(&files, "."), "message").contains("two objects"));
}

#[test]
fn a_patch_does_not_hide_what_the_target_refuses() {
    let scaler = "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: shop}\n\
        spec:\n  maxReplicas: 3\n  scaleTargetRef: {kind: Deployment, name: shop}\n";
    for (operation, fix) in [
        ("/spec/maxReplicas, value: 9", "unsafe"),
        ("/spec/scaleTargetRef/name, value: live", "none"),
        ("/spec/scaleTargetRef/apiVersion, value: apps/v1", "safe"),
    ] {
        let overlay = format!(
            "resources: [scaler.yaml]\npatches:\n  - target: {{name: shop}}\n    patch: |\n      - {{op: add, path: {operation}}}\n"
        );
        let repo = Repo::new(&[("scaler.yaml", scaler), ("kustomization.yaml", &overlay)]);
        assert_eq!(
            word(&repo.findings("check --target 1.34")[0], "fix"),
            fix,
            "{operation}"
        );
    }
}

#[test]
fn a_patch_that_moves_a_remote_object_and_a_dead_field_spec_are_no_errors() {
    let kustomization = "resources: [https://example.com/acme/shop//base, doors.yaml]\nconfigurations: [fields.yaml]\n\
        patches:\n  - target: {group: policy, version: v1beta1, kind: PodDisruptionBudget}\n    patch: |\n      \
        - {op: replace, path: /apiVersion, value: policy/v1}\n";
    let fields = "namespace:\n  - kind: CustomResourceDefinition\n    path: spec/conversion/webhookClientConfig/service/namespace\n";
    let webhook = "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}";
    for (conversion, findings) in [("{strategy: None}", 0), (webhook, 1)] {
        let definition = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: doors.example.com}}\n\
             spec:\n  conversion: {conversion}\n"
        );
        let repo = Repo::new(&[
            ("kustomization.yaml", kustomization),
            ("fields.yaml", fields),
            ("doors.yaml", &definition),
        ]);
        assert_eq!(repo.findings("check --target 1.34 --select api/patch").len(), findings);
    }
}

const DEPLOYER: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: shop}\n\
    spec:\n  sourceRef: {kind: GitRepository, name: own}\n  path: ./base\n";
const POLICY: &str = "apiVersion: extensions/v1beta1\nkind: NetworkPolicy\nmetadata: {name: shop}\n\
    spec:\n  podSelector:\n    matchLabels: {app: shop}\n";

/// A repository named `shop`, whose folder `base` builds one object.
fn repository_with_base(object: &str, others: &[(&str, &str)]) -> Repo {
    let repo = Repo::new(others);
    repo.write(
        ".git/config",
        "[remote \"origin\"]\n\turl = https://git.example.com/team/shop.git\n",
    );
    repo.write("base/kustomization.yaml", "resources: [object.yaml]\n");
    repo.write("base/object.yaml", object);
    repo
}

#[test]
fn a_base_that_is_named_by_its_own_repositorys_url_is_built() {
    for url in [
        "https://git.example.com/team/shop.git//base",
        "git@git.example.com:team/shop/base?ref=main",
    ] {
        let overlay = format!("resources: ['{url}']\ncommonLabels: {{stage: live}}\n");
        let repo = repository_with_base(POLICY, &[("live/kustomization.yaml", &overlay)]);
        assert!(why_held(&repo, "check --target 1.34", "base/object.yaml").contains("stage` would change"));
    }
}

#[test]
fn an_overlay_that_git_ignores_moves_with_its_base() {
    for (path, base) in [
        ("mine/kustomization.yaml", "../base"),
        ("mine/a/b/kustomization.yaml", "../../../base"),
    ] {
        let overlay = format!("resources: [{base}]\n{PATCHES}");
        let repo = repository_with_base(INGRESS, &[(".gitignore", "mine/\n"), (path, &overlay)]);
        repo.run("fix --target 1.34");
        assert!(repo.read(path).contains("/spec/defaultBackend/service/name"));
    }
}

#[test]
fn a_health_check_follows_an_object_whose_file_is_named_alone() {
    let check = |name| format!("    - {{apiVersion: extensions/v1beta1, kind: Ingress, name: {name}}}\n");
    let flux = format!("{DEPLOYER}  healthChecks:\n{}{}", check("shop"), check("other"));
    let repo = repository_with_base(INGRESS, &[("flux.yaml", &flux)]);
    repo.run("fix --target 1.34 base/object.yaml");
    assert_eq!(
        repo.read("flux.yaml"),
        flux.replacen("extensions/v1beta1", "networking.k8s.io/v1", 1)
    );
}

#[test]
fn a_field_that_an_unlisted_patch_lacks_is_only_a_warning() {
    let part = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec: {replicas: 2}\n";
    for (path, severity) in [
        ("base/replicas.yaml", "warning"),
        ("more/replicas_patch.yaml", "warning"),
        ("more/dispatch.yaml", "error"),
    ] {
        let repo = repository_with_base("", &[(path, part)]);
        assert_eq!(
            word(&repo.findings("check --validate")[0], "severity"),
            severity,
            "{path}"
        );
    }
}

#[test]
fn a_build_option_that_a_json_patch_adds_holds_back_the_kinds_that_mind_it() {
    let class = "apiVersion: scheduling.k8s.io/v1beta1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 1\n";
    for (object, path, value, fix) in [
        (
            POLICY,
            "/spec/source/kustomize",
            "{commonLabels: {stage: live}}",
            "unsafe",
        ),
        (POLICY, "/spec/source/kustomize/commonLabels/stage", "live", "unsafe"),
        (POLICY, "/spec/components", "[../labels]", "unsafe"),
        (POLICY, "/spec/namePrefix", "live-", "safe"),
        (class, "/spec/namePrefix", "live-", "unsafe"),
    ] {
        let repo = repository_with_base(
            object,
            &[
                ("apps/flux.yaml", DEPLOYER),
                (
                    "apps/kustomization.yaml",
                    "resources: [flux.yaml]\npatches: [{path: more.yaml, target: {name: shop}}]\n",
                ),
                (
                    "apps/more.yaml",
                    &format!("- {{op: add, path: {path}, value: {value}}}\n"),
                ),
            ],
        );
        assert_eq!(word(&repo.findings("check --target 1.34")[0], "fix"), fix, "{path}");
    }
}

#[test]
fn a_patch_that_fails_for_want_of_a_strategy_holds_the_move_back() {
    let base = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  template:\n    \
        metadata:\n      labels: {a: b}\n    spec:\n      containers: [{name: a, image: a}]\n";
    let build = "resources: [a.yaml]\npatches:\n- target: {kind: Deployment}\n  patch: |\n    \
        - {op: add, path: /spec/strategy/type, value: Recreate}\n";
    let repo = Repo::new(&[("a.yaml", base), ("kustomization.yaml", build)]);
    repo.findings("fix --target 1.34");
    assert_eq!(repo.read("a.yaml"), base);
    repo.findings("fix --target 1.34 --unsafe-fixes");
    assert_eq!(repo.read("kustomization.yaml"), build);
}

#[test]
fn an_item_without_its_merge_key_holds_back_a_move_to_a_version_that_is_merged() {
    let build = "resources: [a.yaml]\npatches:\n- patch: |\n    \
        {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: a}, spec: {replicas: 2}}\n";
    for (item, is_safe) in [
        ("{name: b}", true),
        ("{name: null}", false),
        ("{name: ''}", false),
        ("{}", false),
    ] {
        let base = format!(
            "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  template:\n    \
             metadata:\n      labels: {{a: b}}\n    spec:\n      containers: [{{name: a, image: a}}]\n      \
             imagePullSecrets: [{item}, {{name: a}}]\n"
        );
        let repo = Repo::new(&[("a.yaml", &base), ("kustomization.yaml", build)]);
        repo.findings("fix --target 1.34");
        assert_eq!(repo.read("a.yaml") != base, is_safe, "{item}");
    }
}

#[test]
fn a_base_keeps_a_selector_of_its_own_if_that_is_free_or_needed() {
    let base = "apiVersion: apps/v1beta1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  template:\n    \
        metadata:\n      labels: {app: a}\n    spec:\n      containers: [{name: a, image: a}]\n";
    for (labels, command, has_selector, has_patch) in [
        ("{app: a, team: b}", "kubectl apply -k .", true, false),
        ("{team: b}", "kubectl apply -k .", false, false),
        ("{team: b}", "kubectl apply -f plain/a.yaml", true, true),
        ("{team: b}", "kubectl apply -f plain/", true, true),
    ] {
        let build = format!("resources: [plain/a.yaml]\ncommonLabels: {labels}\n");
        let repo = Repo::new(&[
            ("plain/a.yaml", base),
            ("kustomization.yaml", &build),
            ("up.sh", command),
        ]);
        assert!(repo.findings("fix --target 1.34").is_empty());
        let found = (
            repo.read("plain/a.yaml").contains("selector"),
            repo.read("kustomization.yaml") != build,
        );
        assert_eq!(found, (has_selector, has_patch), "{labels} {command}");
    }
}

#[test]
fn a_generator_limits_the_fixes_of_its_files() {
    for (options, fix) in [
        ("{}", "unsafe"),
        ("{immutable: true}", "unsafe"),
        ("{disableNameSuffixHash: true}", "safe"),
        ("{disableNameSuffixHash: true, immutable: true}", "none"),
    ] {
        let generator = format!("configMapGenerator:\n- name: a\n  files: [a.yaml]\n  options: {options}\n");
        let repo = Repo::new(&[
            ("kustomization.yaml", &generator),
            (
                "a.yaml",
                "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata: {name: a}\n",
            ),
        ]);
        assert_eq!(repo.findings("check --target 1.34")[0]["fix"], fix, "{options}");
    }
}
