//! Patches that scripts and other tools add to a build, and selectors that reach generated objects.

use crate::support::{Repo, word};

const INGRESS: &str = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: shop\n\
    spec:\n  backend: {serviceName: shop, servicePort: 80}\n";
const BUDGET: &str = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: shop}\n\
    spec: {minAvailable: 1, selector: {matchLabels: {app: shop}}}\n";
const OPERATION: &str = "- {op: replace, path: /spec/backend/serviceName, value: live}\n";
const JSON: &str = r#"'[{"op":"replace","path":"/spec/backend/serviceName","value":"live"}]'"#;
const MERGE: &str = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: shop}\n\
    spec: {minAvailable: 2}\n";

fn repository(object: &str, files: &[(&str, &str)]) -> Repo {
    let base = [
        ("base/kustomization.yaml", "resources: [object.yaml]\n"),
        ("base/object.yaml", object),
        ("live/kustomization.yaml", "resources: [../base]\n"),
    ];
    Repo::new(&[&base, files].concat())
}

#[track_caller]
fn assert_fix(expected: &str, object: &str, files: &[(&str, &str)]) {
    let findings = repository(object, files).findings("check --target 1.34");
    let of_base = findings.iter().find(|found| word(found, "path") == "base/object.yaml");
    assert_eq!(word(of_base.unwrap(), "fix"), expected, "{files:?}");
}

#[test]
fn an_operation_on_a_field_that_moves_holds_the_move_in_any_file() {
    let terraform = format!("patches {{\n  patch = <<-EOF\n    {OPERATION}  EOF\n}}\n");
    for file in [
        ("live/more.yaml", OPERATION),
        ("main.tf", &terraform),
        (
            "encoded.tf",
            "a = jsonencode([{\n  op = \"add\"\n  path = \"/spec\"\n  value = {\n    backend = {\n      \
             serviceName = \"live\"\n      servicePort = 80\n    }\n  }\n}])\n",
        ),
        ("Makefile", &format!("live:\n\ttool --patch {JSON}\n")),
        ("deploy.py", "ops = [dict(op='remove', path='/spec/backend')]\n"),
    ] {
        assert_fix("unsafe", INGRESS, &[file]);
        assert_fix("safe", BUDGET, &[file]);
    }
    let live = format!("kubectl patch ingress shop --type json -p {JSON}\n");
    assert_fix("safe", INGRESS, &[("deploy.sh", &live)]);
}

#[test]
fn a_command_holds_what_its_target_names() {
    for (flags, fix) in [
        (
            "--version v1beta1 \\\n  --kind PodDisruptionBudget --name shop",
            "unsafe",
        ),
        ("--version $API --kind PodDisruptionBudget", "unsafe"),
        ("--version v1beta1 --kind PodDisruptionBudget --name other", "safe"),
        ("--version v1beta1 --kind CronJob", "safe"),
        ("--kind Service", "safe"),
    ] {
        let script = format!("kustomize edit add patch --path more.yaml {flags}\n");
        assert_fix(fix, BUDGET, &[("deploy.sh", &script)]);
    }
}

#[test]
fn an_unlisted_merge_patch_holds_its_object_unless_it_is_switched_off() {
    assert_fix("unsafe", BUDGET, &[("live/budget_patch.yaml", MERGE)]);
    for path in ["more.yaml", "$file"] {
        let script = format!("kustomize edit add patch --path {path}\n");
        assert_fix("unsafe", BUDGET, &[("live/more.yaml", MERGE), ("deploy.sh", &script)]);
    }
    let pipeline = "live:\n  script:\n  - yq -i '.patches += [{\"path\":\"more.yaml\"}]' kustomization.yaml\n";
    assert_fix("unsafe", BUDGET, &[("live/more.yaml", MERGE), ("ci.yml", pipeline)]);
    let switched_off = (
        "live/kustomization.yaml",
        "resources: [../base]\n#- budget_patch.yaml\n",
    );
    assert_fix("safe", BUDGET, &[("live/budget_patch.yaml", MERGE), switched_off]);
}

