use std::fs;

use super::api::Hop;
use super::index::Catalog;
use super::version::Version;

fn mistake(text: &str) -> String {
    Catalog::load(&[("own.yaml".to_owned(), text.to_owned())])
        .expect_err("the file is wrong")
        .to_string()
}

/// The build reads the passes without their schema; here they get the checks that a user's file gets.
#[test]
fn built_in_passes_are_valid_and_cite_a_source() {
    let mut catalog = Catalog::default();
    for product in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations")).unwrap() {
        for file in fs::read_dir(product.unwrap().path()).unwrap() {
            let path = file.unwrap().path();
            let text = fs::read_to_string(&path).unwrap();
            catalog = catalog
                .with_file(&path.display().to_string(), &text)
                .unwrap_or_else(|error| panic!("{error}"));
        }
    }
    assert!(catalog.passes().iter().all(|pass| pass.source.starts_with("https://")));
    for api in catalog.apis().filter(|api| api.entry.manual.is_none()) {
        for hop in api.entry.kinds.iter().filter_map(|kind| api.hop(kind)) {
            let Hop {
                to_api: to,
                to_kind: kind,
                ..
            } = hop;
            let known = catalog.introduction(to, Some(kind)).is_some() || catalog.api(to, kind).is_some();
            assert!(known, "no pass introduces {to} {kind}");
        }
    }
}

#[test]
fn mistakes_name_their_line() {
    let entry =
        "product: acme\nrelease: \"2.0\"\nremoved:\n  - rule: acme/widget\n    api: acme.io/v1\n    kinds: [Widget]\n";
    let moved = format!("{entry}    to: acme.io/v2\n    rewrite:\n      - move: spec.a[].b\n");
    for (text, line, words) in [
        (format!("{entry}    too: acme.io/v2\n"), 7, "unknown field `too`"),
        (format!("{entry}    to: acme.io/v1\n"), 4, "leads back to it"),
        (
            entry.replace("acme/widget", "api/widget"),
            4,
            "must be named `acme/NAME`",
        ),
        (entry.replace("\"2.0\"", "two"), 2, "is not a version"),
        (
            format!("{entry}  - {{rule: acme/widget, api: acme.io/v2, kinds: []}}\n"),
            7,
            "names no kind",
        ),
        (format!("{entry}    required: [spec.a]\n"), 4, "`required` but no `to`"),
        (
            format!("{entry}    to: acme.io/v2\n    required: [\"spec.a[]\"]\n"),
            4,
            "must end in a key",
        ),
        (
            format!("{entry}constraints:\n  - {{group: acme.io, kinds: [Widget], at: [spec], matches: (, why: No.}}\n"),
            7,
            "not a regular expression",
        ),
        (moved.clone(), 9, "needs `to`"),
        (format!("{moved}        to: spec.c\n"), 9, "up to their last wildcard"),
    ] {
        let message = mistake(&text);
        assert!(
            message.starts_with(&format!("own.yaml:{line}: ")) && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn knows_what_each_release_serves() {
    let catalog = Catalog::load(&[]).unwrap();
    let serves = |api, kind, minor| catalog.kubernetes_serves_by_default(api, kind, Version::kubernetes(minor));
    assert_eq!(serves("networking.k8s.io/v1", None, 18), Some(true));
    assert_eq!(serves("networking.k8s.io/v1", Some("Ingress"), 18), Some(false));
    assert_eq!(serves("policy/v1beta1", None, 24), Some(true));
    assert_eq!(serves("policy/v1beta1", None, 25), Some(false));
    assert_eq!(serves("networking.k8s.io/v1beta1", None, 34), Some(false));
    assert_eq!(serves("apps/v1beta2", None, 16), Some(false));
    assert_eq!(serves("monitoring.coreos.com/v1", None, 30), None);
}

#[test]
fn a_kind_may_become_another_in_the_same_version() {
    let catalog = Catalog::load(&[]).unwrap();
    assert!(catalog.is_rewritten_to("kubescheduler.config.k8s.io/v1"));
}

/// The first release loaded such a file, so every later one must.
#[test]
fn an_addons_pass_may_hold_keys_that_only_kubernetes_reads() {
    let fields = "fields:\n  - {rule: bare, kinds: [Service], path: spec.a, effect: breaks, message: Gone.}\n";
    let text = format!("product: acme\nrelease: \"2.0\"\n{fields}");
    assert!(Catalog::load(&[("acme.yaml".to_owned(), text)]).is_ok());
}
