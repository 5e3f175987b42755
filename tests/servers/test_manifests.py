"""The manifest fixtures against real API servers: accepted when new, and applied over what an old server stored."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
import yaml

import lab

FIXTURES = lab.TESTDATA / "manifests"
# The beta versions of DRA are deprecated only after the newest server, which already has their successor.
LATER_TARGETS = {"dra.yaml": "1.37"}


def fixed(name: str, folder: Path) -> str:
    target = LATER_TARGETS.get(name, lab.NEWEST)
    return lab.fixed_copy(FIXTURES / name, folder, "--target", target, "--deprecated", "--unsafe-fixes").read_text()


def instantiate(template: lab.Object) -> str:
    """The objects of an OpenShift template with its default parameters, as `oc process` gives them."""
    values = {parameter["name"]: parameter["value"] for parameter in template["parameters"]}
    return re.sub(r"\$\{+(\w+)\}+", lambda match: values[match[1]], yaml.safe_dump_all(template["objects"]))


def without(value: object, keys: set[str]) -> object:
    """A copy with these keys left out at every depth."""
    if isinstance(value, dict):
        return {key: without(item, keys) for key, item in value.items() if key not in keys}
    if isinstance(value, list):
        return [without(item, keys) for item in value]
    return value


class TestNewCluster:
    @pytest.fixture(scope="class")
    @staticmethod
    def server() -> Iterator[lab.Cluster]:
        with lab.Cluster(lab.NEWEST) as cluster:
            yield cluster

    @pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.iterdir()))
    def test_output_is_accepted(self, server: lab.Cluster, name: str, tmp_path: Path) -> None:
        output = fixed(name, tmp_path)
        assert output != (FIXTURES / name).read_text()
        first = lab.documents(output)[0]
        server.admit(instantiate(first) if first["kind"] == "Template" else output)

    def test_swapping_the_version_alone_is_refused(self, server: lab.Cluster) -> None:
        swapped = re.sub(r"apiVersion: .*", "apiVersion: networking.k8s.io/v1", (FIXTURES / "ingress.yaml").read_text())
        assert 'unknown field "spec.backend"' in server.admit(swapped, check=False).stderr

    def test_empty_budget_selector_does_not_come_to_match_every_pod(self, server: lab.Cluster, tmp_path: Path) -> None:
        pod = {
            "metadata": {"name": "bystander"},
            "spec": {"containers": [{"name": "app", "image": "example.com/app:1"}]},
        }
        path = "/api/v1/namespaces/default/pods"
        assert server.request("POST", path, pod).status == 201
        # A pending pod can be evicted whatever the budgets say.
        assert server.request("PATCH", f"{path}/bystander/status", {"status": {"phase": "Running"}}).status == 200
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "bystander"}}

        def evict_under(budgets: str) -> int:
            server.kubectl("create", "-f", "-", stdin=budgets)
            status = server.request("POST", f"{path}/bystander/eviction?dryRun=All", eviction).status
            server.kubectl("delete", "-f", "-", stdin=budgets)
            return status

        assert evict_under((FIXTURES / "pdb.yaml").read_text().replace("policy/v1beta1", "policy/v1")) == 429
        assert evict_under(fixed("pdb.yaml", tmp_path)) == 201


WORKLOADS = ["deployments.yaml", "sets.yaml"]
DEFINITIONS = ["crds.yaml", "crd-versions.yaml"]
INSTALLED = [*WORKLOADS, *DEFINITIONS, "ingress.yaml", "hpa.yaml", "webhooks.yaml"]

# Each has fields that its definition's schema does not name, at every depth that the schema reaches.
CUSTOM_OBJECTS = {
    "/apis/example.com/v1/namespaces/default/notes": {"kind": "Note", "text": "a", "spec": {"any": {"depth": 1}}},
    "/apis/example.com/v1/namespaces/default/backups": {
        "kind": "Backup",
        "owner": "b",
        "spec": {
            "schedule": "@daily",
            "keep": 7,
            "storage": {"bucket": "c", "region": "d"},
            "volumes": [{"name": "e", "mount": {"path": "/f"}}],
            "options": {"compress": {"level": 9}},
        },
    },
    "/apis/example.com/v2/namespaces/default/quotas": {"kind": "Quota", "spec": {"limit": 1, "burst": 2}},
    "/apis/testing.k8s.io/v1/probes": {"kind": "Probe", "spec": {"every": "1m"}},
}


def create_custom(cluster: lab.Cluster, path: str, name: str) -> lab.Object:
    version = "/".join(path.split("/")[2:4])
    lab.wait_for(path, lambda: cluster.request("GET", path).status == 200, seconds=30)
    answer = cluster.request("POST", path, {"apiVersion": version, "metadata": {"name": name}, **CUSTOM_OBJECTS[path]})
    assert answer.status == 201, answer.body
    created: lab.Object = answer.body
    return created


def objects(cluster: lab.Cluster, manifests: str, *command: str) -> list[lab.Object]:
    """The server's answer for each object of a stream."""
    answers = []
    for document in lab.documents(manifests):
        answer = json.loads(cluster.kubectl(*command, "-f", "-", "-o", "json", stdin=json.dumps(document)).stdout)
        answers += answer.get("items", [answer])
    return answers


