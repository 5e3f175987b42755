//! Repairs a made-up record for a made-up server.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::commands::ClusterChoice;
use super::outcome::{HelmCommand, Repair};
use super::repair::{MissingKinds, RepairOptions, Repairer};
use super::stored::{Driver, Release, Stored};
use crate::catalog::Discovery;
use crate::catalog::{Catalog, Version};
use crate::settings::Settings;

const OLD_INGRESS: &str = "\
---
# Source: shop/templates/ingress.yaml
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - http:
        paths:
          - path: /
            backend:
              serviceName: shop
              servicePort: 80
";

const NEW_INGRESS: &str = "\
---
# Source: shop/templates/ingress.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - http:
        paths:
          - path: /
            pathType: ImplementationSpecific
            backend:
              service:
                name: shop
                port:
                  number: 80
";

const POLICY: &str = "\
---
# Source: shop/templates/policy.yaml
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: shop
spec:
  privileged: false
";

const POLICY_DROPPED: &str = "\
---
# Source: shop/templates/policy.yaml
# PodSecurityPolicy shop was here: the cluster no longer has that kind.
";

const WIDGET: &str = "\
---
# Source: shop/templates/widget.yaml
apiVersion: example.com/v1
kind: Widget
metadata:
  name: shop
";

const WIDGET_DROPPED: &str = "\
---
# Source: shop/templates/widget.yaml
# Widget `shop` (example.com/v1) was here: the cluster no longer has that kind.
";

const OLD_HOOK: &str = "\
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: cleanup
spec:
  schedule: '@daily'
";

const NEW_HOOK: &str = "\
apiVersion: batch/v1
kind: CronJob
metadata:
  name: cleanup
spec:
  schedule: '@daily'
";

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::load(&[]).unwrap());

