"""Options and fixtures shared by the server tests."""

from collections.abc import Iterator
from pathlib import Path

import pytest

import lab


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--addon-crds",
        type=Path,
        metavar="FOLDER",
        help="a folder with one subfolder of CRD files for each add-on; without it the add-on tests are skipped",
    )


def pytest_configure() -> None:
    if not lab.KUBELIFT.is_file():
        raise pytest.UsageError(f"{lab.KUBELIFT} does not exist: run `cargo build --release`, or set KUBELIFT")


@pytest.fixture(scope="module")
def cluster() -> Iterator[lab.Cluster]:
    """The newest server, shared by one module's tests, so that only one server runs at a time."""
    with lab.Cluster(lab.NEWEST) as running:
        yield running
