//! Steps of a user's own migration that give an old field's name to another.

use crate::support::{Repo, word};

const VERSIONS: &str = "\
product: shop
release: '2.0'
source: https://example.com/shop
introduced: {shop.example.com/v2: [Till]}
removed:
  - rule: shop/till-v1
    api: shop.example.com/v1
    kinds: [Till]
    to: shop.example.com/v2
    rewrite:
      - {move: spec.name, to: spec.id}
      - {move: spec.title, to: spec.name}
";
const FIX: &str = "fix --target 1.34 --target shop=2.0 --migrations own.txt";

fn till(version: &str, spec: &str) -> String {
    format!("apiVersion: shop.example.com/{version}\nkind: Till\nspec: {{{spec}}}\n")
}

#[test]
fn a_reused_name_is_no_sign_of_a_migration_left_half_done() {
    for (version, spec, fixed) in [
        ("v1", "title: b", "name: b"),
        ("v1", "name: a, title: b", "id: a, name: b"),
        ("v2", "id: a, title: b", "id: a, name: b"),
    ] {
        let repo = Repo::new(&[("own.txt", VERSIONS), ("till.yaml", &till(version, spec))]);
        for _ in 0..2 {
            let run = repo.run(FIX);
            assert_eq!(run.code, 0, "{}{}", run.out, run.err);
            assert_eq!(repo.read("till.yaml"), till("v2", fixed));
        }
    }
}

#[test]
fn a_half_migrated_object_is_left_if_a_reused_name_could_mean_either() {
    let text = till("v2", "name: a, title: b");
    let repo = Repo::new(&[("own.txt", VERSIONS), ("till.yaml", &text)]);
    let findings = repo.findings(FIX);
    assert!(word(&findings[0], "message").contains("`spec.name` has another meaning"));
    assert_eq!(repo.read("till.yaml"), text);
}

#[test]
fn a_field_rule_is_not_run_on_its_own_result() {
    let service = "apiVersion: v1\nkind: Service\nmetadata:\n  labels: {name: a, title: b}\n";
    for (looks_for, labels) in [("title", "{id: a, name: b}"), ("name", "{name: a, title: b}")] {
        let pass = format!(
            "product: kubernetes\nrelease: '1.30'\nsource: https://example.com\nfields:\n\
             - rule: shop/labels\n  kinds: [Service]\n  path: metadata.labels.{looks_for}\n  effect: breaks\n  \
             message: It is gone.\n  rewrite:\n  \
             - {{move: metadata.labels.name, to: metadata.labels.id}}\n  \
             - {{move: metadata.labels.title, to: metadata.labels.name}}\n"
        );
        let repo = Repo::new(&[("own.txt", &pass), ("service.yaml", service)]);
        let run = repo.run("fix --target 1.34 --migrations own.txt");
        assert!(run.err.is_empty(), "{}", run.err);
        assert!(repo.read("service.yaml").contains(labels), "{}", run.out);
    }
}
