import json

import pytest

from referee.cli import main


@pytest.fixture
def verify(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))

    def run(*arguments):
        status = main(["verify", *map(str, arguments), "--json"])
        return status, *map(json.loads, capsys.readouterr().out.splitlines())

    return run
