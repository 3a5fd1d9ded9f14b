"""Initiative, saves, shields, taunts and the rest of what party games need."""

import pytest
from support import BASIC_PACK, act, events_of_kind, offered_actions, refusal_in_menu, stage_battle

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import CONCLUDE
from duelkit.engine.play.forecast import forecast
from duelkit.lab import calc
from duelkit.ui.narration.narrator import Narrator

# An attack hits if a twenty-sided die plus the user's attack, which is 1, reaches 12. A natural 20 deals double.
D20_RULES = """
[attack]
roll = "roll(1, 20)"
bonus = "user.attack"
at_least = 12
crit_chance = "100 if natural == 20 else 0"
damage = "power * (2 if critical else 1)"
"""


def lone_hero(*actions, **keys):
    """A team of one hero, who knows these actions and has these further keys."""
    return [{"unit": "hero", "actions": list(actions), **keys}]


def test_initiative_is_rolled_once_and_holds(make_pack):
    pack = make_pack("""
        [rules]
        turn_order = "initiative"
        speed = "roll(1, 20) + user.speed"
    """)
    battle = stage_battle(pack, ["hero"], ["slime", "slime"], rolls=[("speed", 3), ("speed", 20), ("speed", 2)])
    (initiative,) = events_of_kind(battle.opening, "initiative_rolled")
    assert initiative.order == [1, 0, 2]
    assert initiative.rolls == [21, 8, 3]

    actors = []
    for _ in range(5):
        actor = battle.request.actor
        actors.append(actor)
        act(battle, "punch", target=2 if actor == 0 else 0)
    assert actors == [1, 0, 2, 1, 0]


@pytest.mark.parametrize(("roll", "passes", "health", "slowed_stacks"), [(10, False, 3, 1), (11, True, 7, 0)])
def test_passing_a_save_halves_the_damage_and_avoids_the_rest(make_pack, roll, passes, health, slowed_stacks):
    pack = make_pack("""
        [traits.slowed]
        [actions.blast]
        effects = { save = "target.speed", against = 12, halves = 7, on_fail = { apply = "slowed" } }
    """)
    battle = stage_battle(pack, lone_hero("blast"), ["slime"])
    (saved,) = events_of_kind(act(battle, "blast", save=roll), "saved")
    assert saved.roll == roll + 1
    assert saved.needed == 12
    assert saved.passed == passes
    slime = battle.fighters[1]
    assert slime.hp == health
    assert slime.stacks("slowed") == slowed_stacks
    assert calc(pack, "hero", "blast", "slime")["expected_damage"] == 5


@pytest.mark.parametrize(("die", "health"), [(10, 10), (11, 7), (19, 7), (20, 4)])
def test_a_hit_counts_the_bonus_but_a_critical_needs_the_natural_roll(make_pack, die, health):
    battle = stage_battle(make_pack(D20_RULES), ["hero"], ["slime"])
    (checked,) = events_of_kind(act(battle, "punch", hit=die), "checked")
    assert checked.roll == die + 1
    assert battle.fighters[1].hp == health


def test_a_forecast_tells_the_natural_roll_from_its_bonus(make_pack):
    battle = stage_battle(make_pack(D20_RULES), ["hero"], ["slime"])
    changes = forecast(battle, 0, duelkit.Option("punch", 1)).changes
    odds_by_damage = {change.damage: round(change.odds, 9) for change in changes}
    assert odds_by_damage == {3: 0.45, 6: 0.05}


def test_a_shield_wears_down_before_health_does(make_pack):
    pack = make_pack("""
        [traits.wall]
        absorbs = true
        [actions.brace]
        target = "self"
        effects = { apply = "wall", stacks = 4 }
    """)
    battle = stage_battle(pack, lone_hero("brace", "punch"), ["slime"])
    hero = battle.fighters[0]

    act(battle, "brace")
    (absorbed,) = events_of_kind(act(battle, "punch"), "absorbed")
    assert absorbed.amount == 3
    assert hero.stacks("wall") == 1
    assert hero.hp == 10

    act(battle, "punch")
    (absorbed,) = events_of_kind(act(battle, "punch"), "absorbed")
    assert absorbed.amount == 1
    assert hero.stacks("wall") == 0
    assert hero.hp == 8


def test_counters_use_their_own_action_and_do_not_answer_counters(make_pack):
    pack = make_pack("""
        [actions.jab]
        power = 1
        [traits.counter]
        triggers = { on = "struck", if = "not reaction", effects = { use = "jab", to = "other" } }
    """)
    battle = stage_battle(pack, lone_hero("punch", traits="counter"), lone_hero("punch", traits="counter"))
    act(battle, "punch")
    assert [fighter.hp for fighter in battle.fighters] == [9, 7]