#[test]
fn a_command_may_join_a_base_to_a_component_or_an_overlay() {
    let patches = format!("patches:\n- target: {{kind: Ingress}}\n  patch: |\n    {OPERATION}");
    for (header, command) in [("kind: Component\n", "component ../more"), ("", "resource ../base")] {
        let more = ("more/kustomization.yaml", &*format!("{header}{patches}"));
        let script = format!("kustomize edit add {command}\n");
        assert_fix("safe", INGRESS, &[more]);
        assert_fix("unsafe", INGRESS, &[more, ("deploy.sh", &script)]);
    }
}

#[test]
fn a_patch_file_that_is_missing_holds_what_it_may_pick() {
    let overlay = "resources: [../base]\npatches: [{path: written-later.yaml}]\n";
    assert_fix("none", INGRESS, &[("live/kustomization.yaml", overlay)]);
}

#[test]
fn a_selector_with_no_kind_may_start_to_pick_what_no_file_shows() {
    for (more, fix) in [
        ("]\nconfigMapGenerator: [{name: shop}]", "unsafe"),
        ("]\nsecretGenerator: [{name: other}]", "safe"),
        (", https://git.example.invalid/a/b]", "unsafe"),
    ] {
        let overlay = format!(
            "resources: [../base{more}\npatches:\n- target: {{version: v1beta1, name: shop}}\n  patch: |\n    \
             - {{op: replace, path: /spec/minAvailable, value: 2}}\n"
        );
        assert_fix(fix, BUDGET, &[("live/kustomization.yaml", &overlay)]);
    }
}

#[test]
fn the_patch_file_of_an_application_lies_in_the_folder_that_it_deploys() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  source:\n    \
        path: base\n    kustomize: {patches: [{path: more.yaml, target: {kind: Ingress}}]}\n";
    let repo = repository(
        INGRESS,
        &[("apps/shop.yaml", application), ("base/more.yaml", OPERATION)],
    );
    repo.run("fix --target 1.34");
    assert!(
        repo.read("base/more.yaml")
            .contains("/spec/defaultBackend/service/name")
    );
}

#[test]
fn a_health_check_for_the_old_group_holds_the_move() {
    for (data, fix) in [
        (
            "resource.customizations: 'extensions/Ingress: {health.lua: a}'",
            "unsafe",
        ),
        ("resource.customizations.health.extensions_Ingress: a", "unsafe"),
        ("resource.customizations.health.networking.k8s.io_Ingress: a", "safe"),
    ] {
        let settings = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: argocd-cm}}\ndata:\n  {data}\n");
        assert_fix(fix, INGRESS, &[("settings.yaml", &settings)]);
    }
}

#[test]
fn a_branch_of_one_stage_may_not_have_the_moved_base() {
    for (branch, fix) in [("main", "safe"), ("production", "unsafe")] {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: shop}}\nspec:\n  source:\n    \
             path: base\n    targetRevision: {branch}\n    \
             kustomize: {{patches: [{{patch: {JSON}, target: {{kind: Ingress}}}}]}}\n"
        );
        assert_fix(fix, INGRESS, &[("apps/shop.yaml", &application)]);
    }
}

#[test]
fn an_old_version_that_a_replacement_takes_from_a_generator_is_found() {
    let overlay = "resources: [../base]\nconfigMapGenerator: [{name: apis, literals: [budget=policy/v1beta1]}]\n\
        replacements:\n- source: {kind: ConfigMap, fieldPath: data.budget}\n  \
        targets: [{select: {kind: PodDisruptionBudget}, fieldPaths: [apiVersion]}]\n";
    let repo = repository(
        &BUDGET.replace("v1beta1", "v1"),
        &[("live/kustomization.yaml", overlay)],
    );
    let findings = repo.findings("check --target 1.34");
    assert_eq!(word(&findings[0], "path"), "live/kustomization.yaml");
}

