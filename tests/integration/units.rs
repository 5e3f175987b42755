//! Changes that span files: a base with its overlays, and a chart.

use std::io::Write;

use crate::support::{OLD_JOB, OLD_ROLE, Repo, files_below, project, word};

const TREE: &str = "testdata/kustomize/ingress-patches";

#[test]
fn one_named_file_gets_the_same_edits_as_the_whole_tree() {
    let whole = Repo::of(TREE);
    whole.run("fix --target 1.37");
    for named in ["base/ingress.yaml", "production/backend.json"] {
        let repo = Repo::of(TREE);
        repo.write("unrelated.yaml", OLD_ROLE);
        let run = repo.run(&format!("fix --target 1.37 {named}"));
        assert!(
            run.out.contains("Changed with the files given: ") && run.out.contains("staging/kustomization.yaml"),
            "{}",
            run.out
        );
        let mut files = repo.files();
        assert_eq!(files.remove("unrelated.yaml").unwrap(), OLD_ROLE.as_bytes());
        assert!(files == whole.files(), "{named}");
    }
}

#[test]
fn a_named_template_is_read_in_its_chart() {
    let repo = Repo::new(&[
        ("Chart.yaml", "name: chart\n"),
        (
            "templates/_helpers.tpl",
            "{{- define \"job\" -}}batch/v1beta1{{- end }}\n",
        ),
        (
            "templates/a.yaml",
            "apiVersion: {{ include \"job\" . }}\nkind: CronJob\n",
        ),
        (
            "templates/b.yaml",
            "apiVersion: {{ include \"job\" . }}\nkind: CronJob\n",
        ),
        ("templates/c.yaml", OLD_ROLE),
    ]);
    assert_eq!(
        repo.places("check templates/c.yaml"),
        ["templates/c.yaml:1 api/rbac-v1beta1"]
    );
    assert_eq!(repo.run("fix --target 1.37 templates/a.yaml").code, 0);
    assert_eq!(
        [
            repo.read("templates/_helpers.tpl").as_str(),
            &repo.read("templates/c.yaml")
        ],
        ["{{- define \"job\" -}}batch/v1{{- end }}\n", OLD_ROLE]
    );
}

#[test]
fn a_shared_definition_stays_if_one_of_its_objects_must() {
    let helpers = "{{- define \"api\" -}}policy/v1beta1{{- end }}\n";
    let object = |kind: &str| format!("apiVersion: {{{{ include \"api\" . }}}}\nkind: {kind}\n");
    let repo = Repo::new(&[
        ("Chart.yaml", ""),
        ("templates/_h.tpl", helpers),
        ("templates/a.yaml", &object("PodDisruptionBudget")),
        ("templates/b.yaml", &object("PodSecurityPolicy")),
    ]);
    let findings = repo.findings("fix --target 1.37");
    assert!(
        findings[0]["fix"] == "none" && word(&findings[0], "message").contains("defined once for several objects"),
        "{findings:?}"
    );
    assert_eq!(repo.read("templates/_h.tpl"), helpers);
}

#[test]
fn a_base_must_work_for_the_oldest_target_of_its_overlays() {
    let overlay = "resources: [../base]\n";
    let repo = Repo::new(&[
        ("base/job.yaml", OLD_JOB),
        ("base/kustomization.yaml", "resources: [job.yaml]\n"),
        ("new/kustomization.yaml", overlay),
        ("old/kustomization.yaml", overlay),
    ]);
    for (old_target, moves) in [("1.20", false), ("1.21", true)] {
        repo.write(
            "kubelift.toml",
            format!("target = \"1.25\"\n[[overrides]]\npaths = [\"old\"]\ntarget = \"{old_target}\"\n"),
        );
        assert_eq!(
            (repo.run("fix").code, repo.read("base/job.yaml") != OLD_JOB),
            (i32::from(!moves), moves)
        );
    }
}

#[test]
fn a_base_stays_if_a_patch_of_it_is_excluded_or_silenced() {
    for (name, addition) in [
        ("kubelift.toml", "exclude = [\"staging\"]\n"),
        ("staging/kustomization.yaml", "# kubelift: ignore-file\n"),
    ] {
        let repo = Repo::of(TREE);
        repo.write(
            name,
            std::fs::read_to_string(repo.path(name)).unwrap_or_default() + addition,
        );
        let before = repo.files();
        assert!(
            repo.run("fix --target 1.37").code == 1 && repo.files() == before,
            "{name}"
        );
    }
}