def test_an_action_that_uses_itself_is_stopped(make_pack):
    pack = make_pack("""
        [actions.loop]
        effects = { use = "loop" }
    """)
    battle = stage_battle(pack, lone_hero("loop"), ["slime"])
    with pytest.raises(duelkit.RuleError, match=r"actions\.loop.*20 levels"):
        act(battle, "loop")


@pytest.mark.parametrize(("die", "health"), [(19, 1), (20, 10)])
def test_a_trigger_sees_the_attack_that_set_it_off(make_pack, die, health):
    heals_on_a_critical = """
        [traits.glee]
        triggers = { on = "hit", if = "critical", effects = { heal = "natural" } }
    """
    battle = stage_battle(
        make_pack(D20_RULES + heals_on_a_critical), lone_hero("punch", traits="glee", hp=1), ["slime"]
    )
    act(battle, "punch", hit=die)
    assert battle.fighters[0].hp == health


def test_a_removed_traits_waiting_triggers_do_nothing(make_pack):
    pack = make_pack("""
        [actions.flurry]
        power = 2
        times = 3
        [traits.once]
        triggers = { on = "damaged", effects = [{ heal = 1 }, { remove = "once" }] }
    """)
    battle = stage_battle(pack, lone_hero("flurry"), lone_hero("punch", traits="once"))
    act(battle, "flurry")
    assert battle.fighters[1].hp == 10 - 3 * 2 + 1


def test_a_taunt_draws_single_attacks_while_it_lasts(make_pack):
    pack = make_pack("""
        [traits.loud]
        taunts = true
        duration = 1
    """)
    battle = stage_battle(pack, ["hero"], ["slime", {"unit": "slime", "traits": "loud"}])
    assert [option.target for option in battle.request.options] == [2]
    for _ in battle.fighters:  # one whole round
        act(battle, "punch")
    assert [option.target for option in battle.request.options] == [1, 2]


def test_a_block_may_have_exceptions(make_pack):
    pack = make_pack("""
        [actions.jab]
        power = 1
        [traits.bound]
        blocks = "all"
        allows = "jab"
    """)
    battle = stage_battle(pack, lone_hero("punch", "jab", traits="bound"), ["slime"])
    assert offered_actions(battle) == ["jab"]


def test_a_pool_refills_as_its_owners_turn_begins(make_pack):
    pack = make_pack("""
        [pools.mana]
        owner = "fighter"
        start = 0
        regen = "user.speed - 3"
        [actions.bolt]
        power = 1
        cost = { mana = 3 }
    """)
    battle = stage_battle(pack, lone_hero("punch", "bolt"), ["slime"])
    assert refusal_in_menu(battle, "bolt") == "Needs 3 Mana."
    act(battle, "punch")
    act(battle, "punch")
    act(battle, "bolt")
    assert battle.fighters[0].pools == {"mana": 1}


def test_a_trigger_cannot_cancel_an_action_that_has_already_hit(make_pack):
    with pytest.raises(duelkit.PackError, match="only a before_action"):
        make_pack("""
            [traits.odd]
            triggers = { on = "hit", effects = { cancel = true } }
        """)


def test_each_strike_of_several_is_narrated_with_its_own_roll(make_pack):
    strikes_twice = """
        [actions.twice]
        power = 1
        times = 2
    """
    pack = make_pack(D20_RULES + strikes_twice)
    battle = stage_battle(pack, lone_hero("twice"), ["slime"])
    events = act(battle, "twice", hit=15, hit_2=2)
    (beat,) = Narrator(pack, battle.opening[0]).narrate(events)
    assert beat.text == "Hero used Twice."
    assert beat.details[-1] == "Rolled 3, needing 12 or more. It missed!"


def test_a_campaign_is_not_won_by_fleeing_and_spent_pools_stay_spent(make_pack):
    campaign = """
        [pools.luck]
        start = 1
        [actions.run]
        target = "self"
        cost = { luck = 1 }
        effects = { flee = true }
        [campaign]
        start = "last"
        party = "hero"
        [encounters.last]
        team = "slime"
    """
    hero_can_run = BASIC_PACK.replace('["punch"]', '["punch", "run"]', 1)
    run = Run.begin(make_pack(campaign, base=hero_can_run).world)
    act(run.battle, "run")
    run.choose(CONCLUDE)
    assert run.result is None
    run.choose(run.options()[0])  # into the same fight again
    assert offered_actions(run.battle) == ["punch"]
