"""Routes and fields are public, so none may be missing from the manual."""

import re
from pathlib import Path

import pytest

from web.exports import COLUMNS


@pytest.fixture(scope="module")
def manual():
    return (Path(__file__).parents[2] / "docs" / "routes.md").read_text(encoding="utf-8")


def test_the_manual_has_every_route_and_no_other(app, manual):
    routes = {re.sub("<.*>", "*", rule.rule) for rule in app.url_map.iter_rules() if "/api/" in rule.rule}
    described = {re.sub("ID|NUMBER", "*", path) for path in re.findall(r"(/api/[\w/.-]+)`", manual)}
    assert described == routes


def test_the_manual_has_every_field_and_column(service, manual):
    assert {*service.state(), *COLUMNS} - set(re.findall(r"`(\w+)`", manual)) == set()