pub fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    let mut packer = builder.into_inner().unwrap();
    packer.flush().unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_packaged_chart_is_checked_and_lends_its_definitions_but_is_never_rewritten() {
    let packaged = archive(&[
        ("lib/Chart.yaml", b"name: lib\n"),
        ("lib/templates/role.yaml", OLD_ROLE.as_bytes()),
        ("lib/templates/_a.tpl", b"{{ define \"job\" }}batch/v1beta1{{ end }}"),
    ]);
    let repo = Repo::new(&[
        ("Chart.yaml", "name: top\ndependencies: [{name: lib}]\n"),
        (
            "templates/job.yaml",
            "apiVersion: {{ include \"job\" . }}\nkind: CronJob\n",
        ),
    ]);
    repo.write("charts/lib-1.0.0.tgz", &packaged);
    let before = repo.files();
    let findings = repo.findings("fix --target 1.37");
    assert_eq!(
        findings.iter().map(|finding| word(finding, "path")).collect::<Vec<_>>(),
        ["charts/lib-1.0.0.tgz/lib/templates/role.yaml", "templates/job.yaml"]
    );
    assert!(
        findings
            .iter()
            .all(|finding| word(finding, "message").contains("post-renderer"))
            && repo.files() == before
    );
    repo.write("charts/lib-1.0.0.tgz", &packaged[..packaged.len() / 2]);
    let run = repo.run("check");
    assert!(
        run.code == 2 && run.err.contains("the archive is damaged"),
        "{}",
        run.err
    );
}

/// A killed run has renamed some of a unit's files, and left the rest staged. Whichever those are, as long as the files
/// that name the object's version are not among them, the next run must end where one whole run does.
#[test]
fn a_run_killed_between_two_renames_is_finished_by_the_next() {
    let charts = std::fs::read_dir(project("testdata/charts"))
        .unwrap()
        .map(|chart| format!("testdata/charts/{}", chart.unwrap().file_name().display()));
    for fixture in charts
        .chain([TREE.to_owned(), "testdata/kustomize/workload-defaults".to_owned()])
        .filter(|fixture| project(fixture).is_dir())
    {
        let (before, whole) = (files_below(&project(&fixture)), Repo::of(&fixture));
        whole.run("fix --target 1.37");
        let after = whole.files();
        let goes_first = |name: &&String| {
            before[*name] != after[*name]
                && (name.contains("values") && !String::from_utf8_lossy(&before[*name]).contains("v1beta")
                    || fixture.contains("kustomize") && !name.starts_with("base"))
        };
        let early: Vec<&String> = before.keys().filter(goes_first).collect();
        for renamed in (1..=early.len()).map(|count| &early[..count]) {
            let repo = Repo::of(&fixture);
            renamed.iter().for_each(|name| repo.write(name, &after[*name]));
            let waiting = before
                .keys()
                .filter(|name| before[*name] != after[*name] && !renamed.contains(name));
            for (number, name) in waiting.enumerate() {
                let staged = std::path::Path::new(name).with_file_name(format!(".kubelift-{number}.tmp"));
                repo.write(staged.to_str().unwrap(), &after[name]);
            }
            repo.run("fix --target 1.37");
            let mut finished = repo.files();
            finished.retain(|name, _| !name.ends_with(".tmp"));
            assert!(finished == after, "{fixture} after {renamed:?}");
        }
    }
}

#[test]
fn an_editors_schema_comment_follows_its_object() {
    let role = |version: &str| {
        format!(
            "---\n# yaml-language-server: $schema=https://example.com/v1beta1/role-rbac-{version}.json\n\
             apiVersion: rbac.authorization.k8s.io/{version}\nkind: Role\nmetadata: {{name: reader}}\n"
        )
    };
    let repo = Repo::new(&[]);
    repo.write("roles.yaml", role("v1beta1").repeat(2));
    repo.run("fix --target 1.34");
    assert_eq!(repo.read("roles.yaml"), role("v1").repeat(2));
}
