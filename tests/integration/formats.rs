//! The output formats.

use crate::support::{OLD_ROLE, Repo, Run};

/// A name with markup, a workflow command and a terminal escape in it.
const HOSTILE: &str = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: \"<img src=x>@all|[a](b)\\n::error::x\\e[2J\"}\n";

#[test]
fn each_format_of_the_sample() {
    let repo = Repo::of("testdata/sample");
    for (name, arguments) in [
        ("text", "check"),
        ("statistics", "check --statistics"),
        ("github", "check --format github"),
        ("markdown", "diff --format markdown"),
        ("json", "check --format json"),
        ("sarif", "check --format sarif manifests"),
        ("plan", "plan --from 1.20 --target 1.26"),
    ] {
        let run = repo.run(arguments);
        let shown = if run.out.starts_with('{') {
            serde_json::to_string_pretty(&run.json()).unwrap()
        } else {
            run.out
        };
        insta::with_settings!({snapshot_path => crate::support::project("snapshots/formats"), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, shown);
        });
    }
}

#[test]
fn users_text_stays_text() {
    let repo = Repo::new(&[("a,b`.yaml", HOSTILE)]);
    for arguments in [
        "check",
        "plan --from 1.24",
        "check --format github",
        "check --format markdown",
    ] {
        let out = repo.run(arguments).out;
        assert!(
            !out.contains('\x1b') && !out.contains("\n::error::"),
            "{arguments}: {out}"
        );
    }
    assert!(
        repo.run("check --format github")
            .out
            .starts_with("::error file=a%2Cb`.yaml,line=1,")
    );
    let comment = repo.run("check --format markdown").out;
    assert!(
        ["<img", "@all", "|[", "b`"]
            .iter()
            .all(|markup| !comment.contains(markup)),
        "{comment}"
    );
}

#[test]
fn a_diff_cannot_close_its_own_fence() {
    let repo = Repo::new(&[("a.yaml", &OLD_ROLE.replace("\nkind", " # ```\nkind"))]);
    assert!(repo.run("diff --format markdown").out.contains("\n````diff\n"));
}

#[test]
fn thousands_of_findings_stay_readable_and_fit_in_a_comment() {
    let repo = Repo::new(&[]);
    (0..30).for_each(|number| {
        repo.write(
            &format!("{number}.yaml"),
            format!("{HOSTILE}---\n{OLD_ROLE}---\n").repeat(50),
        )
    });
    let comment = repo.run("diff --format markdown").out;
    assert!(
        comment.len() <= 65_536
            && comment.contains("more findings did not fit")
            && comment.contains("more files did not fit")
    );
    let text = repo.run("check").out;
    assert!(text.lines().count() < 3020 && text.contains("    1500    1500     1500  api/rbac-v1beta1"));
    assert_eq!(repo.run("check").out, text, "the order does not depend on threads");
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let repo = Repo::new(&[("a.yaml", OLD_ROLE)]);
    let piped_patch = Run::of(repo.command("diff").env("CLICOLOR_FORCE", "1"), b"");
    assert_eq!(piped_patch.out, repo.run("diff").out);
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(repo.command("check").envs(variables.iter().copied()), b"")
            .out
            .contains('\x1b')
    };
    assert_eq!(
        [
            is_coloured(&[]),
            is_coloured(&[("CLICOLOR_FORCE", "1")]),
            is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
        ],
        [false, true, false]
    );
}

#[test]
fn a_clean_result_says_what_it_could_not_see() {
    let repo = Repo::new(&[
        (
            "flux.yaml",
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {}\n",
        ),
        (
            "argo.yaml",
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source: {repoURL: x}\n",
        ),
        (
            "k/kustomization.yaml",
            "resources: [\"https://example.com/base\"]\nhelmCharts: [{name: a}, {name: b}]\n",
        ),
        ("c/Chart.yaml", "name: c\ndependencies: [{name: d}]\n"),
    ]);
    let run = repo.run("check");
    let counted = "1 Argo CD Application, 1 Flux HelmRelease, 1 chart dependency, 2 helmCharts entries, 1 remote base.";
    assert!(
        run.code == 0 && run.out.contains(counted) && run.out.contains("| kubelift check -"),
        "{}",
        run.out
    );
}

#[test]
fn a_plan_needs_no_files_and_marks_the_gates_that_files_set() {
    let repo = Repo::new(&[]);
    assert!(repo.run("plan --from 1.34").out.contains("cgroup v1"));
    repo.write("kubelet.env", "KUBELET_ARGS=--feature-gates=SELinuxMount=false\n");
    assert!(
        repo.run("plan --from 1.36")
            .out
            .contains("SELinuxMount (set in these files)")
    );
}

#[test]
fn every_json_document_says_what_failed() {
    let repo = Repo::new(&[]);
    for command in ["check", "check --statistics", "plan --from 1.30"] {
        let document = repo.run(&format!("{command} --format json missing.yaml")).json();
        assert!(document["problems"][0].as_str().unwrap().contains("missing.yaml"));
    }
}

#[test]
fn a_format_that_a_command_lacks_is_refused() {
    let repo = Repo::new(&[]);
    for command in ["check --statistics", "plan"] {
        let run = repo.run(&format!("{command} --format sarif"));
        assert!(run.code == 2 && run.err.contains("prints text"), "{}", run.err);
    }
}
