//! Input past a limit gets its refusal and input below it gets its answer, under a cap on memory and CPU time.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;

use crate::support::{NEW_ROLE, OLD_ROLE, Repo, Run, program};

fn capped(repo: &Repo, arguments: &str) -> Run {
    let script = format!("ulimit -d 1048576; ulimit -t 10; exec \"$0\" {arguments}");
    Run::of(
        Command::new("sh")
            .args(["-c", &script])
            .arg(program())
            .current_dir(repo.path("")),
        b"",
    )
}

#[test]
fn an_alias_bomb_is_not_expanded() {
    let levels: String = (1..30)
        .map(|level| format!("  l{level}: &l{level} [{}]\n", format!("*l{}, ", level - 1).repeat(9)))
        .collect();
    let merges: String = (1..30)
        .map(|level| {
            format!(
                "  m{level}: &m{level} {{<<: [{}]}}\n",
                format!("*m{}, ", level - 1).repeat(9)
            )
        })
        .collect();
    let text = format!("{OLD_ROLE}bomb:\n  l0: &l0 x\n{levels}  m0: &m0 {{a: b}}\n{merges}");
    let repo = Repo::new(&[("a.yaml", &text), ("kustomization.yaml", "resources: [a.yaml]\n")]);
    let run = capped(&repo, "fix --target 1.37");
    assert!(
        run.code == 0 && repo.read("a.yaml") == text.replace(OLD_ROLE, NEW_ROLE),
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn nesting_is_answered_up_to_its_limit_and_refused_past_it() {
    let shapes = [("[", "]"), ("{a: ", "}"), ("\n{{ if .Values.a }}", "{{ end }}")];
    for ((open, close), (depth, code)) in shapes
        .into_iter()
        .flat_map(|shape| [(shape, (190, 0)), (shape, (100_000, 1))])
    {
        let repo = Repo::new(&[(
            "a.yaml",
            &format!("{OLD_ROLE}deep: {}{}\n", open.repeat(depth), close.repeat(depth)),
        )]);
        let run = capped(&repo, "fix --target 1.37");
        assert!(
            run.code == code && (code == 0 || run.out.contains("limit of 200")),
            "{open} {depth}: {}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn one_huge_line_gets_its_answer_and_is_not_printed() {
    let item = r#"{"apiVersion":"batch/v1beta1","kind":"CronJob"},"#;
    let list = format!(
        r#"{{"apiVersion":"v1","kind":"List","x":"{}","items":[{}{{}}]}}"#,
        "x".repeat(2 << 20),
        item.repeat(150)
    );
    let repo = Repo::new(&[("a.json", &list)]);
    let run = capped(&repo, "check");
    assert!(run.code == 1 && run.out.len() < 100_000);
    assert_eq!(
        (
            capped(&repo, "fix --target 1.37").code,
            repo.read("a.json") == list.replace("v1beta1", "v1")
        ),
        (0, true)
    );
}

#[test]
fn a_named_template_that_includes_itself_ends() {
    let helpers = "{{- define \"a\" }}{{ include \"a\" . }}{{ include \"a\" . }}{{ include \"a\" . }}{{ include \"a\" . }}{{ end }}";
    let repo = Repo::new(&[
        ("Chart.yaml", ""),
        ("templates/_a.tpl", helpers),
        (
            "templates/a.yaml",
            &format!("{OLD_ROLE}  labels:\n    {{{{- include \"a\" . | nindent 4 }}}}\n"),
        ),
    ]);
    assert_eq!(capped(&repo, "fix --target 1.37").code, 0);
    assert!(repo.read("templates/a.yaml").starts_with(NEW_ROLE));
}

#[test]
fn what_is_larger_than_the_limit_is_refused_unread() {
    let repo = Repo::new(&[("role.yaml", OLD_ROLE)]);
    std::fs::File::create(repo.path("sparse.yaml"))
        .unwrap()
        .set_len(8 << 30)
        .unwrap();
    let mut header = tar::Header::new_gnu();
    header.set_path("bomb/Chart.yaml").unwrap();
    header.set_size(1 << 40);
    header.set_cksum();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(header.as_bytes()).unwrap();
    repo.write("bomb.tgz", packer.finish().unwrap());
    let run = capped(&repo, "fix --target 1.37 . bomb.tgz");
    assert!(
        run.code == 2 && run.err.matches("limit of 256 MiB").count() == 2,
        "{}",
        run.err
    );
    assert_eq!(repo.read("role.yaml"), NEW_ROLE);
    assert!(capped(&repo, "check - < /dev/zero").err.contains("limit of 256 MiB"));
}

#[test]
fn a_fifo_and_a_symlink_loop_do_not_hang_a_walk() {
    let repo = Repo::new(&[
        ("role.yaml", OLD_ROLE),
        ("kustomization.yaml", "resources: [pipe.yaml, loop, role.yaml]\n"),
    ]);
    assert!(
        Command::new("mkfifo")
            .arg(repo.path("pipe.yaml"))
            .status()
            .unwrap()
            .success()
    );
    std::os::unix::fs::symlink(".", repo.path("loop")).unwrap();
    let run = capped(&repo, "fix --target 1.37");
    assert!(
        run.code == 0 && run.out.contains("`loop` leads back here") && repo.read("role.yaml") == NEW_ROLE,
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn a_schema_that_is_deep_only_through_aliases_gets_no_fix() {
    let links: String = (1..20_000)
        .map(|level| format!("  - &a{level} {{type: array, items: *a{}}}\n", level - 1))
        .collect();
    let text = format!(
        "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nx:\n  - &a0 {{type: string}}\n{links}\
         spec:\n  version: v1\n  validation:\n    openAPIV3Schema:\n      properties:\n        a: *a19999\n"
    );
    let run = capped(&Repo::new(&[("a.yaml", &text)]), "check --target 1.37");
    assert!(run.code == 1 && run.out.contains("nested too deeply"), "{}", run.err);
}

#[test]
fn a_chain_of_merges_is_answered_up_to_its_limit_and_refused_past_it() {
    for (length, code) in [(100, 0), (20_000, 1)] {
        let links: String = (1..length)
            .map(|link| format!("- &m{link} {{<<: *m{}, k: v}}\n", link - 1))
            .collect();
        let repo = Repo::new(&[("a.yaml", &format!("{OLD_ROLE}chain:\n- &m0 {{k: v}}\n{links}"))]);
        let run = capped(&repo, "fix --target 1.37");
        assert_eq!(
            (run.code, run.out.contains("merge more than the limit")),
            (code, code == 1)
        );
    }
}

#[test]
fn the_rules_of_a_role_are_not_compared_in_pairs() {
    let rules: String = (0..5000)
        .map(|number| format!("- {{apiGroups: [extensions], resources: [ingresses/s{number}], verbs: [get]}}\n"))
        .collect();
    let newer = "- {apiGroups: [networking.k8s.io], resources: ['*'], verbs: [get]}\n";
    let repo = Repo::new(&[("a.yaml", &format!("{NEW_ROLE}rules:\n{rules}{newer}"))]);
    assert_eq!(capped(&repo, "check --fail-on warning").code, 0);
}

#[test]
fn a_version_that_a_script_names_on_every_line_is_looked_up_once() {
    let lines = "curl host/apis/batch/v1beta1\n".repeat(30_000);
    let repo = Repo::new(&[("a.sh", &format!("{lines}kubelet --logtostderr\n"))]);
    assert_eq!(capped(&repo, "check").code, 1);
}

#[test]
fn each_item_of_a_list_that_cannot_be_written_is_left_alone() {
    let item = |key: &str| {
        format!(
            "- apiVersion: extensions/v1beta1\n  kind: Ingress\n  spec:\n    backend:\n      {key}: web\n      servicePort: 80\n"
        )
    };
    let items = (item("? serviceName\n      ") + &item("serviceName")).repeat(100);
    let repo = Repo::new(&[("a.yaml", &format!("apiVersion: v1\nkind: List\nitems:\n{items}"))]);
    let run = capped(&repo, "fix --target 1.37");
    assert!(run.out.contains("Fixed 100 in") && run.out.contains("No automatic fix: 100."));
}

fn chart_that_includes_l0(helpers: &str) -> Repo {
    let template = format!("{OLD_ROLE}{{{{ include \"l0\" . }}}}\n");
    Repo::new(&[
        ("Chart.yaml", "name: deep\n"),
        ("templates/_helpers.tpl", helpers),
        ("templates/role.yaml", &template),
    ])
}

#[test]
fn includes_past_a_limit_are_refused_by_its_name() {
    for (levels, times, cause) in [(40, 1, "nest deeper than the limit"), (12, 9, "than the limit")] {
        let level = |level| {
            let next = format!("{{{{ include \"l{}\" . }}}}\n", level + 1).repeat(times);
            format!("{{{{ define \"l{level}\" }}}}\n# text\n{next}{{{{ end }}}}")
        };
        let helpers: String = (0..levels).map(level).collect();
        let repo = chart_that_includes_l0(&helpers);
        let run = capped(&repo, "check --target 1.37");
        assert!(run.code == 1 && run.out.contains(cause), "{}{}", run.out, run.err);
    }
}

#[test]
fn blocks_and_includes_that_are_each_within_their_limit_do_not_overflow_the_stack() {
    let level = |level| {
        let (blocks, ends) = ("{{ if .Values.a }}".repeat(195), "{{ end }}".repeat(196));
        format!(
            "{{{{ define \"l{level}\" }}}}{blocks}{{{{ include \"l{}\" . }}}}{ends}",
            level + 1
        )
    };
    let helpers: String = (0..23).map(level).collect();
    let repo = chart_that_includes_l0(&helpers);
    let run = capped(&repo, "check --target 1.37");
    assert!(
        run.code == 1 && run.out.contains("brackets and includes nest deeper"),
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn flags_and_annotations_past_their_limit_are_reported_and_not_fixed() {
    let fixes = |count: usize| {
        let annotation = |n| format!("    container.apparmor.security.beta.kubernetes.io/c{n}: runtime/default\n");
        let annotations: String = (0..count).map(annotation).collect();
        let flags = "--insecure-port=0, ".repeat(count);
        let pod = format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  annotations:\n{annotations}spec:\n  hostNetwork: true\n  \
             containers:\n    - {{name: c0, command: [kube-apiserver, {flags}]}}\n"
        );
        let findings = Repo::new(&[("pod.yaml", &pod)]).findings("check --target 1.34");
        ["field/apparmor-annotation", "flag/removed"].map(|rule| {
            let first = findings.iter().find(|finding| finding["rule"] == rule).unwrap();
            first["fix"].as_str().unwrap().to_owned()
        })
    };
    assert_eq!(fixes(1000), ["unsafe", "safe"]);
    assert_eq!(fixes(1001), ["none", "none"]);
}

#[test]
fn a_long_definition_is_read_for_what_stands_deep_in_its_schema() {
    let fields: String = (0..200)
        .map(|number| format!("          field{number}: {{type: string}}\n"))
        .collect();
    let definition = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: as.example.com\nspec:\n  \
         group: example.com\n  scope: Cluster\n  names:\n    kind: A\n    plural: as\n  versions:\n  - name: v1\n    \
         served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        \
         properties:\n{fields}          size:\n            type: integer\n            x-kubernetes-validations:\n            \
         - rule: self > 0\n"
    );
    let repo = Repo::new(&[("a.yaml", &definition)]);
    assert_eq!(repo.findings("check --target 1.22")[0]["rule"], "field/not-yet-known");
    assert!(repo.findings("check --target 1.34").is_empty());
}
