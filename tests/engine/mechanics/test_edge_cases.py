"""The corners of a battle: double faints, lost targets, nothing left to use, endless loops and failing formulas."""

from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BASIC_PACK, act, events_of_kind, offered_actions, refusal_in_menu, stage_battle

import duelkit
from duelkit import IllegalChoice, Option, RuleError
from duelkit.agents import play_out, seat_agents
from duelkit.engine.base.numbers import displayed_health
from duelkit.lab import calc, simulate

BOMB = """
[units.bomber]
stats = { hp = 10 }
actions = ["explode"]

[actions.explode]
target = "everyone"
effects = [{ damage = 99 }]
"""


def benched(*team):
    """A side with one slot, so that all but the first of its team start on the bench."""
    return {"team": list(team), "slots": 1}


def test_both_sides_replace_after_a_double_faint(make_pack):
    battle = stage_battle(make_pack(BOMB), benched("bomber", "hero"), benched("slime", "slime"))
    act(battle, "explode")
    assert battle.request.kind == "replace"
    assert battle.request.seat == 0
    act(battle, "send_in", 1)
    assert battle.request.kind == "replace"
    assert battle.request.seat == 1
    act(battle, "send_in", 3)
    assert battle.request.actor == 3


@pytest.mark.parametrize(("rule", "winner"), [("", None), ('tie = "attacker"', 0), ('tie = "defender"', 1)])
def test_the_ruleset_decides_when_nobody_is_left(make_pack, rule, winner):
    battle = stage_battle(make_pack(f"{BOMB}[rules]\n{rule}"), ["bomber"], ["slime"])
    act(battle, "explode")
    assert battle.outcome.winner == winner
    assert battle.outcome.reason == "tie"


def test_two_faints_and_one_reserve_ask_once(make_pack):
    pack = make_pack('[actions.sweep]\npower = 99\ntarget = "all_enemies"')
    battle = stage_battle(pack, [{"unit": "hero", "actions": ["sweep"]}], {"team": ["slime"] * 3, "slots": 2})
    act(battle, "sweep")
    assert battle.request.options == (Option("send_in", 3),)
    act(battle, "send_in")
    assert battle.request.kind == "turn"
    assert battle.request.actor == 3


@pytest.mark.parametrize(("reserves", "winner"), [(["pikachu"], 0), ([], None)])
def test_poison_is_settled_before_the_outcome(reserves, winner):
    poisoned = {"unit": "squirtle", "hp": 1, "traits": ["poison"]}
    battle = stage_battle("pokemon", benched(poisoned, *reserves), [{"unit": "charmander", "hp": 1}])
    events = act(battle, "surf", crit=False, damage=100)
    assert len(events_of_kind(events, "fainted")) == 2
    assert events[-1].kind == "ended"
    assert battle.outcome.winner == winner


def test_a_fallen_fighter_does_not_start():
    battle = stage_battle("pokemon", benched({"unit": "squirtle", "hp": 0}, "pikachu"), ["charmander"])
    assert battle.request.options == (Option("send_in", 1),)


def test_a_fainted_fighters_queued_action_is_dropped():
    enemies = benched({"unit": "squirtle", "hp": 1}, "bulbasaur")
    battle = stage_battle("pokemon", ["pikachu"], enemies, turn_order="simultaneous")
    act(battle, "quick_attack")
    events = act(battle, "surf", crit=False, damage=100) + act(battle, "send_in")
    assert [event.action for event in events_of_kind(events, "used")] == ["quick_attack"]
    assert battle.round == 2


def test_an_action_moves_on_when_its_target_has_fallen(make_pack):
    weak = {"unit": "slime", "hp": 1, "stats": {"speed": 0}}
    sturdy = {"unit": "slime", "hp": 9, "stats": {"speed": -1}}
    battle = stage_battle(make_pack(), ["hero", "slime"], [weak, sturdy], turn_order="simultaneous")
    act(battle, "punch", 2)
    act(battle, "punch", 2)  # the weak enemy will have fallen by then
    act(battle, "punch", 0)
    events = act(battle, "punch", 0)
    assert [event.targets for event in events_of_kind(events, "used")] == [[2], [3], [0]]


