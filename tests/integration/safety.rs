//! Nothing is lost, and nothing outside is written.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{NEW_ROLE, OLD_ROLE, Repo, Run, word};

#[test]
fn a_file_keeps_its_mode_and_a_read_only_one_is_left() {
    let repo = Repo::new(&[("private.yaml", OLD_ROLE), ("locked.yaml", OLD_ROLE)]);
    fs::set_permissions(repo.path("private.yaml"), Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(repo.path("locked.yaml"), Permissions::from_mode(0o444)).unwrap();
    let run = repo.run("fix --target 1.37");
    assert!(
        run.code == 2
            && run.err.contains("cannot write locked.yaml: it is read-only")
            && run.out.contains("locked.yaml:1:13")
    );
    assert_eq!(
        [repo.read("private.yaml"), repo.read("locked.yaml")],
        [NEW_ROLE, OLD_ROLE]
    );
    assert_eq!(
        fs::metadata(repo.path("private.yaml")).unwrap().permissions().mode() & 0o777,
        0o750
    );
}

#[test]
fn a_symlink_stays_one_and_never_leads_a_write_outside() {
    let (repo, outside) = (
        Repo::new(&[("real.txt", OLD_ROLE)]),
        Repo::new(&[
            ("role.yaml", OLD_ROLE),
            ("kustomization.yaml", "resources: [role.yaml]\n"),
        ]),
    );
    symlink("real.txt", repo.path("inner.yaml")).unwrap();
    symlink(outside.path("role.yaml"), repo.path("outer.yaml")).unwrap();
    symlink(outside.path(""), repo.path("folder")).unwrap();
    assert!(repo.places("fix --target 1.37").is_empty(), "a walk follows no link");
    repo.write(
        "kustomization.yaml",
        format!(
            "resources: [folder, {:?}]\npatches: [{{target: {{kind: Role, version: v1beta1}}, patch: '[]'}}]\n",
            outside.path("role.yaml")
        ),
    );
    let kustomization = repo.read("kustomization.yaml");
    let findings = repo.findings("fix --target 1.37 . inner.yaml outer.yaml");
    assert!(
        findings.len() == 1 && word(&findings[0], "message").contains("outside the repository"),
        "{findings:?}"
    );
    assert_eq!(
        [
            repo.read("real.txt"),
            outside.read("role.yaml"),
            repo.read("kustomization.yaml")
        ],
        [NEW_ROLE, OLD_ROLE, &kustomization]
    );
    assert!(repo.path("inner.yaml").is_symlink());
}

#[test]
fn without_a_repository_only_the_given_paths_are_written() {
    let repo = Repo::of("testdata/kustomize/ingress-patches");
    fs::remove_dir(repo.path(".git")).unwrap();
    let before = repo.files();
    let run = repo.run("fix --target 1.37 base");
    assert!(
        run.code == 1 && run.out.contains("outside the paths given") && repo.files() == before,
        "{}",
        run.out
    );
}

#[test]
fn a_full_disk_leaves_every_file_of_the_unit_as_it_was() {
    let repo = Repo::of("testdata/kustomize/ingress-patches");
    repo.write(
        "base/ingress.yaml",
        repo.read("base/ingress.yaml") + &"# padding\n".repeat(2000),
    );
    let before = repo.files();
    // A limit on the size of files fails a write half way, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" fix --target 1.37";
    let run = Run::of(
        Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_kubelift")])
            .current_dir(repo.path("")),
        b"",
    );
    assert!(
        run.code == 2 && run.err.contains("cannot write base/ingress.yaml") && repo.files() == before,
        "{}",
        run.err
    );
    assert_eq!(repo.run("fix --target 1.37").code, 0);
}

#[test]
fn a_run_killed_while_it_writes_leaves_whole_files_and_the_next_finishes() {
    let sample = crate::support::files_below(&crate::support::project("testdata/kustomize/ingress-patches"));
    let copies = || {
        let repo = Repo::new(&[]);
        (0..40).for_each(|copy| {
            sample
                .iter()
                .for_each(|(name, bytes)| repo.write(&format!("{copy}/{name}"), bytes))
        });
        repo
    };
    let (before, whole) = (copies().files(), copies());
    whole.run("fix --target 1.37");
    let after = whole.files();
    for watched in [
        "0/production/backend.json",
        "20/staging/kustomization.yaml",
        "39/base/ingress.yaml",
    ] {
        let repo = copies();
        let mut child = repo.command("fix --target 1.37").stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && fs::read(repo.path(watched)).unwrap() == before[watched] {}
        child.kill().unwrap();
        child.wait().unwrap();
        let own = || repo.files().into_iter().filter(|(name, _)| !name.ends_with(".tmp"));
        assert!(own().all(|(name, bytes)| bytes == before[&name] || bytes == after[&name]));
        repo.run("fix --target 1.37");
        assert!(own().eq(after.clone()), "killed at {watched}");
    }
}