#[test]
fn a_reference_that_a_build_renames_is_still_a_valid_name() {
    let secret = "apiVersion: external-secrets.io/v1beta1\nkind: ExternalSecret\nmetadata: {name: shop}\n\
        spec: {secretStoreRef: {name: vault}}\n";
    let references = "nameReference:\n- kind: SecretStore\n  \
        fieldSpecs: [{kind: ExternalSecret, path: spec/secretStoreRef/name}]\n";
    let overlay = "resources: [../base]\nnamePrefix: live-\nconfigurations: [names.yaml]\n";
    let repo = repository(
        secret,
        &[("live/kustomization.yaml", overlay), ("live/names.yaml", references)],
    );
    assert_eq!(
        word(&repo.findings("check --target external-secrets=0.17")[0], "fix"),
        "safe"
    );
}

#[test]
fn a_patch_that_is_commented_out_has_only_warnings() {
    for (comment, severity) in [
        ("#- patches/budget.yaml", "warning"),
        ("# - path: ./patches/budget.yaml", "warning"),
        ("#- other/budget.yaml", "error"),
    ] {
        let kustomization = format!("resources: []\n{comment}\n");
        let repo = Repo::new(&[("kustomization.yaml", &kustomization), ("patches/budget.yaml", MERGE)]);
        assert_eq!(word(&repo.findings("check --target 1.34")[0], "severity"), severity);
    }
}

#[test]
fn a_patch_outside_a_build_holds_a_fix_that_shifts_its_list() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: shop}\nspec:\n  hostNetwork: true\n  containers:\n  - name: shop\n    \
        image: shop\n    command: [kube-scheduler, --port=0, --config=a]\n";
    for (kind, field, fix) in [
        ("Pod", "command/2", "unsafe"),
        ("Pod", "command/-", "safe"),
        ("Pod", "args/2", "safe"),
        ("Job", "command/2", "safe"),
    ] {
        let template = format!(
            "resources: [../base]\npatches:\n- target: {{kind: {kind}}}\n  patch: |\n    \
             - {{op: add, path: /spec/containers/0/{field}, value: --v=2}}\n"
        );
        assert_fix(fix, pod, &[("dev/kustomization.yaml.tpl", &template)]);
    }
}

#[test]
fn the_labels_of_a_build_that_is_made_hold_a_move_that_they_affect() {
    let empty = BUDGET.replace("{app: shop}", "{}");
    for file in [
        (
            "dev/kustomization.yaml.tpl",
            "resources: [../base]\ncommonLabels: {a: $A}\n",
        ),
        ("a.sh", "kustomize create --resources ../base --labels a:b\n"),
        ("a.sh", "argocd app create a --path live --kustomize-common-label a=b\n"),
        (
            "a.sh",
            "cat > dev/kustomization.yaml <<EOF\ncommonLabels: {a: b}\nEOF\n",
        ),
        (
            "a.tf",
            "data \"kustomization_overlay\" \"a\" {\n  common_labels = {}\n}\n",
        ),
    ] {
        assert_fix("unsafe", &empty, &[file]);
        assert_fix("safe", BUDGET, &[file]);
    }
    let other = (
        "dev/kustomization.yaml.tpl",
        "resources: [../other]\ncommonLabels: {a: b}\n",
    );
    assert_fix("safe", &empty, &[other]);
}

#[test]
fn a_template_in_any_language_holds_what_it_patches() {
    let template = "resources: [../base]\n{% if x %}\npatchesStrategicMerge:\n- more.yaml\n{% endif %}\n";
    assert_fix(
        "unsafe",
        BUDGET,
        &[("dev/kustomization.yaml.j2", template), ("dev/more.yaml", MERGE)],
    );
}

