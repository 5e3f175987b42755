//! The values with which a chart is deployed: `--values`, Flux, Argo CD, kustomize and helmfile.

use crate::support::{Repo, word};

const TEMPLATE: &str = "charts/shop/templates/scaler.yaml";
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
const OLD: &str = "\
metrics:
  - type: Resource
    resource:
      name: cpu
      targetAverageUtilization: 60 # busy
";
const NEW: &str = "\
metrics:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: 60 # busy
";
const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
spec:
  chart:
    spec:
      chart: ./charts/shop
      sourceRef: {kind: GitRepository, name: fleet}
";
const PATCH: &str = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: shop\nspec:\n";
const APPLICATION: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: charts/shop
    helm:
";
const FROM_CONFIG_MAP: &str = "  valuesFrom:\n    - {kind: ConfigMap, name: shop}\n";
const FIX: &str = "fix --target 1.34";

/// Puts the values where a line has `VALUES`, at that line's depth.
fn filled(text: &str, values: &str) -> String {
    let fill = |line: &str| match line.strip_suffix("VALUES\n") {
        Some(margin) => values.lines().map(|line| format!("{margin}{line}\n")).collect(),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(fill).collect()
}

fn repository(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new(&[
        ("charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("charts/shop/values.yaml", "metrics: []\n"),
        (TEMPLATE, SCALER),
    ]);
    for (name, text) in files {
        repo.write(name, filled(text, OLD));
    }
    repo
}

fn with_converted_chart(files: &[(&str, &str)]) -> Repo {
    let repo = repository(files);
    repo.write(TEMPLATE, SCALER.replace("v2beta1", "v2"));
    repo
}

/// The values move with the chart, or else after it.
#[track_caller]
fn assert_migrated(arguments: &str, files: &[(&str, &str)]) {
    for repo in [repository(files), with_converted_chart(files)] {
        assert_eq!(repo.run(&format!("check --target 1.34 {arguments}")).code, 1);
        let run = repo.run(&format!("{FIX} {arguments}"));
        assert_eq!(run.code, 0, "{}{}", run.out, run.err);
        assert_eq!(repo.read(TEMPLATE), SCALER.replace("v2beta1", "v2"));
        for (name, text) in files {
            assert_eq!(repo.read(name), filled(text, NEW));
        }
    }
}

/// Nothing changes, and the chart's finding says why.
#[track_caller]
fn assert_held(fix: &str, reason: &str, files: &[(&str, &str)]) {
    let repo = repository(files);
    let before = repo.files();
    let findings = repo.findings(FIX);
    let finding = findings
        .iter()
        .find(|found| word(found, "rule") == "api/hpa-v2beta1")
        .unwrap();
    assert_eq!(word(finding, "fix"), fix, "{finding}");
    assert!(word(finding, "message").contains(reason), "{finding}");
    assert_eq!(repo.files(), before);
}

#[track_caller]
fn assert_only_chart_moves(files: &[(&str, &str)]) {
    let repo = repository(files);
    assert_eq!(repo.run(FIX).code, 0);
    assert_eq!(repo.read(TEMPLATE), SCALER.replace("v2beta1", "v2"));
    for (name, text) in files {
        assert_eq!(repo.read(name), filled(text, OLD));
    }
}

#[test]
fn named_files_move_with_the_one_chart() {
    let files = [("a.yaml", "VALUES\n"), ("deep/b", "# mine\nVALUES\n")];
    assert_migrated("--values a.yaml --values deep/b charts/shop", &files);
    assert_migrated("--values a.yaml --values deep/b", &files);
}

#[test]
fn named_files_need_one_chart() {
    let repo = repository(&[("a.yaml", "VALUES\n"), ("charts/other/Chart.yaml", "name: other\n")]);
    let before = repo.files();
    for (arguments, message) in [
        (
            "--values a.yaml charts",
            "both charts/other/Chart.yaml and charts/shop/Chart.yaml",
        ),
        ("--values a.yaml a.yaml", "hold none"),
        ("--values b.yaml charts/shop", "cannot read b.yaml"),
        ("--values charts/other charts/shop", "takes a file"),
        ("--values a.yaml -", "cannot be combined"),
    ] {
        let run = repo.run(&format!("{FIX} {arguments}"));
        assert!(run.code == 2 && run.err.contains(message), "{arguments}: {}", run.err);
    }
    assert_eq!(repo.files(), before);
}

#[test]
fn a_values_file_counts_at_any_depth_of_the_chart() {
    assert_migrated("", &[("charts/shop/envs/eu/prod/blue/own.yaml", "VALUES\n")]);
}

#[test]
fn the_values_of_a_helm_release_move() {
    let inline = format!("{RELEASE}  values:\n    replicas: 2\n    VALUES\n  interval: 5m\n");
    assert_migrated("", &[("apps/shop.yaml", &inline)]);
    assert_migrated("", &[("apps/shop.yaml", &format!("{inline}---\n{inline}"))]);
    assert_migrated("apps/shop.yaml", &[("apps/shop.yaml", &inline)]);
    let of_chart = format!("{RELEASE}      valuesFiles: [envs/prod.yaml]\n");
    assert_migrated("", &[("apps/shop.yaml", &of_chart), ("envs/prod.yaml", "VALUES\n")]);

    let release = format!("{RELEASE}{FROM_CONFIG_MAP}");
    let stored = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  values.yaml: |\n    VALUES\n";
    assert_migrated("", &[("apps/shop.yaml", &release), ("apps/settings.yaml", stored)]);
    let generator = "resources: [shop.yaml]\nconfigMapGenerator:\n  - name: shop\n    files: [values.yaml=own.yaml]\n";
    assert_migrated(
        "",
        &[
            ("apps/shop.yaml", &release),
            ("apps/kustomization.yaml", generator),
            ("apps/own.yaml", "VALUES\n"),
        ],
    );
}

#[test]
fn the_values_in_a_patch_move() {
    let base = [
        ("base/shop.yaml", RELEASE),
        ("base/kustomization.yaml", "resources: [shop.yaml]\n"),
    ];
    let patch = format!("{PATCH}  values:\n    VALUES\n");
    let listed = "resources: [../base]\npatches:\n  - path: shop.yaml\n";
    assert_migrated(
        "",
        &[
            base[0],
            base[1],
            ("prod/kustomization.yaml", listed),
            ("prod/shop.yaml", &patch),
        ],
    );
    let inline = "resources: [../base]\npatches:\n  - target: {kind: HelmRelease, name: shop}\n    patch: |\n      \
        kind: HelmRelease\n      metadata: {name: any}\n      spec:\n        values:\n          VALUES\n";
    assert_migrated("", &[base[0], base[1], ("prod/kustomization.yaml", inline)]);
    let operation = "resources: [../base]\npatches:\n  - target: {kind: HelmRelease, name: shop}\n    patch: |\n      \
        - {op: add, path: /spec/values/metrics/0/resource/targetAverageUtilization, value: 70}\n";
    assert_held(
        "none",
        "by hand",
        &[base[0], base[1], ("prod/kustomization.yaml", operation)],
    );
}

#[test]
fn a_file_takes_its_own_fixes_and_those_of_its_values() {
    let old = format!(
        "{}  interval: 5m\n  values:\n    VALUES\n",
        RELEASE.replace("/v2\n", "/v2beta2\n")
    );
    let repo = repository(&[("apps/shop.yaml", &old)]);
    assert_eq!(repo.run(&format!("{FIX} --target flux=2.8")).code, 0);
    assert_eq!(repo.read("apps/shop.yaml"), filled(&old.replace("v2beta2", "v2"), NEW));
}

#[test]
fn flux_is_said_to_need_a_new_version_of_the_chart() {
    let says_so = |release: &str| {
        let run = repository(&[("apps/shop.yaml", &format!("{release}  values:\n    VALUES\n"))]).run(FIX);
        run.out.contains("only with a new `version`")
    };
    assert!(says_so(RELEASE));
    assert!(!says_so(&format!("{RELEASE}      reconcileStrategy: Revision\n")));
}

#[test]
fn the_values_of_an_application_move() {
    for values in ["values: |", "valuesObject:"] {
        assert_migrated(
            "",
            &[(
                "apps/shop.yaml",
                &format!("{APPLICATION}      {values}\n        VALUES\n"),
            )],
        );
    }
    for file in ["../../envs/prod.yaml", "/envs/prod.yaml", "$fleet/envs/prod.yaml"] {
        let application = format!("{APPLICATION}      valueFiles: [{file}]\n");
        assert_migrated("", &[("apps/shop.yaml", &application), ("envs/prod.yaml", "VALUES\n")]);
    }
}

#[test]
fn parameters_get_new_names() {
    let parameters = |last: &str| {
        let common = "        - name: metrics[0].type\n          value: Resource\n        \
            - name: metrics[0].resource.name\n          value: cpu\n";
        format!("{APPLICATION}      parameters:\n{common}{last}          value: \"60\"\n")
    };
    let old = parameters("        - name: metrics[0].resource.targetAverageUtilization\n");
    let repo = repository(&[("apps/shop.yaml", &old)]);
    assert_eq!(repo.run(FIX).code, 0);
    assert_eq!(
        repo.read("apps/shop.yaml"),
        parameters(
            "        - name: metrics[0].resource.target.type\n          value: Utilization\n        \
             - name: metrics[0].resource.target.averageUtilization\n"
        )
    );
    let over_a_list = format!("{old}      valuesObject:\n        VALUES\n");
    assert_held("none", "by hand", &[("apps/shop.yaml", &over_a_list)]);
}

#[test]
fn the_values_of_helm_charts_move() {
    let kustomization = "helmCharts:\n  - name: shop\n    valuesFile: own.yaml\n    valuesInline:\n      VALUES\n";
    assert_migrated("", &[("kustomization.yaml", kustomization), ("own.yaml", "VALUES\n")]);
}

#[test]
fn the_values_of_a_helmfile_move() {
    let helmfile = "releases:\n  - name: shop\n    namespace: {{ env \"TEAM\" }}\n    chart: ./charts/{{ .Release.Name }}\n    \
        values:\n      - envs/{{ .Release.Name }}.yaml\n      - envs/more.yaml.gotmpl\n      - replicas: 2\n        VALUES\n";
    let template = "host: {{ .Values.host }}.example.com\nVALUES\n";
    assert_migrated(
        "",
        &[
            ("helmfile.yaml", helmfile),
            ("envs/shop.yaml", "VALUES\n"),
            ("envs/more.yaml.gotmpl", template),
        ],
    );
}

#[test]
fn a_release_template_of_a_helmfile_names_its_values() {
    let helmfile = "templates:\n  usual: &usual\n    values: [\"envs/{{`{{ .Release.Name }}`}}.yaml\"]\n\
        releases:\n  - name: shop\n    chart: ./charts/shop\n    <<: *usual\n";
    assert_migrated("", &[("helmfile.yaml", helmfile), ("envs/shop.yaml", "VALUES\n")]);
}

#[test]
fn values_that_cannot_follow_hold_the_chart() {
    let helmfile = "releases:\n  - {name: shop, chart: ./charts/shop, values: [own.yaml.gotmpl]}\n";
    let template = |text| [("helmfile.yaml", helmfile), ("own.yaml.gotmpl", text)];
    assert_held(
        "none",
        "by hand",
        &template("{{- if .Values.busy }}\nVALUES\n{{- end }}\n"),
    );
    assert_held(
        "unsafe",
        "cannot be read whole",
        &template("metrics:\n{{ toYaml .Values.metrics | indent 2 }}\n"),
    );

    let computed = format!("{RELEASE}  values: ${{all}}\n");
    assert_held("unsafe", "cannot be read whole", &[("apps/shop.yaml", &computed)]);

    let shared = "releases:\n  - {name: shop, chart: ./charts/shop, values: [own.yaml]}\n  \
        - {name: cache, chart: public/cache, values: [own.yaml]}\n";
    assert_held(
        "none",
        "another chart",
        &[("helmfile.yaml", shared), ("own.yaml", "VALUES\n")],
    );

    let release = format!("{RELEASE}{}", FROM_CONFIG_MAP.replace("ConfigMap", "Secret"));
    // It is `metrics: [{type: Pods, pods: {metricName: a, targetAverageValue: 1}}]`.
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\ndata:\n  values.yaml: \
        bWV0cmljczogW3t0eXBlOiBQb2RzLCBwb2RzOiB7bWV0cmljTmFtZTogYSwgdGFyZ2V0QXZlcmFnZVZhbHVlOiAxfX1d\n";
    assert_held(
        "none",
        "encoded",
        &[("apps/shop.yaml", &release), ("apps/secret.yaml", secret)],
    );

    let branch = APPLICATION.replace("    helm:", "    targetRevision: prod\n    helm:");
    let application = format!("{branch}      valuesObject:\n        VALUES\n");
    assert_held("unsafe", "another branch", &[("apps/shop.yaml", &application)]);
}

#[test]
fn values_for_a_chart_from_elsewhere_stay() {
    let release = format!("{RELEASE}  values:\n    VALUES\n");
    assert_only_chart_moves(&[("apps/shop.yaml", &release.replace("GitRepository", "HelmRepository"))]);
    let tag = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: fleet}\n\
        spec: {url: 'https://example.com/fleet', ref: {tag: v1.0.0}}\n";
    assert_only_chart_moves(&[("apps/shop.yaml", &release), ("apps/source.yaml", tag)]);
    let pinned = APPLICATION.replace("    helm:", "    targetRevision: v1.0.0\n    helm:");
    assert_only_chart_moves(&[("apps/shop.yaml", &format!("{pinned}      values: |\n        VALUES\n"))]);
}

#[test]
fn old_values_that_no_known_user_gives_hold_the_chart() {
    let of_apps = format!("{APPLICATION}      values: {{{{ toYaml .Values.shop | quote }}}}\n");
    let renamed = format!("{RELEASE}{}", FROM_CONFIG_MAP.replace("shop", "prod-shop"));
    let stored = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata:\n  values.yaml: |\n    VALUES\n";
    // It is `metrics: [{type: Pods, pods: {metricName: a, targetAverageValue: 1}}]`.
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: other}\ndata:\n  values.yaml: \
        bWV0cmljczogW3t0eXBlOiBQb2RzLCBwb2RzOiB7bWV0cmljTmFtZTogYSwgdGFyZ2V0QXZlcmFnZVZhbHVlOiAxfX1d\n";
    let replaced = "replacements:\n  - source: {kind: ConfigMap, name: a, fieldPath: data.b}\n    \
        targets: [{select: {kind: HelmRelease}, fieldPaths: [spec.values.metrics]}]\n";
    let unplaced = format!("{APPLICATION}      valuesObject:\n        VALUES\n").replace("charts/shop", "unset");
    let layouts: [&[(&str, &str)]; 11] = [
        &[("envs/prod.yaml", "VALUES\n")],
        &[(
            "deploy.sh",
            "helm upgrade shop charts/shop --set 'metrics[0].resource.targetAverageUtilization=70'\n",
        )],
        &[(
            "Makefile",
            "up:\n\thelm upgrade shop charts/shop --set-json 'metrics=[{\"pods\":{\"metricName\":\"a\"}}]'\n",
        )],
        &[(
            "main.tf",
            "values = [yamlencode({\n  metrics = [{ resource = { targetAverageUtilization = 70 } }]\n})]\n",
        )],
        &[(
            "charts/shop/.argocd-source.yaml",
            "helm:\n  valuesObject:\n    VALUES\n",
        )],
        &[
            ("apps/values.yaml", "shop:\n  VALUES\n"),
            ("apps/Chart.yaml", "apiVersion: v2\nname: apps\nversion: 1.0.0\n"),
            ("apps/templates/shop.yaml", &of_apps),
        ],
        &[("apps/settings.yaml", stored), ("apps/shop.yaml", &renamed)],
        &[("apps/secret.yaml", secret)],
        &[("apps/kustomization.yaml", replaced)],
        &[("apps/shop.yaml", &unplaced)],
        &[
            ("common.yaml", "VALUES\n"),
            ("own.yaml.gotmpl", "{{ readFile \"common.yaml\" }}\n"),
            (
                "helmfile.yaml",
                "releases:\n  - {name: shop, chart: ./charts/shop, values: [own.yaml.gotmpl]}\n",
            ),
        ],
    ];
    for files in layouts {
        assert_held("unsafe", &format!("`{}` seems to set", files[0].0), files);
    }
}

