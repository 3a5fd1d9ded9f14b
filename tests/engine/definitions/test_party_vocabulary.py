"""Initiative, saves, shields, taunts and the rest of what party games need."""

import pytest
from support import BASIC, act, of_kind, offered, refusal, stage

import duelkit
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import CONCLUDE
from duelkit.engine.play.forecast import forecast
from duelkit.lab import calc
from duelkit.ui.narration.narrator import Narrator

D20 = """
[attack]
roll = "roll(1, 20)"
bonus = "user.attack"
at_least = 12
crit_chance = "100 if natural == 20 else 0"
damage = "power * (2 if critical else 1)"
"""


def knowing(*actions, **member):
    return [{"unit": "hero", "actions": list(actions), **member}]


def test_initiative_is_rolled_once_and_holds(make_pack):
    pack = make_pack('[rules]\nturn_order = "initiative"\nspeed = "roll(1, 20) + user.speed"')
    battle = stage(pack, ["hero"], ["slime", "slime"], rolls=[("speed", 3), ("speed", 20), ("speed", 2)])
    (rolled,) = of_kind(battle.opening, "initiative_rolled")
    assert (rolled.order, rolled.rolls) == ([1, 0, 2], [21, 8, 3])
    actors = []
    for _ in range(5):
        actors.append(battle.request.actor)
        act(battle, "punch", 2 if battle.request.actor == 0 else 0)
    assert actors == [1, 0, 2, 1, 0]


@pytest.mark.parametrize(("roll", "health", "slowed"), [(10, 3, True), (11, 7, False)])
def test_a_save_halves_and_branches(make_pack, roll, health, slowed):
    pack = make_pack("""[traits.slowed]
        [actions.blast]
        effects = { save = "target.speed", against = 12, halves = 7, on_fail = { apply = "slowed" } }""")
    battle = stage(pack, knowing("blast"), ["slime"])
    (saved,) = of_kind(act(battle, "blast", save=roll), "saved")
    assert (saved.roll, saved.needed, saved.passed) == (roll + 1, 12, not slowed)
    assert (battle.fighters[1].hp, bool(battle.fighters[1].stacks("slowed"))) == (health, slowed)
    assert calc(pack, "hero", "blast", "slime")["expected_damage"] == 5


def test_the_natural_roll_is_seen_beside_its_bonus(make_pack):
    pack = make_pack(D20)
    for die, health in ((10, 10), (11, 7), (19, 7), (20, 4)):
        battle = stage(pack, ["hero"], ["slime"])
        assert of_kind(act(battle, "punch", hit=die), "checked")[0].roll == die + 1
        assert battle.fighters[1].hp == health
    seen = forecast(stage(pack, ["hero"], ["slime"]), 0, duelkit.Option("punch", 1))
    assert {change.damage: round(change.odds, 9) for change in seen.changes} == {3: 0.45, 6: 0.05}


def test_a_shield_wears_down_before_health_does(make_pack):
    pack = make_pack("""[traits.wall]
        absorbs = true
        [actions.brace]
        target = "self"
        effects = { apply = "wall", stacks = 4 }""")
    battle, seen = stage(pack, knowing("brace", "punch"), ["slime"]), []
    for action in ("brace", "punch"):
        act(battle, action)
        stopped = of_kind(act(battle, "punch"), "absorbed")[0].amount
        seen.append((stopped, battle.fighters[0].stacks("wall"), battle.fighters[0].hp))
    assert seen == [(3, 1, 10), (1, 0, 8)]


def test_counters_use_their_own_action_and_do_not_answer_counters(make_pack):
    pack = make_pack("""[actions.jab]
        power = 1
        [traits.counter]
        triggers = { on = "struck", if = "not reaction", effects = { use = "jab", to = "other" } }""")
    battle = stage(pack, knowing("punch", traits="counter"), knowing("punch", traits="counter"))
    act(battle, "punch")
    assert [fighter.hp for fighter in battle.fighters] == [9, 7]


