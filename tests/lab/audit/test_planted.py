"""`balance` is scored on planted packs: every flaw found and its culprit named, and no alarm on a fair game."""

import shlex

import pytest
from planted import FAIR, FLAWED
from support import cli, write_pack

from duelkit.lab import balance


def alarms(folder, pack_text):
    """The findings about a pack, apart from mere notes."""
    findings = balance(write_pack(folder, pack_text), workers=1)["findings"]
    return [finding for finding in findings if finding["severity"] != "note"]


@pytest.mark.parametrize("name", FAIR)
@pytest.mark.slow
def test_a_fair_game_raises_no_alarm(tmp_path, name):
    assert alarms(tmp_path, FAIR[name]) == []


@pytest.mark.parametrize("name", FLAWED)
@pytest.mark.slow
def test_a_flaw_is_found_and_only_its_culprits_are_blamed(tmp_path, name):
    flawed = FLAWED[name]
    findings = alarms(tmp_path, flawed.text)
    messages = [finding["message"] for finding in findings]
    blamed = set()
    for finding in findings:
        blamed.update(finding["culprits"])
    assert blamed >= flawed.culprits, messages
    assert blamed <= flawed.culprits | flawed.may_also_blame, messages

    gravest = findings[0]
    effect = gravest["effect"]
    assert effect["low"] <= effect["value"] <= effect["high"]
    _program, *arguments = shlex.split(gravest["reproduce"])
    assert cli(*arguments, "-n", 2, "--workers", 1).code == 0