#[test]
fn other_tools_files_in_the_chart_hold_it() {
    for (name, text) in [
        ("charts/shop/fleet.yaml", "helm:\n  values:\n    VALUES\n"),
        ("charts/shop/stages.yaml", "prod:\n  VALUES\n"),
        ("charts/shop/values.yaml.tpl", "VALUES\n"),
    ] {
        assert_held("unsafe", &format!("`{name}` seems to"), &[(name, text)]);
    }
}

#[test]
fn a_version_that_loose_values_pick_holds_the_chart() {
    let template = SCALER.replace("autoscaling/v2beta1", "{{ .Values.api }}").replace(
        "    {{- toYaml .Values.metrics | nindent 4 }}\n",
        &filled("  VALUES\n", OLD).replace("  metrics:\n", ""),
    );
    let chart = [
        (TEMPLATE, &*template),
        ("charts/shop/values.yaml", "api: autoscaling/v2beta1\n"),
    ];
    for file in [
        ("envs/prod.yaml", "api: autoscaling/v2beta1\n"),
        (
            "deploy.sh",
            "helm upgrade a charts/shop --set a=b,api=autoscaling/v2beta1\n",
        ),
        (
            "main.tf",
            "resource \"helm_release\" \"a\" {\n  set {\n    name = \"api\"\n    value = \"autoscaling/v2beta1\"\n  }\n}\n",
        ),
    ] {
        assert_held(
            "unsafe",
            &format!("`{}` seems to hold", file.0),
            &[chart[0], chart[1], file],
        );
    }
    let other = ("charts/cart/Chart.yaml", "apiVersion: v2\nname: cart\nversion: 1.0.0\n");
    let repo = repository(&[
        chart[0],
        chart[1],
        other,
        ("envs/cart.yaml", "api: autoscaling/v2beta1\n"),
    ]);
    assert_eq!(repo.run(FIX).code, 0);
    assert_eq!(repo.read(chart[1].0), "api: autoscaling/v2\n");
}

