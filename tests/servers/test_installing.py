"""Each way of installing kubelift, tried outside the checkout on the last commit."""

import os
import shutil
import sys
import tarfile

import pytest

import lab

# These builds prove the packaging, not the speed, so they skip optimisation and share their compiled dependencies.
BUILD = {
    "CARGO_TARGET_DIR": str(lab.ROOT / "target" / "installing"),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]


def build(*command, cwd=None, check=True, **env):
    return lab.run(command, cwd=cwd, check=check, env=BUILD | env, timeout=1800)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    lab.run(["git", "clone", "--quiet", lab.ROOT, folder])
    return folder


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(lab.TESTDATA / "sample", tmp_path / "sample")


def assert_migrates(sample, *program, **env):
    lab.run([*program, "fix", "--target", "1.37", "--unsafe-fixes"], cwd=sample, env=env)
    assert "apiVersion: apps/v1\n" in (sample / "manifests/web.yaml").read_text()
    assert "apiVersion: batch/v1\n" in (sample / "chart/templates/cronjob.yaml").read_text()


def test_cargo_install_from_a_git_url(clone, sample, tmp_path):
    build("cargo", "install", "--locked", "--git", clone.as_uri(), "--root", tmp_path)
    assert_migrates(sample, tmp_path / "bin/kubelift")


def test_cargo_install_from_the_package(clone, sample, tmp_path):
    build("cargo", "package", "--locked", "--no-verify", cwd=clone, CARGO_TARGET_DIR=str(tmp_path))
    [package] = tmp_path.glob("package/*.crate")
    with tarfile.open(package) as archive:
        archive.extractall(tmp_path, filter="data")
    build("cargo", "install", "--locked", "--path", tmp_path / package.stem, "--root", tmp_path)
    assert_migrates(sample, tmp_path / "bin/kubelift")


def test_the_wheel_with_pip_and_uvx(clone, sample, tmp_path):
    build("maturin", "build", "--release", "--out", tmp_path, cwd=clone)
    [wheel] = tmp_path.glob("*.whl")
    other = shutil.copytree(sample, tmp_path / "other")
    lab.run([sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path / "site", wheel])
    assert_migrates(sample, tmp_path / "site/bin/kubelift")
    uvx = ["uvx", "--offline", "--python", sys.executable, "--from", wheel, "kubelift"]
    assert_migrates(other, *uvx, UV_CACHE_DIR=str(tmp_path / "uv"))


@pytest.mark.parametrize("bundle", ["helm3", "helm4"])
def test_the_helm_plugin(bundle, sample, tmp_path):
    env = {f"HELM_{name}_HOME": str(tmp_path / name) for name in ("CACHE", "CONFIG", "DATA")}
    env["PATH"] = f"{lab.KUBELIFT.parent}{os.pathsep}{os.environ['PATH']}"
    helm = lab.tool(bundle, "helm")
    lab.run([helm, "plugin", "install", lab.ROOT / "packaging/helm/command"], env=env)
    found = lab.run([helm, "kubelift", "check", "chart"], cwd=sample, env=env, check=False)
    assert (found.returncode, "api/cronjob-v1beta1" in found.stdout) == (1, True)
    assert_migrates(sample, helm, "kubelift", **env)


def test_pre_commit_fixes_a_template_and_passes_the_second_time(clone, sample, tmp_path):
    revision = lab.run(["git", "rev-parse", "HEAD"], cwd=clone).stdout.strip()
    hooks = "".join(f"  - {{id: kubelift-{hook}, args: [--target, '1.37']}}\n" for hook in ("fix", "check"))
    (sample / ".pre-commit-config.yaml").write_text(
        f"repos:\n- repo: {clone.as_uri()}\n  rev: {revision}\n  hooks:\n{hooks}"
    )
    (sample / "kubelift.toml").write_text('exclude = ["manifests"]\n')
    for words in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        lab.run([*GIT, *words], cwd=sample)

    def pre_commit():
        return build(
            "pre-commit", "run", "--all-files", cwd=sample, check=False, PRE_COMMIT_HOME=str(tmp_path / "home")
        )

    first = pre_commit()
    assert "files were modified by this hook" in first.stdout, first.stdout + first.stderr
    changed = lab.run(["git", "diff", "--name-only"], cwd=sample).stdout.split()
    assert changed == ["chart/templates/cronjob.yaml", "cluster/kubeadm.yaml"]
    assert pre_commit().returncode == 0