/// A record's JSON. Parsing and printing it would change its numbers, its escapes and its spaces.
fn record(documents: &[&str], hooks: &[&str]) -> String {
    let manifest = Value::from(documents.concat());
    let hook = |text: &&str| {
        let manifest = Value::from(*text);
        format!(r#"{{"name": "a\u003cb","manifest":{manifest},"events":["pre-delete"],"weight":-0}}"#)
    };
    let hooks: Vec<String> = hooks.iter().map(hook).collect();
    let hooks = hooks.join(",");
    let values =
        r#"{"id":9007199254740993, "huge":123456789012345678901234567890,"ratio":1.10,"html":"\u003cb\u003e"}"#;
    format!(
        r#"{{"info":{{"status":"deployed"}},"config":{values},"manifest":{manifest},"hooks":[{hooks}],"version":1}}"#
    )
}

fn stored(driver: Driver, json: &str) -> Stored {
    let labels = json!({"name": "shop", "owner": "helm", "status": "deployed", "version": "1"});
    let object = json!({"metadata": {"name": "sh.helm.release.v1.shop.v1", "namespace": "web", "labels": labels}});
    Stored { driver, object }.with_record(json).unwrap()
}

fn release(json: &str) -> Release {
    let stored = stored(Driver::Secrets, json);
    Release {
        id: stored.release_id(),
        revisions: vec![stored],
    }
}

fn settings() -> Settings {
    Settings::new(Version::kubernetes(34))
}

fn dropping_missing_kinds() -> RepairOptions {
    RepairOptions {
        missing_kinds: MissingKinds::Drop,
        ..RepairOptions::default()
    }
}

/// The repair, and the record that it would write.
fn repair(json: &str, settings: Settings, options: RepairOptions) -> (Repair, Option<String>) {
    let mut server = Discovery::default();
    server.add("networking.k8s.io/v1", "Ingress");
    server.add("batch/v1", "CronJob");
    let release = release(json);
    let repair = Repairer::new(&CATALOG, settings, server, options).release(&release);
    assert_eq!(repair.summary.problems, [""; 0]);
    let written = repair.writes(&release).unwrap().pop();
    (repair, written.map(|stored| stored.decode().unwrap()))
}

fn old_record() -> String {
    record(&[OLD_INGRESS, POLICY, WIDGET], &[OLD_HOOK])
}

#[test]
fn the_manifest_and_the_hooks_are_repaired_and_every_other_byte_stays() {
    let (repair, written) = repair(&old_record(), settings(), RepairOptions::default());
    assert_eq!(
        written,
        Some(record(&[NEW_INGRESS, POLICY_DROPPED, WIDGET], &[NEW_HOOK]))
    );
    assert_eq!(repair.summary.repaired, [1]);
}

#[test]
fn a_kind_that_is_gone_keeps_every_command_blocked() {
    let (repair, _) = repair(&old_record(), settings(), RepairOptions::default());
    let blocked = &repair.summary.blocked;
    let commands: Vec<HelmCommand> = blocked.iter().map(|blocked| blocked.command).collect();
    assert_eq!(
        commands,
        [HelmCommand::Upgrade, HelmCommand::Uninstall, HelmCommand::Rollback]
    );
    for blocked in blocked {
        assert_eq!(blocked.cause, "Widget `shop` (example.com/v1)");
        assert!(!blocked.repairable_now && !blocked.after_upgrade);
    }
}

#[test]
fn a_second_repair_changes_nothing() {
    for options in [RepairOptions::default(), dropping_missing_kinds()] {
        let (_, first) = repair(&old_record(), settings(), options.clone());
        let (second, written) = repair(&first.unwrap(), settings(), options);
        assert_eq!(written, None);
        assert!(second.summary.repaired.is_empty());
    }
}

#[test]
fn a_kind_that_is_gone_leaves_the_record_when_asked() {
    let (repair, written) = repair(&old_record(), settings(), dropping_missing_kinds());
    assert_eq!(
        written,
        Some(record(&[NEW_INGRESS, POLICY_DROPPED, WIDGET_DROPPED], &[NEW_HOOK]))
    );
    assert!(repair.summary.blocked.iter().all(|blocked| blocked.repairable_now));
}

#[test]
fn a_hook_that_loses_its_object_leaves_the_list() {
    let old = record(&[NEW_INGRESS], &[WIDGET, NEW_HOOK]);
    let (_, written) = repair(&old, settings(), dropping_missing_kinds());
    assert_eq!(written, Some(record(&[NEW_INGRESS], &[NEW_HOOK])));
}

#[test]
fn an_ignored_rule_leaves_its_objects_alone() {
    let rule_of = |api, kind| CATALOG.api(api, kind).unwrap().entry.rule.clone();
    let settings = Settings {
        ignore: vec![
            rule_of("networking.k8s.io/v1beta1", "Ingress"),
            rule_of("policy/v1beta1", "PodSecurityPolicy"),
        ],
        ..settings()
    };
    let (_, written) = repair(&old_record(), settings, dropping_missing_kinds());
    assert_eq!(
        written,
        Some(record(&[OLD_INGRESS, POLICY, WIDGET_DROPPED], &[NEW_HOOK]))
    );
}

#[test]
fn a_damaged_payload_is_refused_or_decodes_as_it_was() {
    let json = old_record();
    for driver in Driver::ALL {
        let intact = stored(driver, &json);
        assert_eq!(intact.decode().unwrap(), json);
        let payload = intact.payload();
        let mut refused = 0;
        for offset in 0..payload.len() {
            let mut damaged = intact.clone();
            damaged.object["data"]["release"] = format!("{}A{}", &payload[..offset], &payload[offset + 1..]).into();
            match damaged.decode() {
                Ok(decoded) => assert_eq!(decoded, json),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > payload.len() / 2);
    }
}

#[test]
fn a_version_that_the_target_removes_in_its_turn_stays_blocked() {
    let mut server = Discovery::default();
    server.add("policy/v1beta1", "PodSecurityPolicy");
    let old = record(&[&POLICY.replace("policy/v1beta1", "extensions/v1beta1")], &[]);
    let mut repair = Repairer::new(&CATALOG, settings(), server, RepairOptions::default()).release(&release(&old));
    repair.summary.mark_written();
    assert_eq!(repair.summary.blocked.len(), 3);
    for blocked in repair.summary.blocked {
        assert!(blocked.after_upgrade && blocked.cause.contains("policy/v1beta1"));
    }
}

#[test]
fn a_document_that_does_not_parse_is_no_all_clear() {
    let summary = |document: &str| {
        repair(&record(&[document], &[]), settings(), RepairOptions::default())
            .0
            .summary
    };
    let nested = format!("{}{}", "[".repeat(500), "]".repeat(500));
    let known = summary(&format!("{WIDGET}spec: {nested}\n"));
    assert_eq!(known.blocked[0].cause, "Widget (example.com/v1)");
    let unknown = summary(&format!(
        "{{apiVersion: example.com/v1, kind: Widget, spec: {nested}}}\n"
    ));
    assert!(unknown.advice[0].contains("cannot parse"));
}

#[test]
fn advice_names_the_namespace_and_the_context() {
    let workload = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop, namespace: other}\n\
        spec: {selector: {matchLabels: {chart: shop-1.0}}}\n";
    let stuck = record(&[workload], &[]).replace("deployed", "pending-upgrade");
    let options = RepairOptions {
        cluster: ClusterChoice {
            kubeconfig: None,
            context: Some("eu west".to_owned()),
        },
        ..RepairOptions::default()
    };
    let advice = repair(&stuck, settings(), options).0.summary.advice;
    assert!(advice[0].contains("`kubelift release fix shop --reset-status -n web --kube-context 'eu west'`"));
    assert!(advice[1].contains("`kubectl delete --cascade=orphan deployment shop -n other --context 'eu west'`"));
}

#[test]
fn a_release_that_is_left_promises_no_new_status() {
    let stuck = record(&[NEW_INGRESS], &[]).replace("deployed", "pending-upgrade");
    let options = RepairOptions {
        reset_status: true,
        ..RepairOptions::default()
    };
    let mut summary = repair(&stuck, settings(), options).0.summary;
    assert_eq!(summary.advice.len(), 1);
    summary.mark_unrepairable();
    assert!(summary.advice.is_empty());
}
