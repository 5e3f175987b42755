"""The tables under `schemas/`, and `--validate`, against what real API servers publish and refuse."""

import copy
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pytest
import yaml

import lab

TREES = [
    lab.TESTDATA / "manifests",
    *([Path(os.environ["KUBELIFT_CORPUS"])] if "KUBELIFT_CORPUS" in os.environ else []),
]
UNKNOWN_FIELD_RULES = {"schema/unknown-field", "field/dropped", "field/not-yet-known"}


class Loader(yaml.CSafeLoader):
    """Reads as text what PyYAML would make a date or stumble over."""


for tag in ("timestamp", "value"):
    Loader.add_constructor(f"tag:yaml.org,2002:{tag}", Loader.construct_scalar)


def table_fields(minor: int) -> dict[str, set[str]]:
    fields = defaultdict(set)
    for line in (lab.ROOT / "schemas/types.tsv").read_text().splitlines():
        heading, name, *rest = line.split("\t")
        if heading:
            type_name = name
            continue
        first, last = rest[1].split("-")
        if int(first) <= minor <= int(last or minor):
            fields[type_name].add(name)
    return fields


@pytest.mark.parametrize("version", ["1.21.2", lab.NEWEST])
def test_the_tables_have_the_fields_that_a_server_publishes(version: str) -> None:
    with lab.Cluster(version) as server:
        definitions = json.loads(server.kubectl("get", "--raw", "/openapi/v2").stdout)["definitions"]
    published = {
        ".".join(name.split(".")[-3:]): set(schema.get("properties", {})) for name, schema in definitions.items()
    }
    shared = {name: fields for name, fields in table_fields(lab.minor(version)).items() if name in published}
    assert len(shared) > 350
    assert shared == {name: published[name] for name in shared}


def objects_in(tree: Path) -> Iterator[lab.Object]:
    for path in sorted(tree.rglob("*")):
        if path.suffix not in (".yaml", ".yml", ".json") or b"{{" in path.read_bytes():
            continue
        try:
            documents = list(yaml.load_all(path.read_bytes(), Loader))
        except yaml.YAMLError:
            continue
        for document in documents:
            # A server knows nothing of patches.
            if isinstance(document, dict) and "metadata" in document and '"$' not in json.dumps(document):
                yield document


def maps_in(value: object) -> Iterator[lab.Object]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from maps_in(item)


class Judge:
    """Asks the server and kubelift about the same objects."""

    def __init__(self, server: lab.Cluster, folder: Path) -> None:
        self.server = server
        self.folder = folder
        self.paths = {}
        groups = server.request("GET", "/apis").body["groups"]
        for api in ["v1", *(version["groupVersion"] for group in groups for version in group["versions"])]:
            base = "/api/v1" if api == "v1" else f"/apis/{api}"
            for resource in server.request("GET", base).body["resources"]:
                scope = "/namespaces/default" if resource["namespaced"] else ""
                if "/" not in resource["name"]:
                    self.paths[api, resource["kind"]] = f"{base}{scope}/{resource['name']}"

    def served_objects(self, tree: Path) -> list[lab.Object]:
        """Those of a tree once it is fixed."""
        objects = []
        for found in objects_in(tree):
            if (found.get("apiVersion"), found.get("kind")) in self.paths and isinstance(found["metadata"], dict):
                found["metadata"] = {
                    k: v for k, v in found["metadata"].items() if k not in ("namespace", "resourceVersion")
                }
                objects.append(found)
        return objects

    def send(self, sent: lab.Object) -> lab.Response:
        path = self.paths[sent["apiVersion"], sent["kind"]]
        return self.server.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", sent)

    def findings(self, objects: list[lab.Object]) -> list[list[lab.Object]]:
        for number, written in enumerate(objects):
            (self.folder / f"{number}.json").write_text(json.dumps(written, indent=1))
        options = ["--validate", "--target", lab.NEWEST, "--select", "schema,field/dropped,field/not-yet-known"]
        report = lab.kubelift("check", "--exit-zero", "--format", "json", *options, self.folder)
        by_object = [[] for _ in objects]
        for finding in json.loads(report.stdout)["findings"]:
            by_object[int(Path(finding["path"]).stem)].append(finding)
        return by_object


@pytest.fixture
def judge(cluster: lab.Cluster, tmp_path: Path) -> Judge:
    (tmp_path / "objects").mkdir()
    return Judge(cluster, tmp_path / "objects")


def fixed(tree: Path, folder: Path) -> Path:
    writable = folder / "tree"
    lab.run(["cp", "-r", "--no-preserve=mode", tree, writable])
    lab.kubelift("fix", "--exit-zero", "--target", lab.NEWEST, "--unsafe-fixes", "--select", "api", writable)
    return writable


def assert_agreement(judge: Judge, objects: list[lab.Object]) -> int:
    """Returns how many objects had an unknown field."""
    count = 0
    for sent, findings in zip(objects, judge.findings(objects), strict=True):
        answer = judge.send(sent)
        message = answer.body.get("message", "")
        if answer.status == 201:
            assert findings == [], sent
        elif answer.status == 400 and "strict decoding error" not in message:
            # It stops at the first value that it cannot decode.
            assert any(finding["rule"] == "schema/invalid-value" for finding in findings), message
        else:
            theirs = {field.rsplit(".", 1)[-1] for field in re.findall(r'unknown field "([^"]*)"', message)}
            unknown = [finding["message"] for finding in findings if finding["rule"] in UNKNOWN_FIELD_RULES]
            ours = {re.search(r": `(.*?)` is a", said)[1].rsplit(".", 1)[-1] for said in unknown}
            assert ours == theirs, sent
            count += bool(theirs)
    return count


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree.name)
def test_validate_agrees_with_the_server(judge: Judge, tree: Path, tmp_path: Path) -> None:
    objects = judge.served_objects(fixed(tree, tmp_path))
    assert len(objects) > 30
    unknown = assert_agreement(judge, objects)
    print(f"{len(objects)} objects, {unknown} with unknown fields")


def test_validate_agrees_about_each_misspelt_or_missing_key(judge: Judge, tmp_path: Path) -> None:
    mutants = []
    tried = set()
    for original in judge.served_objects(fixed(TREES[0], tmp_path)):
        for number, inner in enumerate(maps_in(original)):
            for key in inner.keys() - {"apiVersion", "kind", "metadata"}:
                if (original["kind"], frozenset(inner), key) in tried:
                    continue
                tried.add((original["kind"], frozenset(inner), key))
                for new_key in (f"{key}x", None):
                    mutant = copy.deepcopy(original)
                    holder = list(maps_in(mutant))[number]
                    value = holder.pop(key)
                    if new_key:
                        holder[new_key] = value
                    mutants.append(mutant)
    assert assert_agreement(judge, mutants) > 200
