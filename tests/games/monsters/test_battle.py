"""The rules of Something Monsters' double battle. A move hits if a d20 rolls low enough, so 1 hits and 20 misses."""

from collections import Counter

import pytest
from support import act, events_of_kind, narrated_lines, offered_actions, stage_battle

import duelkit
from duelkit import make_agent
from duelkit.lab import calc

PACK = duelkit.load("monsters")
# Fighters' indexes in a `double_battle`
YOURS, FRIENDS, FITEME, LIAPURR = range(4)


def double_battle(yours="flyflyfly", friends="clearic", **hp_by_unit):
    """Your monster and your friend's against the rivals' two. Any of them may be given its health, by its id."""

    def member(unit_id, **keys):
        return {"unit": unit_id, "hp": hp_by_unit.get(unit_id), **keys}

    return stage_battle("monsters", [member(yours, vital=True), member(friends)], [member("fiteme"), member("liapurr")])


def miss(battle, times=1):
    """Pass some turns with moves that fail."""
    for _ in range(times):
        fallible_move = next(move_id for move_id in offered_actions(battle) if PACK.actions[move_id].accuracy < 100)
        act(battle, fallible_move, hit=20)


def targets_of(battle, move_id):
    """The fighters at which a move can be aimed now."""
    return {option.target for option in battle.request.options if option.action == move_id}


@pytest.mark.parametrize(
    ("scenario", "order"),
    [
        ("flyflyfly", ["flyflyfly", "clearic", "fiteme", "liapurr"]),
        ("clearic", ["clearic", "flyflyfly", "liapurr", "fiteme"]),
    ],
)
def test_turns_go_round_in_the_scenarios_order(scenario, order):
    battle = PACK.battle(scenario)
    assert battle.request.seat == 0
    assert battle.roster.scenario.agents == ("human", "random", "random", "random")
    for unit_id in order * 2:
        assert battle.fighters[battle.request.actor].unit == unit_id
        assert len(offered_actions(battle)) == 3
        miss(battle)


def test_a_fainted_monster_is_skipped_and_cannot_be_targeted():
    battle = double_battle(fiteme=1)
    act(battle, "bug_bite", FITEME, hit=1)
    assert targets_of(battle, "positivity_punch") == {LIAPURR}
    miss(battle)
    assert battle.request.actor == LIAPURR


def test_the_computer_picks_a_move_and_then_a_target():
    battle = double_battle()
    miss(battle)
    picks = Counter(make_agent("random", seed * 1000).choose(battle.observe(0)) for seed in range(3000))
    assert set(picks) == set(battle.request.options)
    for option, count in picks.items():
        expected = 1000 if option.action == "inner_glow" else 500  # the other two moves have two targets each
        assert count == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize(("roll", "defense"), [(1, 1), (15, 1), (16, 0), (20, 0)])
def test_accuracy_is_a_d20_on_oneself_too(roll, defense):
    battle = double_battle()
    act(battle, "exo_polish", hit=roll)
    assert battle.fighters[YOURS].stats["defense"] == defense
    assert calc(PACK, "flyflyfly", "exo_polish", "flyflyfly")["hit_chance"] == 0.75


@pytest.mark.parametrize(("defense", "damage"), [(0, 25), (4, 22), (-4, 28), (9, 22), (1, 24.25)])
def test_defense_changes_damage_within_its_limits(defense, damage):
    result = calc(PACK, "flyflyfly", "bug_bite", "fiteme", {"target.hp": 100, "target.defense": defense})
    assert result["damage"] == {"min": damage, "max": damage}


def test_bug_bite_is_double_on_dark_and_health_keeps_fractions():
    battle = double_battle(liapurr=150.5)
    act(battle, "bug_bite", LIAPURR, hit=1)
    assert battle.fighters[LIAPURR].hp == 50.5


def test_defense_stops_at_four_either_way_and_says_so():
    battle = double_battle()
    for _ in range(5):
        last_raise = act(battle, "exo_polish", hit=1)
        miss(battle, times=3)
    assert battle.fighters[YOURS].stats["defense"] == 4
    assert events_of_kind(last_raise, "unaffected")[0].reason == "highest"

    for _ in range(9):
        miss(battle, times=3)
        last_lowering = act(battle, "crocodile_purr", hit=1)
    assert [fighter.stats["defense"] for fighter in battle.fighters] == [-4, -4, 0, 0]
    assert [event.reason for event in events_of_kind(last_lowering, "unaffected")] == ["lowest", "lowest"]


def test_mend_gives_five_percent_of_current_health():
    max_hp = PACK.units["flyflyfly"].stats["hp"]
    for hp, healing in ((40, 2), (41, 2.05), (max_hp - 1, 1), (max_hp, 0)):
        assert calc(PACK, "clearic", "mend", "flyflyfly", {"target.hp": hp})["healing"]["max"] == healing


def test_mend_is_for_either_ally_and_never_misses():
    battle = double_battle(yours="clearic", friends="flyflyfly")
    assert targets_of(battle, "mend") == {YOURS, FRIENDS}
    assert narrated_lines("monsters", battle, act(battle, "mend", FRIENDS, hit=20)) == ["Clearic used Mend."]


def battle_after_fainting(victim):
    """A battle in which Fiteme has just knocked out one of the two allies."""
    battle = double_battle(flyflyfly=1, clearic=1)
    miss(battle, times=2)
    act(battle, "come_at_me", victim, hit=1)
    return battle


def test_you_lose_with_your_own_monster():
    assert battle_after_fainting(YOURS).outcome.winner == 1


def test_you_fight_on_without_your_friends_monster():
    assert battle_after_fainting(FRIENDS).outcome is None


def test_you_win_when_both_opponents_faint():
    battle = double_battle(fiteme=25, liapurr=1)
    act(battle, "bug_bite", FITEME, hit=1)
    assert battle.outcome is None
    act(battle, "positivity_punch", hit=1)
    assert battle.outcome.winner == 0


def test_every_hit_hurts_at_defense_four():
    attacks = [action for action in PACK.actions.values() if action.power]
    for attack in attacks:
        for target in PACK.units:
            assert calc(PACK, "fiteme", attack.id, target, {"target.defense": 4})["damage"]["min"] > 0


def test_everyone_has_a_strength_and_a_weakness():
    chart = PACK.rules.book.chart
    for unit in PACK.units.values():
        own_type = unit.types[0]
        assert 2 in chart[own_type].values()
        assert any(factors.get(own_type) == 2 for factors in chart.values())


def can_raise_defense(unit):
    """Whether any of a unit's moves adds stacks of a trait, which is how defense is raised."""
    for move_id in unit.actions:
        if any(getattr(effect, "stacks", 0) > 0 for effect in PACK.actions[move_id].effects):
            return True
    return False


def test_only_liapurr_cannot_raise_its_defense():
    assert [unit.id for unit in PACK.units.values() if not can_raise_defense(unit)] == ["liapurr"]