#[cfg(unix)]
#[test]
fn the_values_of_a_chart_that_links_to_this_one_hold_it() {
    let repo = repository(&[
        ("all/Chart.yaml", "apiVersion: v2\nname: all\nversion: 1.0.0\n"),
        ("all/values.yaml", "shop:\n  VALUES\n"),
    ]);
    std::fs::create_dir(repo.path("all/charts")).unwrap();
    std::os::unix::fs::symlink("../../charts/shop", repo.path("all/charts/shop")).unwrap();
    assert!(repo.run(FIX).out.contains("`all/values.yaml` seems to set"));
    assert_eq!(repo.read(TEMPLATE), SCALER);
}

#[cfg(unix)]
#[test]
fn a_file_that_another_chart_links_to_takes_no_part_of_a_fix() {
    for name in ["values.yaml", "values-prod.yaml"] {
        let repo = repository(&[
            (&format!("charts/shop/{name}"), "VALUES\n"),
            ("charts/cart/Chart.yaml", "apiVersion: v2\nname: cart\nversion: 1.0.0\n"),
        ]);
        std::os::unix::fs::symlink(format!("../shop/{name}"), repo.path(&format!("charts/cart/{name}"))).unwrap();
        assert!(repo.run(FIX).out.contains(&format!("has `{name}` through a link")));
        assert_eq!(repo.read(TEMPLATE), SCALER);
    }
}

