"""What a finding carries, and that the audit is the same however it is run."""

import json
import shlex

import pytest
from planted import FAIR, FLAWED, RULES, campaign_pack
from support import cli, cli_json, write_pack

import duelkit
from duelkit.lab import Workers, balance


@pytest.fixture(scope="module")
def exploit_folder(tmp_path_factory):
    """A pack with one exploit, in a folder whose name must be quoted in a command."""
    return write_pack(tmp_path_factory.mktemp("exploit") / "my pack", FLAWED["a set-up and a finisher"].text)


@pytest.fixture(scope="module")
def exploit_report(exploit_folder):
    """The result of `balance` for that pack."""
    return cli_json("balance", exploit_folder, "--workers", 1)


def arguments_of(command):
    """The words of a command line after `duelkit`."""
    return shlex.split(command)[1:]


def test_an_exploit_is_described_in_words(exploit_report):
    (exploit,) = exploit_report["findings"]
    assert exploit["strategy"] == "Use Daub whenever what it gives is missing; otherwise Tap."


def test_an_exploit_can_be_measured_again(exploit_report):
    (exploit,) = exploit_report["findings"]
    result = cli_json(*arguments_of(exploit["reproduce"]), "--workers", 1)
    assert result["win_rate"]["value"] == 1


def test_an_exploit_can_be_watched(exploit_report):
    (exploit,) = exploit_report["findings"]
    output = cli(*arguments_of(exploit["watch"]), "--json").out
    events = [json.loads(line) for line in output.splitlines()]
    uses = [event for event in events if event["kind"] == "used"]
    assert [use["action"] for use in uses if use["actor"] == 0] == ["daub", "tap"]
    assert events[-1]["winner"] == 0


def test_any_number_of_workers_gives_the_same_audit(exploit_folder, exploit_report):
    assert cli_json("balance", exploit_folder, "--workers", 3) == exploit_report


def test_only_fail_on_makes_a_finding_change_the_exit_code(tmp_path):
    folder = write_pack(tmp_path, FLAWED["too strong, and free for all"].text)
    assert cli("balance", folder).code == 0
    assert cli("balance", folder, "--fail-on", "Severe").code == 1
    assert cli("balance", folder, "--fail-on", "note", "--effort", 0).code == 0
    assert cli("balance", folder, "--fail-on", "fatal").code == 2


def test_the_page_leads_with_what_to_fix_and_what_was_not_tested(tmp_path):
    folder = write_pack(tmp_path / "pack", FLAWED["gear that decides the run"].text)
    page_file = tmp_path / "report.html"
    assert cli("balance", folder, "--html", page_file).code == 0
    page = page_file.read_text(encoding="utf-8")
    phrases_in_order = [
        "Ring decides the run",
        "What was not tested",
        "Points of win rate gained by using it",
        "The flow of money",
    ]
    assert sorted(phrases_in_order, key=page.index) == phrases_in_order


def test_the_audit_says_what_it_had_no_budget_for(make_pack):
    pack = make_pack(base=FLAWED["a set-up and a finisher"].text)
    result = balance(pack, workers=1, effort=0.001)
    assert result["findings"] == []
    assert "No exploit was hunted in Bout with Ash" in " ".join(result["not_tested"])


def test_ctrl_c_in_the_search_keeps_what_is_known(make_pack):
    finished_rounds = 0

    def interrupt_after_three_rounds(done, total):
        nonlocal finished_rounds
        if done == total:
            finished_rounds += 1
        if finished_rounds == 3:
            raise KeyboardInterrupt

    pack = make_pack(base=FLAWED["a wall"].text)
    result = balance(pack, workers=Workers(1, progress=interrupt_after_three_rounds))
    assert result["interrupted"] is True
    assert result["findings"][0]["subject"] == "three"
    assert "interrupted" in result["not_tested"][0]


def test_an_impassable_fight_comes_with_the_level_that_wins_it(make_pack):
    growing_attack = "attack = { default = 10, formula = 'base * level' }"
    pack = make_pack(base=FLAWED["a wall"].text.replace("attack = { default = 10 }", growing_attack))
    findings = balance(pack, workers=1)["findings"]
    (spike,) = [finding for finding in findings if finding["severity"] == "severe"]
    assert 4 <= spike["level"] <= 9


def test_the_ledger_adds_up(make_pack):
    ledger = balance(make_pack(base=campaign_pack()), workers=1, effort=0)["campaign"]["money"]
    amounts = {(entry["how"], entry["id"]): entry["amount"] for entry in ledger}
    assert amounts["start", ""] == 20
    assert sum(entry["amount"] for entry in ledger) == pytest.approx(0, abs=0.05)  # all that it finds is spent


def test_agents_chooses_who_plays(make_pack):
    pack = make_pack(base=FAIR["a buff with a cap"])
    (scenario,) = balance(pack, workers=1, agents=["random", "first"], effort=0)["scenarios"]
    assert scenario["agents"] == ["random", "first"]


def test_a_mistake_in_an_agents_orders_is_refused(make_pack):
    pack = make_pack(base=FAIR["a buff with a cap"])
    with pytest.raises(duelkit.DuelkitError, match="did you mean 'rouse'"):
        balance(pack, agents=["greedy+rose"])


def test_every_unit_of_a_large_pack_is_rated_and_the_last_can_be_the_culprit(make_pack):
    health_by_unit = {f"u{number}": 60 for number in range(60)}
    health_by_unit["u59"] = 200
    units = [
        f"{unit} = {{ stats = {{ hp = {hp} }}, actions = ['jab', 'swing'] }}" for unit, hp in health_by_unit.items()
    ]
    scenario = "[scenarios.bout]\nsides = [{ team = 'random' }, { team = 'random' }]"
    result = balance(make_pack(base="\n".join([RULES, "[units]", *units, scenario])), workers=1)

    ratings = result["matchups"]["ratings"]
    assert len(ratings) == 60
    assert ratings[0]["id"] == "u59"
    assert [finding["culprits"] for finding in result["findings"] if finding["kind"].endswith("unit")] == [["u59"]]

    first_row = result["matchups"]["units"][0]
    interval = first_row["intervals"]["u1"]
    assert interval["low"] < interval["value"]
    assert interval["value"] == pytest.approx(first_row["against"]["u1"], abs=1e-6)
