"""The add-on fixtures against a real API server that holds each add-on's own CustomResourceDefinitions."""

import json
import shlex
from pathlib import Path

import pytest

import lab

FIXTURES = lab.TESTDATA / "addons"
# The `-manual` fixtures hold what kubelift must leave to a person, so no server takes their output.
PRODUCTS = sorted(path.stem for path in FIXTURES.glob("*.yaml") if not path.stem.endswith("-manual"))
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


@pytest.fixture(scope="module")
def crd_folder(pytestconfig: pytest.Config) -> Path:
    folder: Path | None = pytestconfig.getoption("--addon-crds")
    if folder is None:
        pytest.skip("needs --addon-crds")
    return folder


def install_definitions(cluster: lab.Cluster, folder: Path, kinds: set[str]) -> None:
    """Creates the definitions of these kinds from the files in `folder`, and waits until they are served."""
    for file in sorted(folder.glob("*.y*ml")):
        # kubectl reads YAML as the server does; PyYAML stumbles over the plain `=` that some schemas hold.
        stream = cluster.kubectl("create", "--dry-run=client", "--validate=false", "-f", file, "-o=jsonpath={@}{'\\n'}")
        for definition in map(json.loads, stream.stdout.splitlines()):
            if definition["kind"] == "CustomResourceDefinition" and definition["spec"]["names"]["kind"] in kinds:
                # The add-on does not run here, so nothing may be sent to its conversion webhook.
                definition["spec"].pop("conversion", None)
                answer = cluster.request("POST", DEFINITIONS, definition)
                assert answer.status == 201, answer.body
    cluster.kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all")


@pytest.mark.parametrize("product", PRODUCTS)
def test_output_is_accepted(crd_folder: Path, cluster: lab.Cluster, product: str, tmp_path: Path) -> None:
    source = FIXTURES / f"{product}.yaml"
    original = source.read_text()
    arguments = shlex.split(original.splitlines()[0].removeprefix("# args:"))
    output = lab.fixed_copy(source, tmp_path, *arguments).read_text()
    assert output != original

    documents = lab.documents(output)
    assert len(documents) == len(lab.documents(original))
    install_definitions(cluster, crd_folder / product, {document["kind"] for document in documents})
    for namespace in {document["metadata"].get("namespace", "default") for document in documents}:
        assert cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}}).status in (201, 409)
    cluster.admit(output)
