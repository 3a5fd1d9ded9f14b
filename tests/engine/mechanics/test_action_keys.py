"""The less common keys and formulas of an action, and the messages for mistakes in them."""

import pytest
from arena import choose, dummy
from support import events_of_kind, offered_actions

from duelkit import PackError, RuleError
from duelkit.lab import calc

ACTIONS = """
[actions]
cube = { power = "2 ** 3" }
huge = { power = "9 ** 9 ** 9 ** round" }
quake = { target = "all_enemies", effects = { damage = "once(roll(1, 40))" } }
flurry = { power = 30, times = 5, retargets = true }
"""


@pytest.fixture
def battle(arena):
    """One fighter that knows all of `ACTIONS`, against two dummies."""
    return arena(ACTIONS, [dummy("cube", "huge", "quake", "flurry")], [dummy(), dummy()])


def test_a_formula_can_raise_to_a_power(battle):
    assert events_of_kind(choose(battle, "cube"), "damaged")[0].amount == 8


def test_a_power_that_overflows_is_an_error(battle):
    with pytest.raises(RuleError, match="overflowed"):
        choose(battle, "huge")


def test_once_makes_one_roll_for_a_whole_area(battle):
    first, second = events_of_kind(choose(battle, "quake"), "damaged")
    assert first.amount == second.amount


def test_strikes_left_over_go_to_another_target(battle):
    strikes = events_of_kind(choose(battle, "flurry", 1), "damaged")
    assert [strike.target for strike in strikes] == [1, 1, 1, 1, 2]


def test_an_action_recharges_by_chance(arena):
    battle = arena("[actions.breath]\npower = 0\nrecharge = 25", [dummy("breath", "breath")], [dummy()])
    rounds_ready = 0
    while battle.round < 800:
        if "breath" in offered_actions(battle):
            rounds_ready += 1
        battle.choose(battle.request.options[0])
    assert 160 < rounds_ready < 240


# Each of `row`, `delay`, `hand` and `healing` is also a name that the engine has had since after format 1.
SHADOWING_NAMES = """
[rules]
unit_fields = { row = 2 }
action_fields = { delay = "no" }

[stats]
hand = { default = 5 }
healing = { default = 1 }

[units.old]
row = 3
actions = "swing"

[actions.swing]
delay = "yes"
power = "user.row + user.hand + user.healing * (action.delay == 'yes')"
"""


def test_a_packs_own_names_win_over_later_built_in_ones(make_pack):
    assert calc(make_pack(SHADOWING_NAMES), "old", "swing", "slime")["expected_damage"] == 3 + 5 + 1


@pytest.mark.parametrize(
    ("toml", "key", "words"),
    [
        ('[actions.a]\neffects = { summon = "slim" }', "summon", "slime"),
        ('[actions.a]\neffects = { damage = 3, to = "field" }', "effects", "only `apply` and `remove`"),
        ("[actions.a]\neffects = { redirect = true }", "redirect", "`targeted`"),
        ('[actions.a]\neffects = { use = "target.hp" }', "use", "where an action is needed"),
        ('[actions.a]\neffects = { heal = 1, to = "giver" }', "to", "only a trigger"),
        ('[actions.a]\nanswers = "stuck"', "answers", "struck"),
        ("[units.a]\ndeck = { pnch = 2 }", "deck.pnch", "punch"),
        ("[units.a]\ndeck = { punch = 501 }", "deck.punch", "500"),
        ('[traits.a]\nits_action = "forced"\n[actions.b]\neffects = { apply = "a" }', "apply", "say which"),
        ('[traits.a]\nabsorbs = true\n[actions.b]\neffects = { apply = "a", to = "field" }', "apply", "only a fighter"),
        ("[traits.a]\nresists = { fier = 0 }\n[types.fire]", "resists.fier", "fire"),
    ],
)
def test_bad_data_gets_a_located_message(make_pack, toml, key, words):
    with pytest.raises(PackError) as raised:
        make_pack(toml)
    (problem,) = raised.value.problems
    assert key in problem.key
    assert words in problem.message
    assert problem.line > 0
