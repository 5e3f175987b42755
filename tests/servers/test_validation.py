"""The example of each validation rule against real servers: an old one takes it, and the newest only its fix."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest

import lab

OLD_SERVERS = ["1.17.5", "1.21.2", "1.24.3"]
NEVER_ACCEPTED = {"validation/metric-target"}
SPARED = "An existing object may keep it"

PAGES = dict(page.split("\n", 1) for page in lab.kubelift("rules", "--format", "markdown").stdout.split("\n## ")[1:])
RULES = [rule for rule in PAGES if rule.startswith("validation/")] + ["field/statefulset-service-name"]


class Upgraded(NamedTuple):
    """The newest server, and for each rule the old server that stored its example."""

    server: lab.Cluster
    stored_by: dict[str, str]


def example(rule: str) -> str:
    return PAGES[rule].split("```yaml\n")[1].split("```")[0]


def namespace(rule: str) -> str:
    return rule.split("/")[1]


@pytest.fixture(scope="module")
def upgraded() -> Iterator[Upgraded]:
    stored_by: dict[str, str] = {}
    with lab.Cluster(OLD_SERVERS[0]) as server:
        for rule in RULES:
            assert server.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace(rule)}}).status == 201
        for version in OLD_SERVERS:
            if version != server.version:
                server.switch(version)
            for rule in set(RULES) - set(stored_by):
                # The client's own check would stop at the fields that an old server drops.
                command = ["create", "--validate=false", "-n", namespace(rule), "-f", "-"]
                if server.kubectl(*command, stdin=example(rule), check=False).returncode == 0:
                    stored_by[rule] = version
        server.switch(lab.NEWEST)
        yield Upgraded(server, stored_by)


def findings(rule: str, target: str, path: Path) -> list[lab.Object]:
    report = lab.kubelift("check", "--exit-zero", "--target", target, "--format", "json", path).stdout
    return [finding for finding in json.loads(report)["findings"] if finding["rule"] == rule]


@pytest.mark.parametrize("rule", RULES)
def test_example(upgraded: Upgraded, rule: str, tmp_path: Path) -> None:
    server, stored_by = upgraded
    path = tmp_path / "example.yaml"
    # Under another name, a refusal cannot be that it exists.
    (fresh,) = lab.documents(example(rule))
    if fresh["kind"] == "CustomResourceDefinition":
        fresh["metadata"]["name"] = fresh["metadata"]["name"].replace("example.com", "example.org")
        fresh["spec"]["group"] = "example.org"
    else:
        fresh["metadata"]["name"] += "-new"
    path.write_text(json.dumps(fresh, indent=2))

    (finding,) = findings(rule, lab.NEWEST, path)
    assert "is invalid" in server.admit(path.read_text(), check=False).stderr

    assert (rule in stored_by) != (rule in NEVER_ACCEPTED)
    if rule in stored_by:
        assert not findings(rule, stored_by[rule], path)
    if SPARED in finding["message"]:
        server.kubectl("label", "-n", namespace(rule), "-f", "-", "touched=yes", stdin=example(rule))
    if finding["fix"] != "none":
        server.admit(lab.fixed_copy(path, tmp_path / "fixed", "--target", lab.NEWEST, "--unsafe-fixes").read_text())
