"""Summons, rows, and fighters that leave a battle."""

from arena import choose, dummy
from support import events_of_kind, refusal_in_menu

from duelkit import Option
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.engine.play.forecast import forecast

TIMED_SUMMON = """
[rules]
max_summons = 2

[actions.call]
target = "self"
effects = { summon = "dummy", level = 7, rounds = 2 }
"""


def test_summons_stop_at_the_limit_and_vanish_on_time(arena):
    battle = arena(TIMED_SUMMON, [dummy("call", "punch")], [dummy()])
    assert len(battle.opening[0].fighters) == 2

    (joined,) = events_of_kind(choose(battle, "call"), "joined")
    assert joined.target == 2
    assert joined.state.side == 0
    assert joined.state.level == 7

    choose(battle, "call")
    assert refusal_in_menu(battle, "call") == "There is no room for another."

    (left,) = events_of_kind(choose(battle, "punch"), "left")
    assert left.target == 2
    assert left.how == "vanished"

    (joined_later,) = events_of_kind(choose(battle, "call"), "joined")
    assert joined_later.target == 2  # it reuses the index


def defeat_a_foe_that_splits(arena, *, fights_on):
    """A battle in which the only enemy has just fallen, and summoned another as it did."""
    toml = f"""
    [traits.splits]
    triggers = {{ on = "fainted", effects = {{ summon = "dummy", fights_on = {str(fights_on).lower()} }} }}
    """
    battle = arena(toml, [dummy("punch")], [dummy(hp=1, traits="splits")])
    choose(battle, "punch")
    return battle


def test_a_summon_that_fights_on_keeps_its_side_in_the_battle(arena):
    assert defeat_a_foe_that_splits(arena, fights_on=True).outcome is None


def test_any_other_summon_does_not_keep_its_side_in_the_battle(arena):
    assert defeat_a_foe_that_splits(arena, fights_on=False).outcome.winner == 0


def test_the_back_row_is_out_of_reach_until_it_steps_up(arena):
    toml = '[actions.jab]\ntarget = "front_enemy"\npower = 5'
    battle = arena(toml, [dummy("jab")], [dummy(hp=5), dummy(row="back")])
    assert battle.request.options == (Option("jab", 1),)

    (moved,) = events_of_kind(choose(battle, "jab"), "moved")
    assert moved.target == 2
    assert moved.back is False
    assert battle.request.options == (Option("jab", 2),)


CAPTURE_AND_DISMISS = """
[actions]
net = { effects = { capture = 100 } }
shoo = { effects = { leave = true } }
"""


def test_the_last_foe_leaving_is_a_win_and_the_outcome_names_the_caught(arena):
    battle = arena(CAPTURE_AND_DISMISS, [dummy("net", "shoo")], [dummy(), dummy()], slots=1)
    assert forecast(battle, 0, Option("net", 1)).catch_chance == 1

    events = choose(battle, "net") + choose(battle, "send_in") + choose(battle, "shoo")
    assert battle.outcome.winner == 0
    assert battle.outcome.reason == "defeat"
    assert battle.outcome.rounds == 2
    assert battle.outcome.side is None
    assert battle.outcome.caught == (1,)
    assert events_of_kind(events, "fainted") == []
    assert events[-1].caught == [1]


CATCHING_CAMPAIGN = """
[actions.net]
effects = [{ summon = "hero" }, { capture = 100 }]

[campaign]
party = [{ unit = "hero", actions = "net" }]
start = "pond"

[encounters.pond]
team = [{ unit = "slime", level = 4 }]
"""


def test_a_caught_foe_joins_a_campaigns_party_and_a_summon_does_not(make_pack):
    run = Run.begin(make_pack(CATCHING_CAMPAIGN).world)
    play_through(run, "greedy")
    assert [member.unit.id for member in run.party.team] == ["hero", "slime"]
    assert [member.level for member in run.party.team] == [1, 4]
