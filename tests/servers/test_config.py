"""The configuration fixtures against real kubeadm and the five components, none of which is allowed to start."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

import lab

FIXTURES = lab.TESTDATA / "config"
OPTIONS = ("--target", lab.NEWEST, "--unsafe-fixes")


def isolated(program: str, *args: lab.Argument) -> lab.Result:
    """Runs a Kubernetes program with no network and with mounts of its own."""
    command = ["unshare", "--map-root-user", "--net", "--mount", lab.tool(lab.NEWEST, program), *args]
    return lab.run(command, check=False, timeout=30)


def kubeadm_files() -> list[Path]:
    """The kubeadm fixtures, and the kubeadm files of the folder that KUBELIFT_CORPUS names, if it is set."""
    files = sorted(FIXTURES.glob("kubeadm-*"))
    if corpus := os.environ.get("KUBELIFT_CORPUS"):
        candidates = sorted(path for path in Path(corpus).rglob("*") if path.suffix in (".yaml", ".yml", ".conf"))
        files += [path for path in candidates if re.search(rb"^apiVersion: kubeadm\.k8s\.io/", path.read_bytes(), re.M)]
    return files


KUBEADM_FILES = kubeadm_files()


def short_name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def before_and_after(source: Path, folder: Path, *options: str) -> tuple[Path, Path]:
    """A copy that asks for the newest Kubernetes, as kubeadm insists, and that copy fixed."""
    before = folder / source.name
    before.write_text(re.sub(r"(?m)^kubernetesVersion:.*", f"kubernetesVersion: v{lab.NEWEST}", source.read_text()))
    return before, lab.fixed_copy(before, folder / "fixed", "--deprecated", *OPTIONS, *options)


def migrated(path: Path) -> dict[str, lab.Object]:
    """What `kubeadm config migrate` makes of a file, by kind, without the token that it invents."""
    result = isolated("kubeadm", "config", "migrate", "--old-config", path)
    assert result.returncode == 0, result.stderr
    by_kind = {document["kind"]: document for document in lab.documents(result.stdout)}
    for document in by_kind.values():
        for token in document.get("bootstrapTokens", []):
            del token["token"]
    return by_kind


def sort_arguments(value: object) -> object:
    """kubeadm sorts a map that it turns into a list, where kubelift keeps the author's order."""
    if not isinstance(value, dict):
        return value
    return {
        key: sorted(item, key=lambda argument: argument["name"]) if key.endswith("xtraArgs") else sort_arguments(item)
        for key, item in value.items()
    }


@pytest.mark.parametrize("source", KUBEADM_FILES, ids=short_name)
def test_kubeadm_accepts_the_output(source: Path, tmp_path: Path) -> None:
    _, after = before_and_after(source, tmp_path)
    assert set(re.findall(r"kubeadm\.k8s\.io/(\w+)", after.read_text())) == {"v1beta4"}
    result = isolated("kubeadm", "config", "validate", "--config", after)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "source", [path for path in KUBEADM_FILES if "kubeadm.k8s.io/v1beta3" in path.read_text()], ids=short_name
)
def test_kubeadm_migrates_to_the_same_configuration(source: Path, tmp_path: Path) -> None:
    # kubeadm keeps removed gates and flags, so those rules are left out of the comparison.
    before, after = before_and_after(source, tmp_path, "--select", "kubeadm")
    expected, found = migrated(before), migrated(after)
    written = {document["kind"]: document for document in lab.documents(after.read_text())}
    for kind, document in found.items():
        if "timeouts" in document:
            # `migrate` zeroes this timeout in a v1beta4 file, so it is read from the file itself.
            timeout = written.get(kind, {}).get("timeouts", {}).get("controlPlaneComponentHealthCheck", "4m")
            document["timeouts"]["controlPlaneComponentHealthCheck"] = re.sub(r"m$", "m0s", timeout)
    # `migrate` keeps this gate beside a field that says RSA, and the gate wins.
    cluster = expected.get("ClusterConfiguration", {})
    if cluster.get("featureGates") == {"PublicKeysECDSA": True}:
        del cluster["featureGates"]
        cluster["encryptionAlgorithm"] = "ECDSA-P256"
    assert sort_arguments(found) == sort_arguments(expected)


def complaint(component: str, arguments: list[str]) -> str:
    """Why a component refuses these arguments, or nothing. The last flag ends it before it starts any work."""
    if component == "kubelet":
        # It has no flag that checks and exits, so it gets one bad value, which must be all that it objects to.
        result = isolated(component, *arguments, "--oom-score-adj=9999")
        assert result.returncode != 0
        reached = "oomScoreAdj" in result.stderr and result.stderr.count("invalid configuration") == 1
        return "" if reached else result.stderr
    result = isolated(
        component, *arguments, "--write-config-to=/dev/null" if component == "kube-proxy" else "--version"
    )
    return "" if result.returncode == 0 else result.stderr + result.stdout


def flags(script: str) -> list[str]:
    """The `--name=value` words of a command line, which may go on over several lines."""
    return [word for word in shlex.split(script.replace("\\\n", " "), comments=True) if word.startswith("--")]


