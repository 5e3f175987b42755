//! What keeps the fix of one plain object from being applied over the installed one.

use serde_json::json;

use crate::support::{Repo, word};

fn fix_of(text: &str) -> String {
    let findings = Repo::new(&[("a.yaml", text)]).findings("check --target 1.34 --ignore field");
    assert_eq!(findings.len(), 1, "{findings:?}");
    word(&findings[0], "fix").to_owned()
}

#[test]
fn a_definition_must_not_grow_too_large_to_be_applied() {
    for (kibibytes, versions, fix) in [
        (100, 2, "safe"),
        (100, 3, "unsafe"),
        (300, 3, "safe"),
        (300, 11, "none"),
    ] {
        let version = |number| json!({"name": format!("v{number}"), "served": true, "storage": number == 1});
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1beta1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "as.example.com"},
            "spec": {
                "group": "example.com",
                "names": {"kind": "A", "plural": "as"},
                "versions": Vec::from_iter((1..=versions).map(version)),
                "validation": {"openAPIV3Schema": {"type": "object", "description": "a".repeat(kibibytes * 1024)}},
            },
        });
        assert_eq!(
            fix_of(&format!("{definition:#}\n")),
            fix,
            "{kibibytes} KiB, {versions} versions"
        );
    }
}

#[test]
fn a_pod_that_comes_through_the_api_server_keeps_its_arguments() {
    for (fields, fix) in [
        ("restartPolicy: Always", "safe"),
        ("serviceAccountName: a", "none"),
        ("volumes: [{name: a, configMap: {name: a}}]", "none"),
        ("hostNetwork: true\n  serviceAccountName: a", "unsafe"),
    ] {
        let pod = format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  {fields}\n  containers:\n  \
             - {{name: a, image: a, command: [kube-scheduler, --logtostderr=true]}}\n"
        );
        assert_eq!(fix_of(&pod), fix, "{fields}");
        for user in [
            ("a.sh", "kubectl create -f a.yaml\n"),
            ("kustomization.yaml", "resources: [a.yaml]\n"),
        ] {
            let findings = Repo::new(&[("a.yaml", &pod), user]).findings("check --target 1.34 --ignore field");
            assert_ne!(word(&findings[0], "fix"), "safe", "{fields} {user:?}");
        }
    }
}

#[test]
fn a_default_backend_that_the_old_version_dropped_is_not_safely_woken() {
    let new = "{service: {name: a, port: {number: 80}}}";
    for (backend, fix) in [("{serviceName: a, servicePort: 80}", "unsafe"), (new, "safe")] {
        let ingress = format!(
            "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {{name: a}}\nspec:\n  defaultBackend: {new}\n  \
             rules:\n  - http:\n      paths:\n      - backend: {backend}\n"
        );
        assert_eq!(fix_of(&ingress), fix, "{backend}");
    }
}

#[test]
fn a_type_that_only_branches_state_is_unsafely_stated_outside_them() {
    for (schema, fix) in [
        (
            "{oneOf: [{type: integer, minimum: 8}, {type: integer, maximum: 2}]}",
            "unsafe",
        ),
        ("{anyOf: [{properties: {a: {type: string}}}]}", "unsafe"),
        ("{oneOf: [{type: integer}, {type: boolean}]}", "none"),
        ("{not: {anyOf: [{type: string}]}}", "none"),
    ] {
        let definition = format!(
            "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nmetadata: {{name: as.a.io}}\nspec:\n  \
             group: a.io\n  version: v1\n  names: {{kind: A, plural: as}}\n  validation:\n    openAPIV3Schema:\n      \
             properties:\n        spec: {schema}\n"
        );
        assert_eq!(fix_of(&definition), fix, "{schema}");
    }
}

#[test]
fn a_verb_of_printf_is_neither_copied_nor_deleted_safely() {
    let workload = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: a-%s}\nspec:\n  template:\n    \
        metadata: {labels: {app: a-%s}}\n    spec: {containers: [{name: a, image: a}]}\n";
    assert_eq!(fix_of(workload), "unsafe");
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - command: [kube-scheduler, --address=VALUE]\n";
    assert_eq!(fix_of(&pod.replace("VALUE", "%s")), "unsafe");
    assert_eq!(fix_of(&pod.replace("VALUE", "127.0.0.1")), "safe");
}