def test_an_action_that_uses_itself_is_stopped(make_pack):
    battle = stage(make_pack('[actions.loop]\neffects = { use = "loop" }'), knowing("loop"), ["slime"])
    with pytest.raises(duelkit.RuleError, match=r"actions\.loop.*20 levels"):
        act(battle, "loop")


def test_a_trigger_sees_the_blow_that_set_it_off(make_pack):
    pack = make_pack(D20 + '[traits.glee]\ntriggers = { on = "hit", if = "critical", effects = { heal = "natural" } }')
    for die, health in ((19, 1), (20, 10)):
        battle = stage(pack, knowing("punch", traits="glee", hp=1), ["slime"])
        act(battle, "punch", hit=die)
        assert battle.fighters[0].hp == health


def test_a_removed_traits_waiting_triggers_do_nothing(make_pack):
    pack = make_pack("""[actions.flurry]
        power = 2
        times = 3
        [traits.once]
        triggers = { on = "damaged", effects = [{ heal = 1 }, { remove = "once" }] }""")
    battle = stage(pack, knowing("flurry"), knowing("punch", traits="once"))
    act(battle, "flurry")
    assert battle.fighters[1].hp == 5


def test_a_taunt_draws_single_blows_while_it_lasts(make_pack):
    pack = make_pack("[traits.loud]\ntaunts = true\nduration = 1")
    battle = stage(pack, ["hero"], ["slime", {"unit": "slime", "traits": "loud"}])
    assert [option.target for option in battle.request.options] == [2]
    for _ in range(3):
        act(battle, "punch")
    assert [option.target for option in battle.request.options] == [1, 2]


def test_a_block_may_have_exceptions(make_pack):
    pack = make_pack('[actions.jab]\npower = 1\n[traits.bound]\nblocks = "all"\nallows = "jab"')
    assert offered(stage(pack, knowing("punch", "jab", traits="bound"), ["slime"])) == ["jab"]


def test_a_pool_refills_as_its_owners_turn_begins(make_pack):
    pack = make_pack("""[pools.mana]
        owner = "fighter"
        start = 0
        regen = "user.speed - 3"
        [actions.bolt]
        power = 1
        cost = { mana = 3 }""")
    battle = stage(pack, knowing("punch", "bolt"), ["slime"])
    assert refusal(battle, "bolt") == "Needs 3 Mana."
    act(battle, "punch")
    act(battle, "punch")
    act(battle, "bolt")
    assert battle.fighters[0].pools == {"mana": 1}


def test_cancel_belongs_to_before_action(make_pack):
    with pytest.raises(duelkit.PackError, match="only a before_action"):
        make_pack('[traits.odd]\ntriggers = { on = "hit", effects = { cancel = true } }')


def test_each_blow_of_several_gets_its_own_verdict(make_pack):
    pack = make_pack(D20 + "[actions.twice]\npower = 1\ntimes = 2")
    battle = stage(pack, knowing("twice"), ["slime"])
    (beat,) = Narrator(pack, battle.opening[0]).narrate(act(battle, "twice", hit=15, hit_2=2))
    assert (beat.text, beat.details[-1]) == ("Hero used Twice.", "Rolled 3, needing 12 or more. It missed!")


def test_a_campaign_is_not_won_by_fleeing_and_spent_pools_stay_spent(make_pack):
    pack = make_pack(
        """[pools.luck]
        start = 1
        [actions.run]
        target = "self"
        cost = { luck = 1 }
        effects = { flee = true }
        [campaign]
        start = "last"
        party = "hero"
        [encounters.last]
        team = "slime" """,
        BASIC.replace('["punch"]', '["punch", "run"]', 1),
    )
    run = Run.begin(pack.world)
    act(run.battle, "run")
    run.choose(CONCLUDE)
    assert run.result is None
    run.choose(run.options()[0])
    assert offered(run.battle) == ["punch"]
