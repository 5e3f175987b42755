"""Times `kubelift release` against Helm 3's `helm list` on one real API server, and measures its peak memory.

Run with `python benches/releases.py`. KUBELIFT names the binary, by default the release build. Needs GNU time.
"""

from __future__ import annotations

import argparse
import base64
import gzip
import json
import random
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "servers"))

import lab

REVISIONS = 5
RELEASES_PER_NAMESPACE = 10
COMPONENTS = 8


def write_chart(folder: Path) -> Path:
    """The test chart with eight more components, a dashboard and a README, as a published chart would have."""
    chart = Path(shutil.copytree(lab.TESTDATA / "releases" / "shop", folder / "shop"))
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghiklmnoprstuvw", k=rng.randint(3, 10))) for _ in range(600)]

    def words(count: int, separator: str = " ") -> str:
        return separator.join(rng.choices(vocabulary, k=count))

    templates = chart / "templates"
    deployment = (templates / "deployment.yaml").read_text()
    for index in range(COMPONENTS):
        name = f"{{{{ .Release.Name }}}}-{index}"
        variables = "".join(
            f"            - name: {words(3, '_')}\n              value: {words(2)}\n" for _ in range(25)
        )
        settings = "".join(f"    {words(3, '.')} = {words(2)}\n" for _ in range(40))
        documents = [
            deployment.replace("{{ .Release.Name }}", name) + f"          env:\n{variables}",
            f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  settings: |\n{settings}",
            f"apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec:\n  ports:\n    - port: 80\n",
            f"apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {name}\n",
        ]
        (templates / f"component-{index}.yaml").write_text("---\n".join(documents))
    panels = [{"id": index, "title": words(4), "query": words(8, "_")} for index in range(80)]
    dashboard = {"apiVersion": "v1", "kind": "ConfigMap", "data": {"dashboard.json": json.dumps(panels)}}
    (templates / "dashboard.yaml").write_text(
        "".join(f"{key}: {json.dumps(value)}\n" for key, value in dashboard.items()) + "metadata:\n  name: dashboard\n"
    )
    (chart / "README.md").write_text("".join(f"{words(14)}\n" for _ in range(200)))
    return chart


def install(cluster: lab.Cluster) -> lab.Object:
    """Has Helm install the chart, and returns the release that it stored. Only copies of it are left to count."""
    cluster.helm(3, "install", "shop", write_chart(cluster.folder), "--set", "password=secret")
    secret = cluster.request("GET", "/api/v1/namespaces/default/secrets/sh.helm.release.v1.shop.v1").body
    cluster.helm(3, "uninstall", "shop")
    packed = base64.b64decode(base64.b64decode(secret["data"]["release"]))
    text = gzip.decompress(packed)
    print(f"A record holds {len(text) // 1000} kB of JSON, {len(packed) // 1000} kB packed.", flush=True)
    release: lab.Object = json.loads(text)
    return release


def store(cluster: lab.Cluster, release: lab.Object, numbers: range) -> None:
    for number in numbers:
        name, namespace = f"shop-{number}", f"team-{number // RELEASES_PER_NAMESPACE}"
        cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
        for revision in range(1, REVISIONS + 1):
            status = "deployed" if revision == REVISIONS else "superseded"
            info = release["info"] | {"status": status}
            copy = release | {"name": name, "namespace": namespace, "version": revision, "info": info}
            payload = base64.b64encode(base64.b64encode(gzip.compress(json.dumps(copy).encode(), 6)))
            labels = {"owner": "helm", "name": name, "version": str(revision), "status": status}
            secret = {
                "metadata": {"name": f"sh.helm.release.v1.{name}.v{revision}", "labels": labels},
                "type": "helm.sh/release.v1",
                "data": {"release": payload.decode()},
            }
            answer = cluster.request("POST", f"/api/v1/namespaces/{namespace}/secrets", secret)
            if answer.status != 201:
                raise SystemExit(f"cannot store {name}: {answer.body}")


def helm_list(cluster: lab.Cluster, count: int) -> float:
    """The seconds that Helm takes to list `count` releases."""
    began = time.perf_counter()
    listed = cluster.helm(3, "list", "-A", "--all", "--max", str(count)).stdout
    seconds = time.perf_counter() - began
    if listed.count("deployed") != count:
        raise SystemExit(f"Helm did not list {count} releases")
    return seconds


def kubelift(cluster: lab.Cluster, verb: str, count: int) -> tuple[float, float]:
    """The seconds and the peak MiB that kubelift takes over `count` stuck releases."""
    usage = cluster.folder / "usage"
    command: list[lab.Argument] = ["time", "--quiet", "--format=%M", f"--output={usage}", lab.KUBELIFT]
    variables = {"KUBECONFIG": str(cluster.kubeconfig), "XDG_STATE_HOME": str(cluster.folder)}
    began = time.perf_counter()
    done = lab.run([*command, "release", verb, "-A"], check=False, env=variables, timeout=1800)
    seconds = time.perf_counter() - began
    status, outcome = (0, "repaired") if verb == "fix" else (1, "to repair")
    if done.returncode != status or f"Read {count} releases: {count} {outcome}" not in done.stdout + done.stderr:
        raise SystemExit(f"`release {verb}` did not handle {count} releases:\n{done.stderr[-2000:]}")
    return seconds, int(usage.read_text()) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--releases", type=int, default=200, help="memory is also measured at four times as many")
    parser.add_argument("--rounds", type=int, default=5, help="the commands that only read take turns this often")
    options = parser.parse_args()
    count: int = options.releases

    with lab.Cluster("1.21.2") as cluster:
        release = install(cluster)
        cluster.switch(lab.NEWEST)
        store(cluster, release, range(count))
        run: Callable[[str, int], tuple[float, float]] = partial(kubelift, cluster)
        helm_list(cluster, count)
        rounds = [(helm_list(cluster, count), run("check", count), run("diff", count)) for _ in range(options.rounds)]
        baseline = statistics.median(listed for listed, _, _ in rounds)
        results = {
            "check": [checked for _, checked, _ in rounds],
            "diff": [diffed for _, _, diffed in rounds],
            "fix": [run("fix", count)],
        }
        print(f"{count} releases of {REVISIONS} revisions. helm list -A --all: {baseline:.2f} s")
        for verb, runs in results.items():
            seconds = statistics.median(seconds for seconds, _ in runs)
            print(f"release {verb} -A: {seconds:.2f} s, {seconds / baseline:.2f} times Helm's", flush=True)

        # The first releases must be stuck again, so that both sizes do the same work on each.
        (backup,) = (cluster.folder / "kubelift" / "backups").iterdir()
        lab.run([lab.KUBELIFT, "release", "restore", backup, "--kubeconfig", cluster.kubeconfig], timeout=1800)
        store(cluster, release, range(count, 4 * count))
        for verb, runs in results.items():
            small, large = max(peak for _, peak in runs), run(verb, 4 * count)[1]
            print(f"release {verb} -A, peak memory: {small:.0f} MiB at {count}, {large:.0f} MiB at {4 * count}")


if __name__ == "__main__":
    main()
