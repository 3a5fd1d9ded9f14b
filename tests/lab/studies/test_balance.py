"""A fair pack raises nothing, and each flaw planted in it is found."""

import shutil

import pytest
from support import EXAMPLES, GAMES, cli, cli_json, edit, write_pack

import duelkit
from duelkit.lab import Workers, balance
from duelkit.lab.audit.trials import cost_factor
from duelkit.lab.studies import targets

FAIR = """
[pack]
format = 1

[rules]
first = "random"
round_cap = 200

[balance]
battles = 300
effort = 0.3

[attack]
hit_chance = "accuracy - target.evasion"
damage = "power * effectiveness * user.attack / 10 * roll(50, 150) / 100"

[stats]
attack = { default = 10 }
evasion = {}
charm = {}

[types]
red = {}
green = {}
blue = {}

[chart]
red = { green = 1.5 }
green = { blue = 1.5 }
blue = { red = 1.5 }

[actions]
fire = { type = "red", power = 10, accuracy = 60 }
vine = { type = "green", power = 10, accuracy = 60 }
wave = { type = "blue", power = 10, accuracy = 60 }

[units]
ant = { types = "red", stats = { hp = 70 }, actions = ["fire", "vine", "wave"] }
bee = { types = "green", stats = { hp = 70 }, actions = ["fire", "vine", "wave"] }
cat = { types = "blue", stats = { hp = 70 }, actions = ["fire", "vine", "wave"] }

[scenarios.duel]
sides = [{ team = "random" }, { team = "random" }]
"""
ROAD = """
[campaign]
party = "ant"
start = "one"
recover = 100

[encounters]
one = { team = { unit = "bee", stats = { attack = 4 } }, next = "two" }
two = { team = { unit = "cat", stats = { attack = 5 } }, next = "three" }
three = { team = { unit = "bee", stats = { attack = 7 } } }
"""
PARTY = '[scenarios.brawl]\nsides = [{ team = ["ant", "bee", "cat"] }, { team = ["ant", "bee", "cat"] }]'


def found(pack):
    return {(finding["kind"], finding["subject"]) for finding in balance(pack, workers=1)["findings"]}


@pytest.mark.parametrize("extra", ["", ROAD], ids=["duels", "campaign"])
def test_a_fair_pack_raises_nothing(make_pack, extra):
    assert found(make_pack(extra, FAIR)) == set()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"red", stats = { hp = 70', '"red", stats = { hp = 160', {("dominant_unit", "ant")}),
        ('"blue", stats = { hp = 70', '"blue", stats = { hp = 25', {("useless_unit", "cat")}),
        ('"red", power = 10', '"red", power = 17', {("dominant_action", "fire")}),
        ('"green", power = 10', '"green", power = 0.5', {("useless_action", "vine")}),
        ('{ type = "green", power = 10, accuracy = 60 }', "{ effects = { heal = 0 } }", {("useless_action", "vine")}),
        ('"accuracy - target.evasion"\ndamage = "', '90\ndamage = "30 + ', {("first_move_advantage", "duel")}),
        ("evasion = {}", "evasion = { default = 60 }", {("stalemate", "duel"), ("unhittable", "bee")}),
        ('"green", stats = { hp = 70', '"green", stats = { evasion = 99, hp = 70', {("unhittable", "bee")}),
    ],
)
def test_a_planted_flaw_is_found(make_pack, old, new, expected):
    assert old in FAIR
    assert found(make_pack("", FAIR.replace(old, new))) >= expected


def test_a_difficulty_spike_is_found(make_pack):
    assert found(make_pack(ROAD.replace("attack = 5", "attack = 14"), FAIR)) == {("difficulty_spike", "two")}


@pytest.mark.parametrize(("attack", "kind"), [(90, "dominant_unit"), (0.5, "useless_unit")])
def test_a_party_member_is_judged_by_its_part_in_the_fight(make_pack, attack, kind):
    party = PARTY.replace('"ant"', f'{{ unit = "ant", stats = {{ attack = {attack} }} }}', 1)
    assert (kind, "ant") in found(make_pack(party, FAIR.replace("battles = 300", "battles = 80\npeers = []")))


def test_matchups_and_stats(make_pack):
    result = balance(make_pack("", FAIR.replace('"red", stats = { hp = 70', '"red", stats = { hp = 160')), workers=1)
    rates = {row["id"]: row["against"] for row in result["matchups"]["units"]}
    assert rates["ant"]["bee"] > 0.9
    assert all(rates[a][b] + rates[b][a] == pytest.approx(1) for a in rates for b in rates[a])
    gains = {row["id"]: row["gain"]["value"] for row in result["stats"]}
    assert gains["charm"] == 0 < min(gains["attack"], gains["hp"])


