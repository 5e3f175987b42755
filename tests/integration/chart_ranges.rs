//! `--oldest`: whose named templates a guard calls, and what the option refuses.

use crate::support::Repo;

const BUDGET: &str = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: {{ include \"lib.name\" . }}\n\
                      spec:\n  minAvailable: 1\n  selector:\n    matchLabels: {app: shop}\n";
const HELPERS: &str = "{{- define \"lib.name\" }}shop{{ end }}\n{{- define \"lib.policy.apiVersion\" -}}\n\
                       {{- if semverCompare \"<1.21-0\" .Capabilities.KubeVersion.Version -}}\npolicy/v1beta1\n\
                       {{- else -}}\npolicy/v1\n{{- end -}}\n{{- end -}}\n";

#[test]
fn a_guard_calls_only_what_helm_is_sure_to_have() {
    for (folder, chart_type, switch, locked, is_called) in [
        ("shop/charts/lib", "application", "", "", true),
        ("shop/charts/lib", "application", "condition: lib.enabled", "", false),
        ("shop/charts/lib", "library", "tags: [lib]", "", true),
        ("lib", "library", "", "1.2.0", true),
        ("lib", "library", "", "1.1.0", false),
    ] {
        let chart = format!(
            "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies:\n  - name: lib\n    version: 1.x.x\n    {switch}\n"
        );
        let repo = Repo::new(&[
            ("shop/Chart.yaml", &chart),
            (
                "shop/Chart.lock",
                &format!("dependencies:\n- name: lib\n  version: {locked}\n"),
            ),
            ("shop/templates/budget.yaml", BUDGET),
            (
                &format!("{folder}/Chart.yaml"),
                &format!("apiVersion: v2\nname: lib\nversion: 1.2.0\ntype: {chart_type}\n"),
            ),
            (&format!("{folder}/templates/_helpers.tpl"), HELPERS),
        ]);
        repo.run("fix --target 1.34 --oldest 1.17");
        let fixed = repo.read("shop/templates/budget.yaml");
        let expected = if is_called {
            "apiVersion: {{ include \"lib.policy.apiVersion\" . }}\n"
        } else {
            "{{- if semverCompare \">=1.21-0\" .Capabilities.KubeVersion.Version -}}\n"
        };
        assert!(fixed.starts_with(expected), "{folder} {switch} {locked}\n{fixed}");
    }
}

#[test]
fn a_guarded_fix_does_not_wait_for_the_upgrade_and_a_manifest_gets_no_guard() {
    let plain = BUDGET.replace("{{ include \"lib.name\" . }}", "shop");
    let repo = Repo::new(&[
        (
            "kubelift.toml",
            "target = \"1.34\"\nfrom = \"1.18\"\noldest = \"1.17\"\n",
        ),
        ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("shop/templates/budget.yaml", &plain),
        ("budget.yaml", &plain),
    ]);
    repo.run("fix");
    assert!(
        repo.read("shop/templates/budget.yaml")
            .contains("policy/v1\n{{- else -}}")
    );
    assert_eq!(repo.read("budget.yaml"), plain);
}

#[test]
fn an_oldest_release_after_the_target_is_refused() {
    let run = Repo::new(&[("a.yaml", "a: 1\n")]).run("check --target 1.25 --oldest 1.30");
    assert!(
        run.err
            .contains("`oldest` is 1.30, which is newer than the target, 1.25"),
        "{}",
        run.err
    );
}

#[test]
fn a_guard_reads_the_clusters_version_as_bitnamis_library_does() {
    let budget = BUDGET.replace("lib.name", "common.capabilities.other");
    for (constraint, version) in [
        ("2.x.x", "(include \"common.capabilities.kubeVersion\" .)"),
        (
            "1.x.x",
            "(coalesce (.Values.global).kubeVersion .Values.kubeVersion .Capabilities.KubeVersion.Version | toString)",
        ),
    ] {
        let chart = format!("apiVersion: v2\nname: shop\ndependencies:\n  - name: common\n    version: {constraint}\n");
        let repo = Repo::new(&[("Chart.yaml", &chart), ("templates/budget.yaml", &budget)]);
        repo.run("fix --target 1.34 --oldest 1.17");
        let fixed = repo.read("templates/budget.yaml");
        assert!(
            fixed.contains(&format!("semverCompare \">=1.21-0\" {version}")),
            "{fixed}"
        );
        assert!(repo.findings("check --target 1.34 --oldest 1.17").is_empty());
    }
}

#[test]
fn a_helper_that_can_fail_or_means_another_version_is_not_called() {
    const CLUSTER: &str = ".Capabilities.KubeVersion.Version";
    let or_value = |path: &str| format!("{{{{- default {CLUSTER} .Values.{path} -}}}}");
    let tested = format!(
        "{{{{- if .Values.global -}}}}{}{{{{- else -}}}}{{{{ {CLUSTER} }}}}{{{{- end -}}}}",
        or_value("global.kubeVersion")
    );
    let failing = format!(
        "{{{{- if semverCompare \"<1.10-0\" {CLUSTER} }}}}{{{{ fail \"old\" }}}}{{{{ end -}}}}{}",
        or_value("kubeVersion")
    );
    for (body, is_called) in [
        (or_value("kubeVersion"), true),
        (tested, true),
        (or_value("global.kubeVersion"), false),
        (or_value("kubectl.kubeVersion"), false),
        (failing, false),
    ] {
        let repo = Repo::new(&[
            ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
            ("values.yaml", "kubectl: {kubeVersion: \"\"}\n"),
            (
                "templates/_helpers.tpl",
                &format!("{{{{- define \"shop.kubeVersion\" -}}}}{body}{{{{- end -}}}}\n"),
            ),
            (
                "templates/budget.yaml",
                &BUDGET.replace("{{ include \"lib.name\" . }}", "shop"),
            ),
        ]);
        repo.run("fix --target 1.34 --oldest 1.17");
        let version = if is_called {
            "(include \"shop.kubeVersion\" .)"
        } else {
            CLUSTER
        };
        let fixed = repo.read("templates/budget.yaml");
        assert!(
            fixed.contains(&format!("semverCompare \">=1.21-0\" {version}")),
            "{body}\n{fixed}"
        );
    }
}

#[test]
fn pruning_keeps_what_another_chart_or_a_value_has_a_say_in() {
    let is_new = |release: &str| {
        format!(
            "{{{{- define \"isNew\" }}}}{{{{ semverCompare \">={release}-0\" .Capabilities.KubeVersion.Version }}}}{{{{ end }}}}"
        )
    };
    let tested = "{{- if eq (include \"isNew\" .) \"true\" }}\napiVersion: v1\nkind: ConfigMap\n{{- end }}\n";
    let dead = "{{- if .Capabilities.APIVersions.Has \"policy/v1beta1\" }}\napiVersion: v1\nkind: Secret\n{{- end }}\n";
    let repo = Repo::new(&[
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        (
            "values.yaml",
            "sum: '{{ include (print $.Template.BasePath \"/named.yaml\") . }}'\n",
        ),
        ("templates/_helpers.tpl", &is_new("1.20")),
        ("templates/named.yaml", dead),
        ("templates/unnamed.yaml", dead),
        ("charts/part/Chart.yaml", "apiVersion: v2\nname: part\nversion: 1.0.0\n"),
        ("charts/part/templates/_helpers.tpl", &is_new("1.32")),
        ("charts/part/templates/map.yaml", tested),
    ]);
    repo.run("fix --target 1.34 --oldest 1.30 --deprecated");
    assert_eq!(repo.read("charts/part/templates/map.yaml"), tested);
    assert_eq!(repo.read("templates/named.yaml").trim(), "");
    assert!(!repo.path("templates/unnamed.yaml").exists());
}

#[test]
fn pruning_does_not_empty_a_definition_that_replaces_another() {
    let helper = "{{- define \"extra\" -}}{{- if semverCompare \"<1.19-0\" .Capabilities.KubeVersion.Version -}}old{{- end -}}{{- end -}}\n";
    let repo = Repo::new(&[
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("templates/_helpers.tpl", helper),
        ("charts/part/Chart.yaml", "apiVersion: v2\nname: part\nversion: 1.0.0\n"),
        (
            "charts/part/templates/_helpers.tpl",
            "{{- define \"extra\" }}own{{ end }}\n",
        ),
    ]);
    repo.run("fix --target 1.34 --oldest 1.30 --deprecated");
    assert_eq!(repo.read("templates/_helpers.tpl"), helper);

    repo.write("charts/part/templates/_helpers.tpl", "");
    repo.run("fix --target 1.34 --oldest 1.30 --deprecated");
    assert!(!repo.read("templates/_helpers.tpl").contains("semverCompare"));
}

#[test]
fn no_guard_is_safe_where_it_cannot_ask_the_cluster() {
    let budget = BUDGET.replace("{{ include \"lib.name\" . }}", "shop");
    let rebound = format!("{{{{- range $ := .Values.all }}}}\n---\n{budget}{{{{- end }}}}\n");
    for (template, build, fix) in [
        (&budget, "resources: []\n", "safe"),
        (&budget, "helmCharts: [{name: shop}]\n", "unsafe"),
        (&rebound, "resources: []\n", "none"),
    ] {
        let repo = Repo::new(&[
            ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\n"),
            ("charts/shop/templates/budget.yaml", template),
            ("kustomization.yaml", build),
        ]);
        assert_eq!(
            repo.findings("check --target 1.34 --oldest 1.17")[0]["fix"],
            fix,
            "{template}{build}"
        );
    }
}

/// A chart with these templates, and one file beside it.
fn shop(template: &str, helpers: &str, other: (&str, &str)) -> Repo {
    Repo::new(&[
        ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\n"),
        ("charts/shop/templates/budget.yaml", template),
        ("charts/shop/templates/_helpers.tpl", helpers),
        other,
    ])
}

#[test]
fn a_render_without_a_cluster_holds_guards_and_pruning_if_it_is_deployed() {
    let budget = BUDGET.replace("{{ include \"lib.name\" . }}", "shop");
    let tested = format!(
        "{{{{- if .Capabilities.APIVersions.Has \"policy/v1/PodDisruptionBudget\" }}}}\n{}{{{{- end }}}}\n",
        budget.replace("v1beta1", "v1")
    );
    let skaffold = "apiVersion: skaffold/v4beta6\nkind: Config\nmanifests:\n  helm:\n    releases:\n      - chartPath: charts/shop\n";
    for (other, fix) in [
        (
            ("deploy.sh", "helm template a charts/shop | kubectl apply -f -\n"),
            "unsafe",
        ),
        (("deploy.sh", "helm template a charts/shop >rendered.yaml\n"), "unsafe"),
        (("skaffold.yaml", skaffold), "unsafe"),
        (("kustomization.yaml", "helmCharts: [{name: shop}]\n"), "unsafe"),
        (
            (
                "deploy.sh",
                "helm template a charts/shop --validate | kubectl apply -f -\n",
            ),
            "safe",
        ),
        (
            ("deploy.sh", "helm template a public/other | kubectl apply -f -\n"),
            "safe",
        ),
        (("lint.sh", "helm template a charts/shop | kubeconform\n"), "safe"),
    ] {
        for (template, options) in [(&budget, "--oldest 1.17"), (&tested, "--oldest 1.30 --deprecated")] {
            let findings = shop(template, "", other).findings(&format!("check --target 1.34 {options}"));
            assert_eq!(findings[0]["fix"], fix, "{other:?} {findings:#?}");
        }
    }
}

#[test]
fn a_guard_does_not_read_a_version_that_was_made_fit_for_a_label() {
    let budget = BUDGET.replace("{{ include \"lib.name\" . }}", "shop");
    for (filter, is_called) in [("", true), (" | replace \"+\" \"_\"", false)] {
        let helpers = format!(
            "{{{{- define \"shop.kubeVersion\" -}}}}{{{{ .Capabilities.KubeVersion.Version{filter} }}}}{{{{- end }}}}\n"
        );
        let repo = shop(&budget, &helpers, ("README.md", ""));
        assert_eq!(repo.run("fix --target 1.34 --oldest 1.17").code, 0);
        let fixed = repo.read("charts/shop/templates/budget.yaml");
        assert_eq!(fixed.contains("shop.kubeVersion"), is_called, "{fixed}");
    }
}
