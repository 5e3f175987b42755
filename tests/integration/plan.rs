//! The commands that a plan prints do what the plan says, and no more.

use crate::support::{OLD_JOB, Repo, word};

fn commands(repo: &Repo, flags: &str) -> Vec<String> {
    let plan = repo.run(&format!("plan --format json {flags}")).json();
    let stages = plan["stages"].as_array().unwrap();
    let tasks = stages.iter().flat_map(|stage| stage["tasks"].as_array().unwrap());
    let with_command = tasks.filter(|task| !task["command"].is_null());
    with_command.map(|task| word(task, "command").to_owned()).collect()
}

const TWO_TARGETS: &str =
    "target = '1.26'\nfrom = '1.24'\n[[overrides]]\npaths = ['edge']\ntarget = '1.20'\nfrom = '1.19'\n";

#[test]
fn a_command_keeps_the_flags_that_choose_rules() {
    let repo = Repo::new(&[("job.yaml", OLD_JOB)]);
    assert_eq!(
        commands(
            &repo,
            "--from 1.24 --target 1.25,flux=2.7 --select api --ignore api/ingress-v1beta1 job.yaml"
        ),
        ["kubelift fix --from 1.24 --target 1.25 --target flux=2.7 --select api --ignore api/ingress-v1beta1 job.yaml"]
    );
}

#[test]
fn a_command_is_only_given_the_files_of_its_target() {
    let repo = Repo::new(&[
        ("kubelift.toml", TWO_TARGETS),
        ("edge/job.yaml", OLD_JOB),
        ("main/a/job.yaml", OLD_JOB),
        ("main/b/job.yaml", OLD_JOB),
    ]);
    assert_eq!(commands(&repo, ""), ["kubelift fix --from 1.24 --target 1.25 main"]);
}

#[test]
fn no_command_fixes_a_base_that_an_older_cluster_shares() {
    let repo = Repo::new(&[
        ("kubelift.toml", TWO_TARGETS),
        ("base/job.yaml", OLD_JOB),
        ("base/kustomization.yaml", "resources: [job.yaml]\n"),
        ("edge/kustomization.yaml", "resources: [../base]\n"),
    ]);
    assert_eq!(commands(&repo, ""), [""; 0]);
}