def test_an_action_with_no_target_left_is_dropped_with_a_message(make_pack):
    pack = make_pack('[actions.aid]\ntarget = "teammate"\neffects = [{ heal = 1 }]')
    medic = {"unit": "slime", "actions": ["aid"]}
    weak = {"unit": "slime", "hp": 1, "stats": {"speed": 0}}
    battle = stage_battle(pack, ["hero"], [medic, weak], turn_order="simultaneous")
    act(battle, "punch", 2)
    act(battle, "aid", 2)
    (dropped,) = events_of_kind(act(battle, "punch"), "dropped")
    assert dropped.action == "aid"
    assert dropped.reason == "no_target"


def test_the_fallen_cannot_be_targeted(make_pack):
    battle = stage_battle(make_pack(), ["hero"], [{"unit": "slime", "hp": 0}, "slime"])
    assert battle.request.options == (Option("punch", 2),)


def test_the_fallback_comes_when_every_move_is_spent():
    tired = {"unit": "pikachu", "actions": ["growl"], "spent": {"growl": 39}}
    battle = stage_battle("pokemon", [tired], ["squirtle"])
    assert offered_actions(battle) == ["growl"]
    act(battle, "growl")
    act(battle, "tail_whip")
    assert offered_actions(battle) == ["struggle"]
    assert refusal_in_menu(battle, "growl") == "No uses left."
    act(battle, "struggle", crit=False, damage=100)
    assert battle.fighters[0].hp == 110 - 28


def test_waiting_is_left_when_everything_is_blocked(make_pack):
    pack = make_pack('[traits.bound]\nblocks = ["all"]')
    battle = stage_battle(pack, [{"unit": "hero", "traits": ["bound"]}], ["slime"])
    assert offered_actions(battle) == ["wait"]
    assert refusal_in_menu(battle, "punch") == "Blocked by Bound."


def test_switching_clears_stages_but_not_uses():
    dancer = {"unit": "galewren", "actions": ["swords_dance", "gust"], "spent": {"swords_dance": 19}}
    battle = stage_battle("pokemon", benched(dancer, "pikachu"), [{"unit": "squirtle", "actions": ["recover"]}])
    attack = battle.fighters[0].stats["attack"]
    act(battle, "swords_dance")
    assert battle.fighters[0].stats["attack"] == 2 * attack
    for action in ("recover", "switch", "recover", "switch", "recover"):
        act(battle, action)
    assert battle.fighters[0].stats["attack"] == attack
    assert "swords_dance" not in offered_actions(battle)


def test_a_potion_is_refused_at_full_health_and_on_the_fallen():
    side = benched("pikachu", {"unit": "squirtle", "hp": 0}) | {"pools": {"potion": 1}}
    battle = stage_battle("pokemon", side, ["charmander"])
    for target in (0, 1):
        with pytest.raises(IllegalChoice, match="Nobody is hurt"):
            battle.choose(Option("potion", target))
    assert battle.pools[0]["potion"] == 1


@pytest.mark.parametrize(("health", "shown"), [(0.3, 1), (0, 0), (72.5, 73), (73.5, 74), (72.49, 72)])
def test_shown_health_is_rounded_but_never_zero_for_the_living(health, shown):
    assert displayed_health(health) == shown


def test_a_loop_of_triggers_stops_and_is_named(make_pack):
    bounce = 'triggers = [{ on = "damaged", effects = [{ heal = 9 }, { damage = 1, to = "other" }] }]'
    pack = make_pack(f"[traits.ping]\n{bounce}\n[traits.pong]\n{bounce}")
    battle = stage_battle(pack, [{"unit": "hero", "traits": ["ping"]}], [{"unit": "slime", "traits": ["pong"]}])
    events = act(battle, "punch")
    assert len(events_of_kind(events, "damaged")) == 1 + 200
    assert events_of_kind(events, "chain_stopped")[0].traits == ["ping", "pong"]
    assert battle.request.actor == 1