#[test]
fn a_named_template_that_a_missing_dependency_may_share_stays() {
    let metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: cache, version: 1.0.0}]\n";
    for (name, code) in [("hpa.apiVersion", 1), ("shop.hpa.apiVersion", 0)] {
        let template = SCALER.replace("autoscaling/v2beta1", &format!("{{{{ include \"{name}\" . }}}}"));
        let helper = format!("{{{{- define \"{name}\" -}}}}autoscaling/v2beta1{{{{- end -}}}}\n");
        let repo = repository(&[
            ("charts/shop/Chart.yaml", metadata),
            ("charts/shop/templates/_helpers.tpl", &helper),
            (TEMPLATE, &template),
        ]);
        assert_eq!(repo.run(FIX).code, code, "{name}");
    }
}

#[test]
fn a_values_file_that_a_published_chart_gets_stays() {
    let own = ("charts/shop/values-prod.yaml", "VALUES\n");
    let helmfile =
        "releases:\n  - {name: a, chart: public/shop, version: 1.0.0, values: [charts/shop/values-prod.yaml]}\n";
    assert_held("none", "another revision", &[own, ("helmfile.yaml", helmfile)]);
    let script = "helm upgrade a public/shop --version 1.0.0 \\\n  -f charts/shop/values-prod.yaml\n";
    assert_held("unsafe", "a published version", &[own, ("deploy.sh", script)]);
    for user in [
        (
            "deploy.sh",
            "helm upgrade a public/shop --version 1.0.0 -f charts/shop/values-$1.yaml\n",
        ),
        (
            "main.tf",
            "resource \"helm_release\" \"a\" {\n  repository = \"https://example.com\"\n  \
             values = [file(\"charts/shop/values-prod.yaml\")]\n}\n",
        ),
        (
            "skaffold.yaml",
            "deploy:\n  helm:\n    releases: [{remoteChart: public/shop, valuesFiles: [charts/shop/values-prod.yaml]}]\n",
        ),
        (
            "play.yml",
            "- kubernetes.core.helm: {chart_ref: public/shop, chart_version: 1.0.0, values_files: [charts/shop/values-prod.yaml]}\n",
        ),
    ] {
        assert_held("unsafe", "a published version", &[own, user]);
    }
    let other = ("charts/cart/Chart.yaml", "apiVersion: v2\nname: cart\nversion: 1.0.0\n");
    let script = "helm upgrade a charts/cart -f charts/shop/values-prod.yaml\n";
    assert_held("unsafe", "another chart", &[own, other, ("deploy.sh", script)]);
}