#[test]
fn a_replacement_outside_a_build_holds_a_fix_that_shifts_its_list() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: shop}\nspec:\n  hostNetwork: true\n  containers:\n  - name: shop\n    \
        image: shop\n    command: [kube-scheduler, --port=0, --config=a]\n";
    for (field, fix) in [
        ("0.command.2", "unsafe"),
        ("[name=shop].command.2", "unsafe"),
        ("*.command.2", "unsafe"),
        ("0.command.[=--config=a]", "safe"),
        ("0.image", "safe"),
    ] {
        let entry = format!(
            "- source: {{kind: ConfigMap}}\n  targets:\n  - select: {{kind: Pod}}\n    \
             fieldPaths: ['spec.containers.{field}']\n"
        );
        let template = format!("resources: [../base]\nreplacements:\n{entry}");
        assert_fix(fix, pod, &[("dev/kustomization.yaml.tpl", &template)]);
        assert_fix(fix, pod, &[("live/more.yaml", &entry)]);
    }
}

#[test]
fn a_command_may_change_what_a_target_picks() {
    for (target, command, fix) in [
        ("namespace: live", "set namespace live", "unsafe"),
        ("namespace: live", "set namespace \"$NS\"", "unsafe"),
        ("namespace: live", "set namespace other", "safe"),
        ("labelSelector: a=b", "add label a:b --without-selector", "unsafe"),
        ("annotationSelector: a=b", "set annotation a:b", "unsafe"),
        ("annotationSelector: a=b", "set annotation c:d", "safe"),
        ("name: live-.*", "set nameprefix live-", "unsafe"),
        ("kind: Ingress", "set namespace live", "safe"),
        (
            "kind: Ingress",
            "remove patch --kind Ingress --version v1beta1",
            "unsafe",
        ),
    ] {
        let overlay = format!("resources: [../base]\npatches:\n- target: {{{target}}}\n  patch: |\n    {OPERATION}");
        let script = format!("cd base && kustomize edit {command}\n");
        assert_fix(
            fix,
            INGRESS,
            &[("live/kustomization.yaml", &overlay), ("deploy.sh", &script)],
        );
    }
}

