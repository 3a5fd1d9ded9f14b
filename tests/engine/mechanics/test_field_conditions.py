"""Weather and hazards: traits that the field or a side holds."""

import pytest
from arena import choose, dummy, health
from support import events_of_kind

WEATHER = """
[traits]
sun = { slot = "sky", duration = 3, multiply = { damage_dealt = 2 } }
rain = { slot = "sky" }
burrs = { triggers = { on = "entered", effects = { damage = 5 } } }
glow = { reach = "everyone", duration = 3, ticks = "round_end", multiply = { damage_dealt = 2 } }

[actions]
shine = { target = "field", effects = { apply = "sun" } }
gleam = { target = "self", effects = { apply = "glow" } }
pour = { target = "self", effects = { apply = "rain", to = "field" } }
strew = { target = "own_side", effects = { apply = "burrs" } }
swap = { target = "reserve", effects = { switch = true } }
"""
CASTER = dummy("shine", "gleam", "pour", "strew", "swap", "punch")


def punch_damage(battle):
    """Punch, and return the damage dealt."""
    return events_of_kind(choose(battle, "punch"), "damaged")[0].amount


@pytest.mark.parametrize("action", ["shine", "gleam"])
def test_weather_ends_although_its_caster_is_benched(arena, action):
    battle = arena(WEATHER, [CASTER, CASTER], [dummy()], slots=1)
    choose(battle, action)
    choose(battle, "swap")
    assert punch_damage(battle) == 6
    assert punch_damage(battle) == 3


def test_one_weather_replaces_another_and_a_hazard_waits_on_its_side(arena):
    battle = arena(WEATHER, [CASTER, CASTER], [dummy()], slots=1)
    for action in ("shine", "pour", "strew", "swap", "punch"):
        choose(battle, action)
    assert battle.field_traits == ("rain",)
    assert health(battle) == [100, 95, 97]


def test_weather_in_a_slot_is_not_renewed(arena):
    battle = arena(WEATHER, [CASTER], [dummy()])
    choose(battle, "shine")
    (failure,) = events_of_kind(choose(battle, "shine"), "unaffected")
    assert failure.reason == "occupied"