class TestUpgrade:
    @pytest.fixture(scope="class")
    @staticmethod
    def server() -> Iterator[lab.Cluster]:
        """The newest server, on data that an old server wrote from the original fixtures."""
        with lab.Cluster("1.17.5") as cluster:
            for name in INSTALLED:
                # The server fills in a definition's `scope`, which the client's own check would insist on.
                cluster.kubectl("apply", "--validate=false", "-f", FIXTURES / name)
            for path in CUSTOM_OBJECTS:
                create_custom(cluster, path, "before")
            cluster.switch(lab.NEWEST)
            yield cluster

    @pytest.mark.parametrize("name", [*WORKLOADS, "ingress.yaml", "hpa.yaml", "webhooks.yaml"])
    def test_output_alone_gives_what_is_stored(self, server: lab.Cluster, name: str, tmp_path: Path) -> None:
        # `apply` keeps the defaults that the old server filled in; `replace` shows any that the output lacks.
        output = fixed(name, tmp_path)
        stored = objects(server, output, "get")
        replaced = objects(server, output, "replace", "--dry-run=server", "--validate=strict")
        # Bookkeeping, the versions in references, and the one claim that the unsafe fix makes.
        may_move = {"revisionHistoryLimit", "progressDeadlineSeconds", "apiVersion", "sideEffects"}
        for old, new in zip(stored, replaced, strict=True):
            body = "webhooks" if "webhooks" in old else "spec"
            for side in (old, new):
                # An old server stores an autoscaler as v1, which moves the CPU metric to the end.
                side.get("spec", {}).get("metrics", []).sort(key=json.dumps)
            assert without(new[body], may_move) == without(old[body], may_move), old["metadata"]["name"]

    @pytest.mark.parametrize("name", [*WORKLOADS, "ingress.yaml"])
    def test_applying_the_output_changes_no_spec(self, server: lab.Cluster, name: str, tmp_path: Path) -> None:
        output = fixed(name, tmp_path)
        stored = objects(server, output, "get")
        applied = objects(server, output, "apply", "--validate=strict")
        for old, new in zip(stored, applied, strict=True):
            assert new["metadata"]["uid"] == old["metadata"]["uid"]
            assert new["spec"] == old["spec"], old["metadata"]["name"]

    def test_custom_objects_are_not_pruned(self, server: lab.Cluster, tmp_path: Path) -> None:
        for name in DEFINITIONS:
            output = fixed(name, tmp_path)
            objects(server, output, "apply", "--validate=strict")
            # After `apply` the old switch that turns pruning off is still stored, and would hide a fault.
            for definition in objects(server, output, "replace", "--validate=strict"):
                assert not definition["spec"].get("preserveUnknownFields")
        # A server takes up a changed definition a moment later; one that has just started has it for sure.
        server.switch(lab.NEWEST)
        for path, fields in CUSTOM_OBJECTS.items():
            for found in (create_custom(server, path, "after"), server.request("GET", f"{path}/before").body):
                assert {key: found.get(key) for key in fields} == fields
