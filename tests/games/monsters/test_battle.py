from collections import Counter

import pytest
from support import act, lines, of_kind, offered, stage

import duelkit
from duelkit import make_agent
from duelkit.lab import calc

PACK = duelkit.load("monsters")


def double(you="flyflyfly", friend="clearic", **health):
    def member(unit, **more):
        return {"unit": unit, "hp": health.get(unit), **more}

    return stage("monsters", [member(you, vital=True), member(friend)], [member("fiteme"), member("liapurr")])


def miss(battle):
    """Pass the turn with a move that fails."""
    return act(battle, next(name for name in offered(battle) if PACK.actions[name].accuracy < 100), hit=20)


@pytest.mark.parametrize("order", ["flyflyfly clearic fiteme liapurr", "clearic flyflyfly liapurr fiteme"])
def test_turns_go_round_in_the_scenarios_order(order):
    battle, seen = PACK.battle(order.split()[0]), []
    assert (battle.request.seat, battle.roster.scenario.agents) == (0, ("human", "random", "random", "random"))
    for _ in range(8):
        assert len(offered(battle)) == 3
        seen.append(battle.fighters[battle.request.actor].unit)
        miss(battle)
    assert seen == order.split() * 2


def test_a_fainted_monster_is_skipped_and_cannot_be_targeted():
    battle = double(fiteme=1)
    act(battle, "bug_bite", 2, hit=1)
    assert {option.target for option in battle.request.options if option.action == "positivity_punch"} == {3}
    miss(battle)
    assert battle.request.actor == 3


def test_the_computer_picks_a_move_and_then_a_target():
    battle = double()
    miss(battle)
    picks = Counter(make_agent("random", seed * 1000).choose(battle.observe(0)) for seed in range(3000))
    assert set(picks) == set(battle.request.options)
    for (action, _), count in picks.items():
        assert count == pytest.approx(1000 if action == "inner_glow" else 500, rel=0.15)


@pytest.mark.parametrize(("roll", "defense"), [(1, 1), (15, 1), (16, 0), (20, 0)])
def test_accuracy_is_a_d20_on_oneself_too(roll, defense):
    battle = double()
    act(battle, "exo_polish", hit=roll)
    assert battle.fighters[0].stats["defense"] == defense
    assert calc(PACK, "flyflyfly", "exo_polish", "flyflyfly")["hit_chance"] == 0.75


@pytest.mark.parametrize(("defense", "left"), [(0, 75), (4, 78), (-4, 72), (9, 78), (1, 75.75)])
def test_the_damage_example(defense, left):
    result = calc(PACK, "flyflyfly", "bug_bite", "fiteme", {"target.hp": 100, "target.defense": defense})
    assert result["damage"] == {"min": 100 - left, "max": 100 - left}


def test_bug_bite_is_double_on_dark_and_health_keeps_fractions():
    battle = double(liapurr=150.5)
    act(battle, "bug_bite", 3, hit=1)
    assert battle.fighters[3].hp == 50.5


def test_defense_stops_at_four_and_says_so():
    battle = double()
    for _ in range(5):
        raised = act(battle, "exo_polish", hit=1)
        for _ in range(3):
            miss(battle)
    assert (battle.fighters[0].stats["defense"], of_kind(raised, "unaffected")[0].reason) == (4, "highest")
    for _ in range(9):
        for _ in range(3):
            miss(battle)
        lowered = act(battle, "crocodile_purr", hit=1)
    assert [fighter.stats["defense"] for fighter in battle.fighters] == [-4, -4, 0, 0]
    assert [event.reason for event in of_kind(lowered, "unaffected")] == ["lowest", "lowest"]


def test_mend_gives_five_percent_of_current_health():
    full = PACK.units["flyflyfly"].stats["hp"]
    for health, healed in ((40, 2), (41, 2.05), (full - 1, 1), (full, 0)):
        assert calc(PACK, "clearic", "mend", "flyflyfly", {"target.hp": health})["healing"]["max"] == healed
    battle = double("clearic", "flyflyfly")
    assert {option.target for option in battle.request.options if option.action == "mend"} == {0, 1}
    assert lines("monsters", battle, act(battle, "mend", 1, hit=20)) == ["Clearic used Mend."]


def test_you_lose_with_your_own_monster_and_fight_on_without_your_friends():
    for victim, outcome in ((0, 1), (1, None)):
        battle = double(flyflyfly=1, clearic=1)
        miss(battle)
        miss(battle)
        act(battle, "come_at_me", victim, hit=1)
        assert (battle.outcome and battle.outcome.winner) == outcome


def test_you_win_when_both_opponents_faint():
    battle = double(fiteme=25, liapurr=1)
    act(battle, "bug_bite", 2, hit=1)
    assert battle.outcome is None
    act(battle, "positivity_punch", hit=1)
    assert battle.outcome.winner == 0


def test_every_hit_hurts_at_defense_four():
    for action in (action for action in PACK.actions.values() if action.power):
        for target in PACK.units:
            assert calc(PACK, "fiteme", action.id, target, {"target.defense": 4})["damage"]["min"] > 0


def test_everyone_has_a_strength_and_a_weakness():
    chart = PACK.rules.book.chart
    for unit in PACK.units.values():
        assert 2 in chart[unit.types[0]].values()
        assert any(row.get(unit.types[0]) == 2 for row in chart.values())


def test_only_liapurr_cannot_raise_its_defense():
    def raises(unit):
        effects = [effect for name in unit.actions for effect in PACK.actions[name].effects]
        return any(getattr(effect, "stacks", 0) > 0 for effect in effects)

    assert [unit.id for unit in PACK.units.values() if not raises(unit)] == ["liapurr"]
