"""A fair pack raises nothing, and each flaw planted in it is found."""

import shutil

import pytest
from support import EXAMPLES, GAMES, cli, cli_json, replace_in_file, write_pack

import duelkit
from duelkit.lab import Workers, balance
from duelkit.lab.audit.budget import cost_factor
from duelkit.lab.studies.targets import job_for_target, judge_target

# Three units and three attacks, whose types beat each other in a circle.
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
CAMPAIGN = """
[campaign]
party = "ant"
start = "one"
recover = 100

[encounters]
one = { team = { unit = "bee", stats = { attack = 4 } }, next = "two" }
two = { team = { unit = "cat", stats = { attack = 5 } }, next = "three" }
three = { team = { unit = "bee", stats = { attack = 7 } } }
"""
EVEN_TARGET = '[targets.even]\nscenario = "duel"\n'  # its bounds are to follow
GUARD_GAMES = 40  # the fewest in which winning none rules out a rate of 10%


def kinds_and_subjects(pack):
    """The kind and the subject of each finding that `balance` makes about a pack."""
    return {(finding["kind"], finding["subject"]) for finding in balance(pack, workers=1)["findings"]}


@pytest.mark.parametrize("extra", ["", CAMPAIGN], ids=["duels", "campaign"])
def test_a_fair_pack_raises_nothing(make_pack, extra):
    assert kinds_and_subjects(make_pack(extra, FAIR)) == set()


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
    pack = make_pack(base=FAIR.replace(old, new))
    assert kinds_and_subjects(pack) >= expected


def test_a_difficulty_spike_is_found(make_pack):
    pack = make_pack(CAMPAIGN.replace("attack = 5", "attack = 14"), FAIR)
    assert kinds_and_subjects(pack) == {("difficulty_spike", "two")}


@pytest.mark.parametrize(("attack", "kind"), [(90, "dominant_unit"), (0.5, "useless_unit")])
def test_a_party_member_is_judged_by_its_part_in_the_fight(make_pack, attack, kind):
    ant = f'{{ unit = "ant", stats = {{ attack = {attack} }} }}'
    brawl = f'[scenarios.brawl]\nsides = [{{ team = [{ant}, "bee", "cat"] }}, {{ team = ["ant", "bee", "cat"] }}]'
    pack = make_pack(brawl, FAIR.replace("battles = 300", "battles = 80\npeers = []"))
    assert (kind, "ant") in kinds_and_subjects(pack)


def test_duels_show_who_beats_whom_and_which_stats_matter(make_pack):
    pack = make_pack(base=FAIR.replace('"red", stats = { hp = 70', '"red", stats = { hp = 160'))
    result = balance(pack, workers=1)

    win_rates = {row["id"]: row["against"] for row in result["matchups"]["units"]}
    assert win_rates["ant"]["bee"] > 0.9
    for unit, against in win_rates.items():
        for foe, win_rate in against.items():
            assert win_rate + win_rates[foe][unit] == pytest.approx(1)

    gains = {stat["id"]: stat["gain"]["value"] for stat in result["stats"]}
    assert gains["charm"] == 0
    assert gains["attack"] > 0
    assert gains["hp"] > 0


def test_a_met_target_exits_0(tmp_path):
    folder = write_pack(tmp_path / "pack", FAIR, EVEN_TARGET + "min = 0.4")
    result = cli_json("balance", folder, code=0)
    assert result["targets"][0]["status"] == "met"
    assert result["passed"] is True
    assert result["findings"] == []
    assert result == cli_json("balance", folder, "--workers", 1, code=0)


def test_a_missed_target_exits_1(tmp_path):
    folder = write_pack(tmp_path / "pack", FAIR, EVEN_TARGET + "max = 0.4")
    result = cli_json("balance", folder, code=1)
    assert result["targets"][0]["status"] == "missed"
    assert result["passed"] is False
    assert [finding["kind"] for finding in result["findings"]] == ["missed_target"]
    assert result == cli_json("balance", folder, "--workers", 1, code=1)


def test_a_target_is_missed_only_if_its_whole_interval_is_outside(tmp_path):
    folder = write_pack(tmp_path / "pack", FAIR, EVEN_TARGET + "min = 0")
    measured = cli_json("balance", folder)["targets"][0]["measured"]
    just_inside_the_interval = measured["high"] - 0.001
    replace_in_file(folder / "more.toml", "min = 0", f"min = {just_inside_the_interval}")
    result = cli("balance", folder)
    assert result.code == 0
    assert "0 of 1 target met, 1 unclear" in result.out


def test_a_target_that_is_never_reached_is_missed(make_pack):
    unbeatable_start = CAMPAIGN.replace("attack = 4", "attack = 4000, hp = 9999")
    target = '[targets.end]\nencounter = "three"\nmax = 0.5'
    result = balance(make_pack(unbeatable_start + target, FAIR), workers=1)
    assert result["passed"] is False
    assert "never reached" in result["findings"][0]["message"]


def test_a_first_mover_target_needs_a_first_mover(make_pack):
    target = '[targets.toss]\nscenario = "duel"\nmeasure = "first_mover_win_rate"\nmax = 0.6'
    with pytest.raises(duelkit.PackError, match="neither side"):
        make_pack(target, FAIR.replace('first = "random"', 'turn_order = "speed"'))


def test_greedy_stands_in_for_search(make_pack):
    base = FAIR.replace('{ team = "random" }]', '{ team = "random", agents = "search:9999999" }]')
    campaign = CAMPAIGN.replace('next = "two"', 'next = "two", agent = "search:9999999"')
    result = balance(make_pack(campaign, base), workers=1)
    assert result["scenarios"][0]["agents"] == ["greedy", "greedy"]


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


def missed_targets(pack, targets):
    """The ids of those targets that are surely missed, judging by a few games each."""
    missed = []
    for target in targets:
        tally = Workers(1).run_one(job_for_target(pack, target), range(GUARD_GAMES))
        if judge_target(target, tally, interrupted=False)["status"] == "missed":
            missed.append(target.id)
    return missed


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_target_of_our_own_games_is_missed_on_a_few_games(game):
    pack = duelkit.load(game)
    with_quick_agents = [target for target in pack.targets.values() if cost_factor(*target.agents, *target.over) == 1]
    assert missed_targets(pack, with_quick_agents) == []


def test_a_few_games_are_enough_to_miss_a_gauntlet_that_is_never_won():
    pack = duelkit.load("pokemon")
    played_badly = pack.targets["gauntlet"].replace(agents=("first",))
    assert missed_targets(pack, [played_badly]) == ["gauntlet"]


@pytest.mark.parametrize("name", ["barrow", "spire", "inquest"])
@pytest.mark.slow
def test_the_example_games_meet_their_targets(tmp_path, name):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name)
    (folder / "quick.toml").write_text("[balance]\nbattles = 30\nplaythroughs = 30\neffort = 0", encoding="utf-8")
    assert cli_json("balance", folder, "--workers", 1)["findings"] == []