#[test]
fn text_that_gives_no_old_values_holds_nothing() {
    let scaler =
        "apiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\nmetadata: {name: a}\nspec:\n  VALUES\n";
    assert_only_chart_moves(&[
        ("envs/new.yaml", NEW),
        (
            "envs/other.yaml",
            "metrics:\n  enabled: true\n# targetAverageUtilization: 60\n",
        ),
        ("README.md", "VALUES\n"),
        (
            "plain/custom.yaml",
            "apiVersion: example.com/v1\nkind: Pool\nspec:\n  VALUES\n",
        ),
        ("plain/scaler.yaml", &format!("# kubelift: ignore-file\n{scaler}")),
        (
            "charts/other/Chart.yaml",
            "apiVersion: v2\nname: other\nversion: 1.0.0\n",
        ),
        ("charts/other/values.yaml", "VALUES\n"),
    ]);
}

#[test]
fn doubt_about_the_revision_holds_the_chart() {
    let release = format!("{RELEASE}  values:\n    VALUES\n");
    let source = |reference: &str| {
        format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: fleet}}\n\
             spec: {{url: 'https://example.com/fleet', ref: {{{reference}}}}}\n"
        )
    };
    let (main, tag) = (source("branch: main"), source("tag: v1.0.0"));
    let application = |revision: &str| {
        let pinned = APPLICATION.replace("    helm:", &format!("    targetRevision: {revision}\n    helm:"));
        format!("{pinned}      valuesObject:\n        VALUES\n")
    };
    let by_operation = "resources: [shop.yaml]\npatches:\n  - target: {kind: Application}\n    patch: |\n      \
        - {op: replace, path: /spec/source/targetRevision, value: v1.0.0}\n";
    let by_replacement = "resources: [shop.yaml]\nreplacements:\n  - source: {kind: ConfigMap, name: a}\n    \
        targets: [{select: {kind: GitRepository}, fieldPaths: [spec.ref.tag]}]\n";
    let lent = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  sources:\n    \
        - {path: charts/shop, helm: {valueFiles: [$own/prod.yaml]}}\n    - {ref: own, targetRevision: v1.0.0}\n";
    let layouts: [&[(&str, &str)]; 6] = [
        &[("shop.yaml", &application("'${revision}'"))],
        &[
            ("shop.yaml", &application("main")),
            ("kustomization.yaml", by_operation),
        ],
        &[("shop.yaml", &release), ("kustomization.yaml", by_replacement)],
        &[("shop.yaml", &release), ("a/git.yaml", &main), ("b/git.yaml", &tag)],
        &[("shop.yaml", &release), ("git.yaml", &source("tag: '${tag}'"))],
        &[("shop.yaml", lent), ("prod.yaml", "VALUES\n")],
    ];
    for files in layouts {
        assert_held("unsafe", "another branch", files);
    }
}

