"""What a finding carries, and that the audit is the same however it is run."""

import json
import shlex

import pytest
from planted import FAIR, FLAWED, RULES, road
from support import cli, cli_json, write_pack

import duelkit
from duelkit.lab import Workers, balance


@pytest.fixture(scope="module")
def combo(tmp_path_factory):
    folder = write_pack(tmp_path_factory.mktemp("combo") / "my pack", FLAWED["a set-up and a finisher"].text)
    return folder, cli_json("balance", folder, "--workers", 1)


def test_an_exploit_can_be_read_measured_and_watched(combo):
    (found,) = combo[1]["findings"]
    assert found["strategy"] == "Use Daub whenever what it gives is missing; otherwise Tap."
    assert cli_json(*shlex.split(found["reproduce"])[1:], "--workers", 1)["win_rate"]["value"] == 1
    events = [json.loads(line) for line in cli(*shlex.split(found["watch"])[1:], "--json").out.splitlines()]
    assert [event["action"] for event in events if event["kind"] == "used" and not event["actor"]] == ["daub", "tap"]
    assert events[-1]["winner"] == 0


def test_any_number_of_workers_gives_the_same_audit(combo):
    assert cli_json("balance", combo[0], "--workers", 3) == combo[1]


def test_only_fail_on_makes_a_finding_change_the_exit_code(tmp_path):
    folder = write_pack(tmp_path, FLAWED["too strong, and free for all"].text)
    assert [cli("balance", folder, *more).code for more in ([], ["--fail-on", "Severe"])] == [0, 1]
    assert cli("balance", folder, "--fail-on", "note", "--effort", 0).code == 0
    assert cli("balance", folder, "--fail-on", "fatal").code == 2


def test_the_page_leads_with_what_to_fix_and_what_was_not_tested(tmp_path):
    folder = write_pack(tmp_path / "p", FLAWED["gear that decides the run"].text)
    assert cli("balance", folder, "--html", tmp_path / "r.html").code == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    parts = [
        "Ring decides the run",
        "What was not tested",
        "Points of win rate gained by using it",
        "The flow of money",
    ]
    assert sorted(parts, key=page.index) == parts


def test_it_says_what_it_had_no_room_for(make_pack):
    pack = make_pack("", FLAWED["a set-up and a finisher"].text)
    result = balance(pack, workers=1, effort=0.001)
    assert (result["findings"], "No exploit was hunted in Bout with Ash" in " ".join(result["not_tested"])) == (
        [],
        True,
    )


def test_ctrl_c_in_the_hunt_keeps_what_is_known(make_pack):
    rounds = []

    def progress(done, total):
        rounds.extend([total] * (done == total))
        if len(rounds) == 3:
            raise KeyboardInterrupt

    result = balance(make_pack("", FLAWED["a wall"].text), workers=Workers(1, progress=progress))
    assert (result["interrupted"], result["findings"][0]["subject"]) == (True, "three")
    assert "interrupted" in result["not_tested"][0]


def test_a_wall_comes_with_the_level_that_passes_it(make_pack):
    text = FLAWED["a wall"].text.replace(
        "attack = { default = 10 }", "attack = { default = 10, formula = 'base * level' }"
    )
    (wall,) = [found for found in balance(make_pack("", text), workers=1)["findings"] if found["severity"] == "severe"]
    assert 4 <= wall["level"] <= 9


def test_the_ledger_adds_up(make_pack):
    rows = balance(make_pack("", road()), workers=1, effort=0)["campaign"]["money"]
    assert {(row["how"], row["id"]): row["amount"] for row in rows}["start", ""] == 20
    assert sum(row["amount"] for row in rows) == pytest.approx(0, abs=0.05)  # all that it finds is spent


def test_agents_chooses_who_plays(make_pack):
    pack = make_pack("", FAIR["a buff with a cap"])
    (study,) = balance(pack, workers=1, agents=["random", "first"], effort=0)["scenarios"]
    assert study["agents"] == ["random", "first"]
    with pytest.raises(duelkit.DuelkitError, match="did you mean 'rouse'"):
        balance(pack, agents=["greedy+rose"])


def test_every_unit_of_a_large_pack_is_rated_and_the_last_can_be_the_culprit(make_pack):
    units = [f"u{n} = {{ stats = {{ hp = {200 if n == 59 else 60} }}, actions = ['jab', 'swing'] }}" for n in range(60)]
    text = "\n".join([RULES, "[units]", *units, "[scenarios.bout]\nsides = [{ team = 'random' }, { team = 'random' }]"])
    result = balance(make_pack("", text), workers=1)
    assert (len(result["matchups"]["ratings"]), result["matchups"]["ratings"][0]["id"]) == (60, "u59")
    assert [found["culprits"] for found in result["findings"] if found["kind"].endswith("unit")] == [["u59"]]
    cell = result["matchups"]["units"][0]["intervals"]["u1"]
    assert cell["low"] < cell["value"] == pytest.approx(result["matchups"]["units"][0]["against"]["u1"], abs=1e-6)
