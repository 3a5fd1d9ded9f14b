"""`balance` is scored on planted packs: every flaw found and its culprit named, and no alarm on a fair game."""

import shlex

import pytest
from planted import FAIR, FLAWED
from support import cli, write_pack

from duelkit.lab import balance


def alarms(folder, text):
    findings = balance(write_pack(folder, text), workers=1)["findings"]
    return [finding for finding in findings if finding["severity"] != "note"]


@pytest.mark.parametrize("name", FAIR)
@pytest.mark.slow
def test_a_fair_game_raises_no_alarm(tmp_path, name):
    assert alarms(tmp_path, FAIR[name]) == []


@pytest.mark.parametrize("name", FLAWED)
@pytest.mark.slow
def test_a_flaw_is_found_and_only_its_culprits_are_blamed(tmp_path, name):
    text, culprits, beside = FLAWED[name]
    found = alarms(tmp_path, text)
    blamed = {thing for finding in found for thing in finding["culprits"]}
    assert set(culprits.split()) <= blamed <= {*culprits.split(), *beside.split()}, [f["message"] for f in found]
    assert found[0]["effect"]["low"] <= found[0]["effect"]["value"] <= found[0]["effect"]["high"]
    assert cli(*shlex.split(found[0]["reproduce"])[1:], "-n", 2, "--workers", 1).code == 0