#[test]
fn no_report_shows_the_values_in_a_secret() {
    let release = format!("{RELEASE}{}", FROM_CONFIG_MAP.replace("ConfigMap", "Secret"));
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\nstringData:\n  values.yaml: \
        '{word: sesame, metrics: [{type: Pods, pods: {metricName: a, targetAverageValue: 1}}]}'\n";
    let files = [("apps/shop.yaml", &*release), ("apps/secret.yaml", secret)];
    for repo in [repository(&files), with_converted_chart(&files)] {
        for command in ["check", "diff --format markdown", "check --format sarif"] {
            let run = repo.run(&format!("{command} --target 1.34"));
            assert_eq!(run.code, 1);
            assert!(!run.out.contains("sesame"), "{}", run.out);
        }
    }
}

#[test]
fn a_fork_may_have_another_chart() {
    let application =
        format!("{APPLICATION}      valuesObject:\n        VALUES\n").replace("com/fleet", "com/team/fleet");
    let fix_with = |remote: &str| {
        let repo = repository(&[("shop.yaml", &application)]);
        repo.write(".git/config", format!("[remote \"origin\"]\n\turl = {remote}\n"));
        repo.run(FIX).code
    };
    assert_eq!(fix_with("git@ssh.example.com:Team/fleet"), 0);
    assert_eq!(fix_with("https://example.com/mine/fleet.git"), 1);
}