def container_words(text: str, index: int = 0) -> list[str]:
    container = yaml.safe_load(text)["spec"]["containers"][index]
    return [*container["command"], *container.get("args", [])]


def of_static_pod(text: str) -> list[str]:
    return container_words(text)[1:]


def of_map(arguments: dict[str, str]) -> list[str]:
    return [f"--{name}={value}" for name, value in arguments.items()]


COMMAND_LINES: list[tuple[str, str, Callable[[str], list[str]]]] = [
    ("kube-apiserver", "static-pods/kube-apiserver.yaml", of_static_pod),
    ("kube-controller-manager", "static-pods/kube-controller-manager.yaml", of_static_pod),
    ("kube-scheduler", "static-pods/kube-scheduler.yaml", of_static_pod),
    ("kube-proxy", "static-pods/kube-proxy.yaml", of_static_pod),
    ("kube-scheduler", "shell-command.yaml", lambda text: flags(container_words(text, 0)[-1])),
    ("kube-apiserver", "shell-command.yaml", lambda text: flags(container_words(text, 1)[-1])),
    ("kubelet", "systemd/kubelet.service", flags),
    ("kubelet", "systemd/kubeadm-flags.env", lambda text: flags(text.split('"')[1])),
    ("kube-apiserver", "k3s/config.yaml", lambda text: [f"--{a}" for a in yaml.safe_load(text)["kube-apiserver-arg"]]),
    ("kubelet", "talos.yaml", lambda text: of_map(yaml.safe_load(text)["machine"]["kubelet"]["extraArgs"])),
]


@pytest.mark.parametrize(("component", "name", "read"), COMMAND_LINES, ids=[f"{c}:{n}" for c, n, _ in COMMAND_LINES])
def test_component_refuses_the_old_arguments_and_takes_the_fixed(
    component: str, name: str, read: Callable[[str], list[str]], tmp_path: Path
) -> None:
    old = read((FIXTURES / name).read_text())
    new = read(lab.fixed_copy(FIXTURES / name, tmp_path, *OPTIONS).read_text())
    assert re.search("unknown flag|unrecognized feature gate", complaint(component, old))
    assert new, "the fixture's valid arguments must stay"
    assert complaint(component, new) == ""


def test_apiserver_knows_the_admission_plugins_that_are_left(tmp_path: Path) -> None:
    def errors(pod: Path) -> str:
        # `--version` does not look at plugins. Without etcd the server lists all that is wrong, and exits.
        plugins = [word for word in of_static_pod(pod.read_text()) if "admission-plugins" in word]
        result = isolated("kube-apiserver", *plugins, f"--cert-dir={tmp_path}", "--advertise-address=192.0.2.1")
        assert "--etcd-servers must be specified" in result.stderr
        return result.stderr

    source = FIXTURES / "static-pods/kube-apiserver.yaml"
    assert re.search(r"PersistentVolumeLabel\W+is unknown", errors(source))
    assert "is unknown" not in errors(lab.fixed_copy(source, tmp_path, *OPTIONS))


def one_document(name: str, index: int, folder: Path) -> tuple[Path, Path]:
    """One document of a fixture as a file of its own, before and after the fix."""
    before = folder / name
    before.write_text((FIXTURES / name).read_text().split("---\n")[index])
    return before, lab.fixed_copy(before, folder / "fixed", *OPTIONS)


@pytest.mark.parametrize(("component", "index"), [("kubelet", 0), ("kube-proxy", 1)])
def test_node_component_reads_the_fixed_configuration(component: str, index: int, tmp_path: Path) -> None:
    before, after = one_document("node-components.yaml", index, tmp_path)
    assert "unrecognized feature gate" in complaint(component, [f"--config={before}"])
    assert complaint(component, [f"--config={after}"]) == ""


@pytest.mark.parametrize(("index", "strategy"), [(0, "MostAllocated"), (1, "LeastAllocated")])
def test_scheduler_reads_the_fixed_configuration(index: int, strategy: str, tmp_path: Path) -> None:
    before, after = one_document("scheduler.yaml", index, tmp_path)
    effective = tmp_path / "effective.yaml"
    # It builds its profiles, writes them out and exits, without calling the server that it must be given.
    probe = ("--master=https://127.0.0.1:1", "--secure-port=0", f"--write-config-to={effective}")
    assert "no kind" in isolated("kube-scheduler", f"--config={before}", *probe).stderr
    result = isolated("kube-scheduler", f"--config={after}", *probe)
    assert result.returncode == 0, result.stderr
    [profile] = yaml.safe_load(effective.read_text())["profiles"]
    arguments = {entry["name"]: entry["args"] for entry in profile["pluginConfig"]}
    assert arguments["NodeResourcesFit"]["scoringStrategy"]["type"] == strategy
    weights = {plugin["name"]: plugin["weight"] for plugin in profile["plugins"]["score"]["enabled"]}
    assert weights.items() >= {"InterPodAffinity": 1, "NodeAffinity": 1, "TaintToleration": 1}.items()
