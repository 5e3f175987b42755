"""Builds generated trees with the real kustomize, many in one run."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import yaml

import lab
from lab import Object
from tree_generator import TREE_NAME, Tree

BATCH = 16
"""kustomize compares each object with each other, so more would be slower."""


class Build(NamedTuple):
    tree: str
    folder: str


def _load(path: Path) -> Object:
    loaded: Object = yaml.load(path.read_text(), yaml.CSafeLoader)
    return loaded


def _options(carrier: Object) -> Object:
    """What a Flux or Argo CD object says, in the keys of a kustomization."""
    spec = carrier["spec"].get("template", carrier)["spec"]
    options = spec if carrier["kind"] == "Kustomization" else (spec.get("source") or spec["sources"][0])["kustomize"]
    keys = {key: options[key] for key in ("patches", "components") if key in options}
    if labels := options.get("commonLabels"):
        keys["labels"] = [{"pairs": labels, "includeSelectors": not options["labelWithoutSelector"]}]
    return keys


def add_stand_ins(tree: Tree, root: Path) -> list[str]:
    """Writes two folders for each Flux or Argo CD object: the overlay that it reads as, and the edited
    kustomization that those tools really build."""
    folders = []
    for file, deployed in tree.carriers.items():
        keys = _options(_load(root / tree.name / file))
        overlay, edited = (root / tree.name / f"{Path(file).stem}-{way}" for way in ("as-overlay", "in-place"))
        overlay.mkdir()
        (overlay / "kustomization.yaml").write_text(json.dumps({"resources": [f"../{deployed}"], **keys}))
        shutil.copytree(root / tree.name / deployed, edited)
        own = _load(edited / "kustomization.yaml")
        own |= {key: own.get(key, []) + entries for key, entries in keys.items()}
        (edited / "kustomization.yaml").write_text(json.dumps(own))
        folders += [overlay.name, edited.name]
    return folders


def build_all(root: Path, trees: list[Tree], builds: list[Build]) -> dict[Build, list[Object]]:
    """The objects of each build that does not fail."""
    # A configuration would hold for the whole batch, and one tree's builds have the same names.
    loners = {tree.name for tree in trees if "configurations" in tree.features}
    by_folder: dict[Build | str, list[Build]] = defaultdict(list)
    for build in builds:
        by_folder[build if build.tree in loners else build.folder].append(build)
    batches = [alike[start : start + BATCH] for alike in by_folder.values() for start in range(0, len(alike), BATCH)]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda batch: _build_batch(root, batch), batches)
        return {build: objects for result in results for build, objects in result.items()}


def _build_batch(root: Path, batch: list[Build]) -> dict[Build, list[Object]]:
    if not batch:
        return {}
    with tempfile.TemporaryDirectory(dir=root) as folder:
        resources = [f"../{build.tree}/{build.folder}" for build in batch]
        Path(folder, "kustomization.yaml").write_text(json.dumps({"resources": resources}))
        helm = ["--enable-helm", "--helm-command", lab.tool("helm3", "helm")]
        result = lab.run([lab.tool("kustomize", "kustomize"), "build", *helm, folder], check=False)
    if result.returncode != 0:
        named = TREE_NAME.findall(result.stderr)[-1:]
        others = [build for build in batch if build.tree not in named]
        if len(others) < len(batch):
            return _build_batch(root, others)
        return _build_batch(root, batch[::2]) | _build_batch(root, batch[1::2]) if len(batch) > 1 else {}
    by_tree = defaultdict(list)
    for item in yaml.load_all(result.stdout, yaml.CSafeLoader):
        by_tree[TREE_NAME.findall(item["metadata"]["name"])[0]].append(item)
    return {build: by_tree[build.tree] for build in batch}