#[test]
fn a_finding_in_values_stands_at_their_line_and_can_be_silenced() {
    let application = format!("{APPLICATION}      values: |\n        a: 1\n        VALUES\n");
    let repo = with_converted_chart(&[("apps/shop.yaml", &application)]);
    let of_values = |repo: &Repo| repo.places("check --target 1.34 --select api/half-migrated");
    assert_eq!(of_values(&repo), ["apps/shop.yaml:12 api/half-migrated"]);
    let silenced = format!("# kubelift: ignore-file[api/half-migrated]\n{application}");
    assert!(of_values(&with_converted_chart(&[("apps/shop.yaml", &silenced)])).is_empty());
}

#[test]
fn a_run_on_values_alone_tells_of_a_move_that_is_held_back() {
    let repo = repository(&[("charts/shop/prod-values.yaml", "VALUES\n")]);
    std::fs::remove_dir(repo.path(".git")).unwrap();
    assert_eq!(
        repo.places("check --target 1.34 charts/shop/prod-values.yaml"),
        ["charts/shop/prod-values.yaml:1 api/values-override"]
    );
}

#[test]
fn a_value_that_a_template_computes_for_an_application_holds_the_fix() {
    let autoscaler = "apiVersion: autoscaling/v2beta1\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: shop\nspec:\n  \
                      maxReplicas: 3\n  scaleTargetRef: {kind: Deployment, name: shop}\n  metrics:\n  \
                      {{- toYaml .Values.metrics | nindent 2 }}\n";
    for (key, fix) in [("metrics", "unsafe"), ("other", "safe")] {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: shop\n    helm:\n      \
             valuesObject:\n        {key}: {{{{ toJson .Values.scaling }}}}\n"
        );
        let repo = Repo::new(&[
            ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
            ("shop/values.yaml", "metrics: []\n"),
            ("shop/templates/hpa.yaml", autoscaler),
            ("apps/Chart.yaml", "apiVersion: v2\nname: apps\nversion: 1.0.0\n"),
            ("apps/templates/shop.yaml", &application),
        ]);
        assert_eq!(
            repo.findings("check --target 1.34 --select api/hpa-v2beta1")[0]["fix"],
            fix
        );
    }
}

