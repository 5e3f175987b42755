"""Seeded charts, rendered by real Helm before and after the safe fixes, and judged by real API servers.

KUBELIFT_FUZZ_CASES sets the number of charts, and KUBELIFT_FUZZ_SEED the seed of the first. `-s` shows the tally.
"""

import itertools
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import lab
from chart_generator import Setting, generate

FIRST_SEED = int(os.environ.get("KUBELIFT_FUZZ_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("KUBELIFT_FUZZ_CASES", "8")))

WORKLOADS = ("Deployment", "DaemonSet", "StatefulSet")
BOOKKEEPING = ("revisionHistoryLimit", "progressDeadlineSeconds")
EMPTY_SELECTOR = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match"


def collection(api: str, kind: str) -> str:
    plural = kind.lower() + ("es" if kind == "Ingress" else "s")
    return f"/apis/{api}/{plural}" if "Webhook" in kind else f"/apis/{api}/namespaces/default/{plural}"


class Judge:
    """Compares what a server that has both versions stores for the old object and the new one."""

    def __init__(self, for_workloads: lab.Cluster, for_others: lab.Cluster, newest: lab.Cluster) -> None:
        self.for_workloads, self.for_others, self.newest = for_workloads, for_others, newest
        self.serial = itertools.count()
        self.verdicts: dict[str, str] = {}

    def verdict(self, old: lab.Object, new: lab.Object | None) -> str:
        """`right`, `left`, `invalid` for an original that no server took, or else what is wrong."""
        key = json.dumps([old, new], sort_keys=True)
        if key not in self.verdicts:
            self.verdicts[key] = self._verdict(old, new)
        return self.verdicts[key]

    def _verdict(self, old: lab.Object, new: lab.Object | None) -> str:
        if old["kind"] == "ConfigMap":
            return "untouched" if new == old else f"a reader sees {new} in place of {old}"
        if self._stored(old, old["apiVersion"]) is None:
            return "invalid"
        if new == old:
            return "left"
        if new is None or new["apiVersion"] == old["apiVersion"]:
            return f"gone, or edited and still on the old version: {new}"
        api = new["apiVersion"]
        answer = self.newest.request("POST", f"{collection(api, new['kind'])}?dryRun=All&fieldValidation=Strict", new)
        if answer.status != 201:
            return f"rejected: {answer.body}"
        # The server for both has autoscaling/v2 under its earlier name.
        api = "autoscaling/v2beta2" if api == "autoscaling/v2" else api
        expected, actual = self._stored(old, api), self._stored({**new, "apiVersion": api}, api)
        return "right" if expected == actual else f"changed from {expected} to {actual}"

    def _stored(self, body: lab.Object, api: str) -> lab.Object | None:
        """What the object means when it is read back in the version `api`."""
        kind, name = body["kind"], f"object-{next(self.serial)}"
        server = self.for_workloads if kind in WORKLOADS else self.for_others
        if (
            server.request("POST", collection(body["apiVersion"], kind), {**body, "metadata": {"name": name}}).status
            != 201
        ):
            return None
        stored = server.request("GET", f"{collection(api, kind)}/{name}").body
        server.request("DELETE", f"{collection(api, kind)}/{name}", {"propagationPolicy": "Background"})
        spec = {key: value for key, value in stored.get("spec", {}).items() if key not in BOOKKEEPING}
        if EMPTY_SELECTOR in str(spec.get("selector")):
            # Like no selector, it matches no pod.
            del spec["selector"]
        return {"spec": spec, "webhooks": stored.get("webhooks")}


@pytest.fixture(scope="module")
def judge() -> Iterator[Judge]:
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        clusters = [lab.Cluster(version) for version in ("1.17.5", "1.21.2", lab.NEWEST)]
        yield Judge(*pool.map(stack.enter_context, clusters))


def render(tree: Path, setting: Setting) -> dict[str, lab.Object] | None:
    """The objects by name; `None` if Helm refuses these values."""
    own = tree / "own.json"
    own.write_text(json.dumps(setting.own))
    files = [*([tree / setting.file] if setting.file else []), own]
    arguments = [f"--kube-version={lab.NEWEST}", *(f"--values={file}" for file in files)]
    result = lab.helm(3, tree, "template", tree / "top", *arguments, check=False)
    if result.returncode != 0:
        return None
    return {document["metadata"]["name"]: document for document in lab.documents(result.stdout)}


def verdicts(judge: Judge, seed: int, folder: Path) -> list[str]:
    tree, before = generate(seed), folder / "before" / str(seed)
    for name, text in tree.files.items():
        (before / name).parent.mkdir(parents=True, exist_ok=True)
        (before / name).write_text(text)
    after = lab.fixed_copy(before, folder / "after", "--target", lab.NEWEST, "--select", "api")
    for root in (before, after):
        if (root / "part").is_dir():
            # As `helm dependency update` would, but unpacked.
            shutil.copytree(root / "part", root / "top/charts/part")
    found = []
    for setting in tree.settings:
        if old := render(before, setting):
            new = render(after, setting) or {}
            found += [judge.verdict(body, new.get(name)) for name, body in old.items()]
    return found


def test_no_safe_fix_changes_what_a_chart_installs(judge: Judge, tmp_path: Path) -> None:
    tally: Counter[str] = Counter()
    wrong = {}
    with ThreadPoolExecutor(2) as pool:
        for seed, found in zip(SEEDS, pool.map(lambda seed: verdicts(judge, seed, tmp_path), SEEDS), strict=True):
            for verdict in found:
                is_wrong = verdict not in ("right", "left", "invalid", "untouched")
                tally["wrong" if is_wrong else verdict] += 1
                if is_wrong:
                    wrong.setdefault(seed, verdict)
    print(f"\n{len(SEEDS)} charts; rendered objects: {dict(tally)}")
    assert not wrong, "\n".join(f"seed {seed}: {verdict}" for seed, verdict in wrong.items())
    assert tally["right"] > tally["left"], "most objects must be fixed: refusing is no way to pass"