#[test]
fn a_reference_or_a_rule_that_a_json_patch_writes_is_fixed() {
    let scaler = "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: shop}\n\
        spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}\n";
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: shop}\n\
        spec: {path: ./other, interval: 1m, prune: false, sourceRef: {kind: GitRepository, name: fleet}}\n";
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: shop}\n\
        rules: [{apiGroups: [''], resources: [ingresses], verbs: [list]}]\n";
    let reference = "{apiVersion: extensions/v1beta1, kind: Deployment, name: shop}";
    let mut wrong = Vec::new();
    for (object, path, value, expected) in [
        (scaler, "/spec/scaleTargetRef", reference, "{apiVersion: apps/v1,"),
        (
            scaler,
            "/spec/scaleTargetRef/apiVersion",
            "apps/v1beta2",
            "value: apps/v1\n",
        ),
        (
            flux,
            "/spec/healthChecks",
            &format!("[{reference}]"),
            "{apiVersion: apps/v1,",
        ),
        (
            role,
            "/rules/-",
            "{apiGroups: [extensions], resources: [ingresses], verbs: [get]}",
            "[extensions, networking.k8s.io]",
        ),
        (
            role,
            "/rules/0/apiGroups",
            "[extensions]",
            "[extensions, networking.k8s.io]",
        ),
        (
            role,
            "/rules/0/apiGroups/-",
            "extensions",
            "path: /rules/0/apiGroups/-\n  value: networking.k8s.io",
        ),
    ] {
        let overlay = "resources: [../base]\npatches: [{path: more.yaml, target: {name: shop}}]\n";
        let patch = format!("- op: add\n  path: {path}\n  value: {value}\n");
        let repo = repository(
            object,
            &[("live/kustomization.yaml", overlay), ("live/more.yaml", &patch)],
        );
        repo.run("fix --target 1.34 --unsafe-fixes");
        let fixed = repo.read("live/more.yaml");
        if !fixed.contains(expected) {
            wrong.push((fixed, repo.findings("check --target 1.34")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn karmada_s_policies_hold_what_they_pick_or_override() {
    let policy =
        |spec: &str| format!("apiVersion: policy.karmada.io/v1alpha1\nkind: OverridePolicy\nspec:\n  {spec}\n");
    let picking = |name: &str| {
        policy(&format!(
            "resourceSelectors: [{{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, name: {name}}}]"
        ))
    };
    assert_fix("unsafe", BUDGET, &[("policy.yaml", &picking("shop"))]);
    assert_fix("safe", BUDGET, &[("policy.yaml", &picking("other"))]);
    let overriding = policy("plaintext: [{operator: replace, path: /spec/backend/serviceName, value: live}]");
    assert_fix("unsafe", INGRESS, &[("policy.yaml", &overriding)]);
    assert_fix("safe", BUDGET, &[("policy.yaml", &overriding)]);
}

const WORKLOAD: &str = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n  template:\n    \
    metadata: {labels: {app: shop}}\n    spec: {containers: [{name: a, image: a}]}\n";

#[test]
fn a_label_of_one_release_that_a_build_selects_by_holds_a_workload_back() {
    let patch = "patches:\n- target: {kind: Deployment}\n  patch: |\n    \
        - {op: add, path: /spec/template/metadata/labels/build, value: __build__}";
    for (entry, fix) in [
        ("commonLabels: {version: '${SHA}'}", "unsafe"),
        ("commonLabels: {version: VERSION}", "unsafe"),
        ("labels: [{pairs: {commit: a1}, includeSelectors: true}]", "unsafe"),
        (patch, "unsafe"),
        ("commonLabels: {version: v1}", "safe"),
        ("labels: [{pairs: {version: '${SHA}'}}]", "safe"),
        ("nameSuffix: -${ID}\ncommonLabels: {review: '${ID}'}", "safe"),
    ] {
        let overlay = format!("resources: [../base]\n{entry}\n");
        assert_fix(fix, WORKLOAD, &[("review/kustomization.yaml", &overlay)]);
    }
}

#[test]
fn an_option_that_anything_writes_into_a_kustomization_holds_a_workload_back() {
    for (file, fix) in [
        (
            ("a.sh", "yq -i '.commonLabels.env = \"a\"' live/kustomization.yaml\n"),
            "unsafe",
        ),
        (
            (
                "a.sh",
                "K=live/kustomization.yaml\nsed -i '1i commonLabels: {a: b}' $K\n",
            ),
            "unsafe",
        ),
        (
            ("a.py", "load('live/kustomization.yaml')['commonLabels'] = labels\n"),
            "unsafe",
        ),
        (
            ("a.sh", "yq -i '.images[0].newTag = \"a\"' live/kustomization.yaml\n"),
            "safe",
        ),
        (("a.sh", "# commonLabels are in kustomization.yaml\n"), "safe"),
    ] {
        assert_fix(fix, WORKLOAD, &[file]);
    }
}

#[test]
fn a_text_that_is_copied_into_a_build_is_held_back() {
    let listing = |name: &str| format!("resources: [{name}]\ncommonLabels: {{env: a}}\n");
    let (same, other) = (listing("object.yaml"), listing("all.yaml"));
    let (far, stale) = (
        "a/b/c/kustomization.yaml",
        ("a/b/c/all.yaml", "apiVersion: v1\nkind: Secret\n"),
    );
    let script = |text| ("a.sh", text);
    let bundle = [
        ("fleet.yaml", "kustomize: {dir: a}\n"),
        ("a/kustomization.yaml", "commonLabels: {env: a}\n"),
    ];
    for (files, fix) in [
        (&[("a/kustomization.yaml", &*same)][..], "unsafe"),
        (&[(far, &same), script("cp base/*.yaml a/b/c/")], "unsafe"),
        (
            &[(far, &other), script("envsubst <base/object.yaml >a/b/c/all.yaml")],
            "unsafe",
        ),
        (
            &[(far, &other), stale, script("kustomize build base >a/b/c/all.yaml")],
            "unsafe",
        ),
        (&bundle, "unsafe"),
        (&[(far, &same)], "safe"),
        (&[("a/kustomization.yaml", "resources: [object.yaml]\n")], "safe"),
        (&[(far, &other), script("cp base/*.yaml a/b/c/")], "safe"),
        (&[(far, &other), script("sops -d secret.yaml >a/b/c/all.yaml")], "safe"),
    ] {
        assert_fix(fix, WORKLOAD, files);
    }
    let repo = Repo::new(&[
        ("kustomization.yaml", &same),
        ("object.yaml", stale.1),
        ("object.yaml.template", WORKLOAD),
    ]);
    assert_eq!(word(&repo.findings("check --target 1.34")[0], "fix"), "unsafe");
}

#[test]
fn what_only_a_new_kustomize_needs_is_not_safely_written_for_an_old_one() {
    let patch = "resources: [../base]\npatchesStrategicMerge:\n- |\n  apiVersion: extensions/v1beta1\n  kind: Deployment\n  \
        metadata: {name: shop}\n  spec:\n    template:\n      spec:\n        containers:\n        - {name: b, image: b}\n";
    for overlay in [patch, "resources: [../base]\ncommonLabels: {env: a}\n"] {
        let overlay = ("next/kustomization.yaml", overlay);
        for (script, fix) in [
            ("kustomize build next | kubectl apply -f -", "safe"),
            ("KUSTOMIZE_VERSION=5.4.1", "safe"),
            ("kubectl apply -k next", "unsafe"),
            ("KUSTOMIZE_VERSION=v3.2.0", "unsafe"),
            ("go get sigs.k8s.io/kustomize/kustomize/v3@v3.5.4", "unsafe"),
        ] {
            assert_fix(fix, WORKLOAD, &[overlay, ("a.sh", script)]);
        }
        let expanded = if overlay.1 == patch { "unsafe" } else { "safe" };
        assert_fix(expanded, WORKLOAD, &[overlay, ("a.sh", "envsubst <$f >out/$f")]);
        assert_fix(
            "safe",
            WORKLOAD,
            &[overlay, ("a.sh", "kustomize build next | envsubst")],
        );
        let repo = repository(WORKLOAD, &[overlay]);
        assert_eq!(
            repo.findings("check --from 1.16 --target 1.34 base")[0]["fix"],
            "unsafe"
        );
    }
}

#[test]
fn a_move_waits_for_the_kubectl_that_builds_its_new_version() {
    let spec =
        "spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}]}}}}}";
    let job = format!("apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {{name: shop}}\n{spec}\n");
    let patch = job.replace("image: a", "image: b");
    for (object, entry, first) in [
        (&*job, "patches: [{path: a.yaml}]", 23),
        (INGRESS, "namePrefix: a-", 21),
    ] {
        let overlay = format!("resources: [../base]\n{entry}\n");
        let files = [("next/kustomization.yaml", &*overlay), ("next/a.yaml", &patch)];
        for from in [first - 1, first] {
            let repo = repository(object, &files);
            repo.run(&format!("fix --from 1.{from} --target 1.34"));
            assert_eq!(
                repo.read("base/object.yaml") != object,
                from == first,
                "{entry} from 1.{from}"
            );
        }
    }
}

#[test]
fn ports_that_kustomize_may_take_for_one_keep_a_patched_workload_back() {
    let patch = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: shop}\nspec: {replicas: 3}\n";
    let files = [
        (
            "next/kustomization.yaml",
            "resources: [../base]\npatches: [{path: a.yaml}]\n",
        ),
        ("next/a.yaml", patch),
    ];
    for (second, fix) in [("53", "none"), ("53, protocol: TCP", "safe"), ("54", "safe")] {
        let ports = format!("image: a, ports: [{{containerPort: 53, protocol: UDP}}, {{containerPort: {second}}}]");
        assert_fix(fix, &WORKLOAD.replace("image: a", &ports), &files);
    }
}