def test_a_stalemate_is_a_draw_at_the_cap_and_is_reported(make_pack):
    pack = make_pack(base=BASIC_PACK.replace("power = 3", "power = 3\naccuracy = 0"))
    outcome = play_out(pack.battle(), seat_agents(["greedy"] * 2, 0))
    assert outcome.winner is None
    assert outcome.reason == "round_cap"
    assert outcome.rounds == 1000

    result = simulate(pack, games=2, workers=1)
    assert result["draws"] == 2
    assert result["findings"][0]["kind"] == "stalemate"


def test_two_computers_do_not_switch_for_ever():
    # Whoever is in, the other side's current fighter is immune to it and its reserve is not.
    first = benched({"unit": "gloomoth", "actions": ["tackle"]}, {"unit": "galewren", "actions": ["earthquake"]})
    second = benched({"unit": "gloomoth", "actions": ["earthquake"]}, {"unit": "galewren", "actions": ["tackle"]})
    scenario = duelkit.Scenario.model_validate({"id": "dance", "sides": [first, second]})
    for seed in range(5):
        battle = duelkit.load("pokemon").battle(scenario, seed)
        assert play_out(battle, seat_agents(["greedy"] * 2, seed)).rounds < 100


def test_quick_actions_run_out():
    battle = stage_battle("dash", [{"unit": "espio", "partners": ["vector"]}], ["motobug"])
    for _ in range(5):
        act(battle, "swap")
    assert "swap" not in offered_actions(battle)


class Matchup(NamedTuple):
    """An attack in one of the games, with the range of stat values to try."""

    game: str
    user: str
    action: str
    target: str
    min_stat: int
    max_stat: int


MATCHUPS = [
    Matchup("pokemon", "charmander", "slash", "squirtle", 1, 400),
    Matchup("pokemon", "pikachu@7", "iron_tail", "cragmole@9", 1, 60),
    Matchup("monsters", "flyflyfly", "bug_bite", "fiteme", -4, 4),
    Matchup("fighter", "player@3+dagger_of_striking", "attack", "player@2", 0, 14),
    Matchup("dash", "sonic", "attack", "motobug", 0, 300),
]


def health_lost(matchup, health, stat, value):
    """The "min" and "max" that a target with this much health loses, when one stat is set to a value."""
    settings = {stat: value, "target.hp": health}
    damage = calc(duelkit.load(matchup.game), matchup.user, matchup.action, matchup.target, settings)["damage"]
    return {"min": min(damage["min"], health), "max": min(damage["max"], health)}


@given(st.sampled_from(MATCHUPS), st.data())
def test_more_attack_never_lowers_and_more_defense_never_raises_the_loss(matchup, data):
    health = data.draw(st.integers(1, 150))
    stat_values = st.integers(matchup.min_stat, matchup.max_stat)
    low, high = sorted(data.draw(st.tuples(stat_values, stat_values)))

    with_low_defense = health_lost(matchup, health, "target.defense", low)
    with_high_defense = health_lost(matchup, health, "target.defense", high)
    assert with_high_defense["min"] <= with_low_defense["min"]
    assert with_high_defense["max"] <= with_low_defense["max"]

    if matchup.game != "monsters":
        with_low_attack = health_lost(matchup, health, "user.attack", low)
        with_high_attack = health_lost(matchup, health, "user.attack", high)
        assert with_high_attack["min"] >= with_low_attack["min"]
        assert with_high_attack["max"] >= with_low_attack["max"]


@pytest.mark.parametrize(
    ("formula", "cause"), [("1 / (target.hp - 10)", "divided by zero"), ("target.hp * 1e14 * 1e14", "overflowed")]
)
def test_a_formula_that_fails_in_play_names_its_key_and_values(make_pack, formula, cause):
    battle = make_pack(base=BASIC_PACK.replace("power = 3", f'power = "{formula}"')).battle()
    with pytest.raises(RuleError, match=rf"pack 'pack0', actions.punch.power: .* {cause}, with target.hp = 10$"):
        battle.choose(battle.request.options[0])


def test_runaway_repeats_are_stopped(make_pack):
    battle = make_pack(base=BASIC_PACK.replace("power = 3", "power = 0\ntimes = 1e9")).battle()
    with pytest.raises(RuleError, match=r"actions\.punch\.times: one action may repeat"):
        battle.choose(battle.request.options[0])
