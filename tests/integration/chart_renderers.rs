//! The ways in which kustomize renders a chart of the tree.

use crate::support::{Repo, word};

const TEMPLATE: &str = "charts/shop/templates/object.yaml";
const SCALER: &str = "\
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  maxReplicas: 5
  metrics:
    {{- toYaml .Values.metrics | nindent 4 }}
";
const GENERATOR: &str = "\
apiVersion: builtin
kind: HelmChartInflationGenerator
metadata: {name: shop}
name: shop
valuesFile: own.yaml
";
const VALUES: &str =
    "metrics:\n  - type: Resource\n    resource:\n      name: cpu\n      targetAverageUtilization: 60\n";

fn repository(template: &str, kustomization: &str) -> Repo {
    Repo::new(&[
        ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("charts/shop/values.yaml", "metrics: []\n"),
        (TEMPLATE, template),
        ("kustomization.yaml", kustomization),
        ("own.yaml", VALUES),
        ("more/kustomization.yaml", "resources: [shop.yaml]\n"),
        ("more/shop.yaml", GENERATOR),
    ])
}

fn kustomizations() -> [String; 4] {
    [
        "generators: [more/shop.yaml]\n".to_owned(),
        "generators: [more]\n".to_owned(),
        format!(
            "generators:\n  - |\n    {}\n",
            GENERATOR.trim_end().replace('\n', "\n    ")
        ),
        "helmChartInflationGenerator:\n  - {chartName: shop, values: own.yaml}\n".to_owned(),
    ]
}

#[test]
fn a_generators_values_move() {
    for kustomization in kustomizations() {
        let repo = repository(SCALER, &kustomization);
        repo.run("fix --target 1.34");
        assert_eq!(repo.read(TEMPLATE), SCALER.replace("v2beta1", "v2"), "{kustomization}");
        assert!(repo.read("own.yaml").contains("averageUtilization: 60"));
    }
}

#[test]
fn a_patch_on_a_generators_output_holds_the_chart() {
    let patch = "patches:\n  - target: {kind: HorizontalPodAutoscaler}\n    patch: |\n      \
        - {op: replace, path: /spec/metrics/0/resource/targetAverageUtilization, value: 9}\n";
    for kustomization in kustomizations() {
        let repo = repository(SCALER, &format!("{kustomization}{patch}"));
        let before = repo.files();
        repo.run("fix --target 1.34");
        assert_eq!(repo.files(), before, "{kustomization}");
    }
}

#[test]
fn a_test_of_the_apis_is_answered_without_a_cluster() {
    let per_kind = "if .Capabilities.APIVersions.Has `policy/v1/PodDisruptionBudget`";
    for (test, entry, is_reported) in [
        (per_kind, "helmCharts: [{name: shop}]", true),
        (per_kind, "generators: [more]", true),
        (per_kind, "helmCharts: [{name: shop, apiVersions: [policy/v1]}]", true),
        (
            per_kind,
            "helmCharts: [{name: shop, apiVersions: [policy/v1/PodDisruptionBudget]}]",
            false,
        ),
        (per_kind, "resources: []", false),
        (
            "if .Capabilities.APIVersions.Has `policy/v1`",
            "helmCharts: [{name: shop}]",
            false,
        ),
        (
            "if not (.Capabilities.APIVersions.Has `policy/v1beta1`)",
            "helmCharts: [{name: shop}]",
            true,
        ),
    ] {
        let template = format!(
            "apiVersion: {{{{ {test} }}}}policy/v1{{{{ else }}}}policy/v1beta1{{{{ end }}}}\n\
             kind: PodDisruptionBudget\nmetadata:\n  name: shop\n"
        );
        let findings = repository(&template, entry).findings("check --target 1.34");
        let mut rules = findings.iter().map(|finding| word(finding, "rule"));
        assert_eq!(
            rules.any(|rule| rule == "api/chart-pinned-cluster"),
            is_reported,
            "{test}: {entry}"
        );
    }
}

#[test]
fn a_move_that_takes_a_test_away_mends_its_bound_too() {
    let template = "{{- if semverCompare \">=1.14\" .Capabilities.KubeVersion.Version }}\n\
        apiVersion: networking.k8s.io/v1beta1\n{{- else }}\napiVersion: extensions/v1beta1\n{{- end }}\n\
        kind: Ingress\nmetadata: {name: a}\nspec:\n  backend: {serviceName: a, servicePort: 80}\n";
    let repo = Repo::new(&[
        ("Chart.yaml", "apiVersion: v2\nname: a\n"),
        ("templates/a.yaml", template),
    ]);
    let findings = repo.findings("check --target 1.34");
    assert_eq!(findings.len(), 2, "{findings:?}");
    assert!(findings.iter().all(|finding| finding["fix"] == "safe"), "{findings:?}");
    assert!(
        repo.findings("fix --target 1.34")
            .iter()
            .all(|finding| finding["fixed"] == true)
    );
    assert!(repo.findings("check --target 1.34").is_empty());
}