@pytest.mark.parametrize(("bounds", "status", "code"), [("min = 0.4", "met", 0), ("max = 0.4", "missed", 1)])
def test_a_missed_target_exits_1(tmp_path, bounds, status, code):
    folder = write_pack(tmp_path / "p", FAIR, f'[targets.even]\nscenario = "duel"\n{bounds}')
    result = cli_json("balance", folder, code=code)
    assert (result["targets"][0]["status"], result["passed"]) == (status, not code)
    assert [finding["kind"] for finding in result["findings"]] == ["missed_target"] * code
    assert result == cli_json("balance", folder, "--workers", 1, code=code)


def test_a_target_is_missed_only_if_its_whole_interval_is_outside(tmp_path):
    folder = write_pack(tmp_path / "p", FAIR, '[targets.even]\nscenario = "duel"\nmin = 0')
    row = cli_json("balance", folder)["targets"][0]
    edit(folder / "more.toml", "min = 0", f"min = {row['measured']['high'] - 0.001}")
    result = cli("balance", folder)
    assert (result.code, "0 of 1 target met, 1 unclear" in result.out) == (0, True)


def test_a_target_that_is_never_reached_is_missed(make_pack):
    road = ROAD.replace("attack = 4", "attack = 4000, hp = 9999") + '[targets.end]\nencounter = "three"\nmax = 0.5'
    result = balance(make_pack(road, FAIR), workers=1)
    assert (result["passed"], "never reached" in result["findings"][0]["message"]) == (False, True)


def test_a_first_mover_target_needs_a_first_mover(make_pack):
    target = '[targets.toss]\nscenario = "duel"\nmeasure = "first_mover_win_rate"\nmax = 0.6'
    with pytest.raises(duelkit.PackError, match="neither side"):
        make_pack(target, FAIR.replace('first = "random"', 'turn_order = "speed"'))


def test_greedy_stands_in_for_search(make_pack):
    searching = FAIR.replace('{ team = "random" }]', '{ team = "random", agents = "search:9999999" }]')
    road = ROAD.replace('next = "two"', 'next = "two", agent = "search:9999999"')
    assert balance(make_pack(road, searching), workers=1)["scenarios"][0]["agents"] == ["greedy", "greedy"]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("min = 0.5", "say what to measure"),
        ('scenario = "dual"\nmin = 0.5', "did you mean 'duel'"),
        ('scenario = "duel"\nmin = 60', '"60%"'),
        ('scenario = "duel"', "needs a `min`"),
        ('scenario = "duel"\nmin = 0.6\nmax = "50%"', "above `max`"),
        ("campaign = true\nmin = 0.5", "no campaign"),
        ('scenario = "duel"\nmin = 0.5\nagents = "os:system"', "unknown agent"),
        ('scenario = "duel"\nmin = 5\nmeasure = "mean_funds"', "choose from"),
    ],
)
def test_a_bad_target_is_refused(make_pack, target, cause):
    with pytest.raises(duelkit.PackError, match=cause):
        make_pack(f"[targets.bad]\n{target}", FAIR)


GUARD_GAMES = 40  # the fewest in which winning none rules out a rate of 10%


def missed_targets(pack, wanted):
    """Which of these targets are surely missed, judging by a few games each."""
    tallies = Workers(1).run([(targets.job_for(pack, target), range(GUARD_GAMES)) for target in wanted])
    rows = [targets.verdict(target, tally, False) for target, tally in zip(wanted, tallies, strict=True)]
    return [row["id"] for row in rows if row["status"] == "missed"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_target_of_our_own_games_is_missed_on_a_few_games(game):
    pack = duelkit.load(game)
    quick = [target for target in pack.targets.values() if cost_factor(*target.agents, *target.over) == 1]
    assert missed_targets(pack, quick) == []


def test_that_guard_fails_a_gauntlet_that_is_never_won():
    pack = duelkit.load("pokemon")
    played_badly = pack.targets["gauntlet"].replace(agents=("first",))
    assert missed_targets(pack, [played_badly]) == ["gauntlet"]


@pytest.mark.parametrize("name", ["barrow", "spire", "inquest"])
@pytest.mark.slow
def test_the_example_games_meet_their_targets(tmp_path, name):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name)
    (folder / "quick.toml").write_text("[balance]\nbattles = 30\nplaythroughs = 30\neffort = 0", encoding="utf-8")
    assert cli_json("balance", folder, "--workers", 1)["findings"] == []