#[test]
fn a_chart_that_may_come_from_elsewhere_or_is_read_around_is_held() {
    let release = |rest: &str| format!("releases:\n  - name: shop\n    values: [own.yaml]\n{rest}");
    let either = |one: &str, other: &str| {
        format!(
            "    {{{{- if .Values.dev }}}}\n    chart: {one}\n    {{{{- else }}}}\n    chart: {other}\n    {{{{- end }}}}\n"
        )
    };
    for rest in [
        either("./charts/shop", "public/shop"),
        either("public/shop", "./charts/shop"),
        "    chart: {{ .Values.chart }}\n".to_owned(),
        "    chart: public/other\n    dependencies: [{chart: ./charts/shop}]\n".to_owned(),
        "    chart: ./charts/shop\n  - name: other\n    chart: public/other\n    set:\n      - name: a\n        \
         value: {{ (first .Values.metrics.all).resource.targetAverageUtilization }}\n"
            .to_owned(),
    ] {
        let files = [("helmfile.yaml", &*release(&rest)), ("own.yaml", "VALUES\n")];
        assert_held("unsafe", "seems to set", &files);
    }
    let pulled = "helmCharts:\n  - name: shop\n    repo: https://charts.example.com\n    version: 2.0.0\n    \
        valuesInline:\n      VALUES\n";
    assert_held("unsafe", "may be deployed with", &[("kustomization.yaml", pulled)]);

    let stored = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\nimmutable: true\n\
        data:\n  values.yaml: |\n    VALUES\n";
    let release = format!("{RELEASE}{FROM_CONFIG_MAP}");
    assert_held(
        "none",
        "immutable",
        &[("apps/shop.yaml", &release), ("apps/stored.yaml", stored)],
    );
}

#[test]
fn a_patch_of_a_helmfile_holds_the_chart() {
    let helmfile = "releases:\n  - name: shop\n    chart: ./charts/shop\n    strategicMergePatches:\n      \
        - {apiVersion: autoscaling/v2beta1, kind: HorizontalPodAutoscaler, metadata: {name: shop}, spec: {maxReplicas: 9}}\n";
    assert_held("unsafe", "may patch it", &[("helmfile.yaml", helmfile)]);
}

#[test]
fn values_in_a_program_hold_the_chart() {
    for program in [
        (
            "index.ts",
            "chart({values: {metrics: [{resource: {targetAverageUtilization: 60}}]}});\n",
        ),
        (
            "apps.toml",
            "[apps.shop.set]\n\"metrics[0].resource.targetAverageUtilization\" = \"60\"\n",
        ),
        (
            "main.go",
            "helm.Install(Map{\"metrics\": List{Map{\"targetAverageUtilization\": 60}}})\n",
        ),
    ] {
        assert_held("unsafe", "seems to set", &[program]);
    }
    assert_only_chart_moves(&[(
        "main.go",
        "a := Map{\"metrics\": Map{\"targetAverageUtilization\": 60}}\n",
    )]);
}

#[test]
fn values_that_a_script_takes_from_any_file_hold_the_chart() {
    let script = (
        "ci/deploy.sh",
        "helm install shop charts/shop -f \"$ROOT/envs/shop.prod\"\n",
    );
    assert_held("unsafe", "seems to set", &[script, ("envs/shop.prod", "VALUES\n")]);
    assert_only_chart_moves(&[script, ("envs/shop.prod", "replicas: 2\n")]);
    let with_json = |name: &str| format!("helm install shop charts/shop --set-json \"{name}=$(./settings)\"\n");
    assert_held("unsafe", "seems to set", &[("a.sh", &with_json("metrics"))]);
    assert_only_chart_moves(&[("a.sh", &with_json("metric"))]);
}

#[test]
fn values_in_an_immutable_generator_hold_the_chart() {
    let generator = "generatorOptions: {disableNameSuffixHash: true}\nconfigMapGenerator:\n  - name: shop\n    \
        files: [values.yaml=own.yaml]\n    options: {immutable: true}\n";
    let files = [
        ("apps/shop.yaml", &*format!("{RELEASE}{FROM_CONFIG_MAP}")),
        ("apps/kustomization.yaml", generator),
        ("apps/own.yaml", "VALUES\n"),
    ];
    assert_held("none", "immutable", &files);
}
