import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BASIC, act, of_kind, offered, refusal, stage

import duelkit
from duelkit import IllegalChoice, Option, RuleError
from duelkit.agents import play_out, seat_agents
from duelkit.engine.base.numbers import shown_health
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
    return {"team": list(team), "slots": 1}


def test_both_sides_replace_after_a_double_faint(make_pack):
    battle = stage(make_pack(BOMB), benched("bomber", "hero"), benched("slime", "slime"))
    act(battle, "explode")
    for seat, reserve in ((0, 1), (1, 3)):
        assert (battle.request.kind, battle.request.seat) == ("replace", seat)
        act(battle, "send_in", reserve)
    assert battle.request.actor == 3


@pytest.mark.parametrize(("rule", "winner"), [("", None), ('tie = "attacker"', 0), ('tie = "defender"', 1)])
def test_the_ruleset_decides_when_nobody_is_left(make_pack, rule, winner):
    battle = stage(make_pack(f"{BOMB}[rules]\n{rule}"), ["bomber"], ["slime"])
    act(battle, "explode")
    assert battle.outcome[:2] == (winner, "tie")


def test_two_faints_and_one_reserve_ask_once(make_pack):
    pack = make_pack('[actions.sweep]\npower = 99\ntarget = "all_enemies"')
    battle = stage(pack, [{"unit": "hero", "actions": ["sweep"]}], {"team": ["slime"] * 3, "slots": 2})
    act(battle, "sweep")
    assert battle.request.options == (Option("send_in", 3),)
    act(battle, "send_in")
    assert (battle.request.kind, battle.request.actor) == ("turn", 3)


@pytest.mark.parametrize(("team", "winner"), [(["pikachu"], 0), ([], None)])
def test_poison_is_settled_before_the_outcome(team, winner):
    poisoned = {"unit": "squirtle", "hp": 1, "traits": ["poison"]}
    battle = stage("pokemon", benched(poisoned, *team), [{"unit": "charmander", "hp": 1}])
    events = act(battle, "surf", crit=False, damage=100)
    assert len(of_kind(events, "fainted")) == 2
    assert (events[-1].kind, battle.outcome.winner) == ("ended", winner)


def test_a_fallen_fighter_does_not_start():
    battle = stage("pokemon", benched({"unit": "squirtle", "hp": 0}, "pikachu"), ["charmander"])
    assert battle.request.options == (Option("send_in", 1),)


def test_a_fainted_fighters_queued_action_is_dropped():
    battle = stage(
        "pokemon", ["pikachu"], benched({"unit": "squirtle", "hp": 1}, "bulbasaur"), turn_order="simultaneous"
    )
    act(battle, "quick_attack")
    events = act(battle, "surf", crit=False, damage=100) + act(battle, "send_in")
    assert [event.action for event in of_kind(events, "used")] == ["quick_attack"]
    assert battle.round == 2


def test_an_action_moves_on_when_its_target_has_fallen(make_pack):
    weak = {"unit": "slime", "hp": 1, "stats": {"speed": 0}}
    battle = stage(
        make_pack(), ["hero", "slime"], [weak, {**weak, "hp": 9, "stats": {"speed": -1}}], turn_order="simultaneous"
    )
    for target in (2, 2, 0):
        act(battle, "punch", target)
    assert [event.targets for event in of_kind(act(battle, "punch", 0), "used")] == [[2], [3], [0]]


def test_an_action_with_no_target_left_is_dropped_with_a_message(make_pack):
    pack = make_pack('[actions.aid]\ntarget = "teammate"\neffects = [{ heal = 1 }]')
    medic, weak = {"unit": "slime", "actions": ["aid"]}, {"unit": "slime", "hp": 1, "stats": {"speed": 0}}
    battle = stage(pack, ["hero"], [medic, weak], turn_order="simultaneous")
    act(battle, "punch", 2)
    act(battle, "aid", 2)
    assert [(e.action, e.reason) for e in of_kind(act(battle, "punch"), "dropped")] == [("aid", "no_target")]


def test_the_fallen_cannot_be_targeted(make_pack):
    battle = stage(make_pack(), ["hero"], [{"unit": "slime", "hp": 0}, "slime"])
    assert battle.request.options == (Option("punch", 2),)


def test_the_fallback_comes_when_every_move_is_spent():
    tired = {"unit": "pikachu", "actions": ["growl"], "spent": {"growl": 39}}
    battle = stage("pokemon", [tired], ["squirtle"])
    assert offered(battle) == ["growl"]
    act(battle, "growl")
    act(battle, "tail_whip")
    assert (offered(battle), refusal(battle, "growl")) == (["struggle"], "No uses left.")
    act(battle, "struggle", crit=False, damage=100)
    assert battle.fighters[0].hp == 110 - 28


def test_waiting_is_left_when_everything_is_blocked(make_pack):
    battle = stage(make_pack('[traits.bound]\nblocks = ["all"]'), [{"unit": "hero", "traits": ["bound"]}], ["slime"])
    assert (offered(battle), refusal(battle, "punch")) == (["wait"], "Blocked by Bound.")


def test_switching_clears_stages_but_not_uses():
    dancer = {"unit": "galewren", "actions": ["swords_dance", "gust"], "spent": {"swords_dance": 19}}
    battle = stage("pokemon", benched(dancer, "pikachu"), [{"unit": "squirtle", "actions": ["recover"]}])
    attack = battle.fighters[0].stats["attack"]
    act(battle, "swords_dance")
    assert battle.fighters[0].stats["attack"] == 2 * attack
    for action in ("recover", "switch", "recover", "switch", "recover"):
        act(battle, action)
    assert battle.fighters[0].stats["attack"] == attack
    assert "swords_dance" not in offered(battle)


def test_a_potion_is_refused_at_full_health_and_on_the_fallen():
    side = benched("pikachu", {"unit": "squirtle", "hp": 0}) | {"pools": {"potion": 1}}
    battle = stage("pokemon", side, ["charmander"])
    for target in (0, 1):
        with pytest.raises(IllegalChoice, match="Nobody is hurt"):
            battle.choose(Option("potion", target))
    assert battle.pools[0]["potion"] == 1


@pytest.mark.parametrize(("health", "shown"), [(0.3, 1), (0, 0), (72.5, 73), (73.5, 74), (72.49, 72)])
def test_shown_health(health, shown):
    assert shown_health(health) == shown


def test_a_loop_of_triggers_stops_and_is_named(make_pack):
    bounce = 'triggers = [{ on = "damaged", effects = [{ heal = 9 }, { damage = 1, to = "other" }] }]'
    pack = make_pack(f"[traits.ping]\n{bounce}\n[traits.pong]\n{bounce}")
    battle = stage(pack, [{"unit": "hero", "traits": ["ping"]}], [{"unit": "slime", "traits": ["pong"]}])
    events = act(battle, "punch")
    assert len(of_kind(events, "damaged")) == 1 + 200
    assert of_kind(events, "chain_stopped")[0].traits == ["ping", "pong"]
    assert battle.request.actor == 1


def test_a_stalemate_is_a_draw_at_the_cap_and_is_reported(make_pack):
    pack = make_pack(base=BASIC.replace("power = 3", "power = 3\naccuracy = 0"))
    assert play_out(pack.battle(), seat_agents(["greedy"] * 2, 0))[:3] == (None, "round_cap", 1000)
    result = simulate(pack, games=2, workers=1)
    assert (result["draws"], result["findings"][0]["kind"]) == (2, "stalemate")


def test_two_computers_do_not_switch_for_ever():
    def side(*pairs):
        return benched(*({"unit": unit, "actions": [move]} for unit, move in pairs))

    # Whoever is in, the other side's current fighter is immune to it and its reserve is not.
    first = side(("gloomoth", "tackle"), ("galewren", "earthquake"))
    second = side(("gloomoth", "earthquake"), ("galewren", "tackle"))
    scenario = duelkit.Scenario.model_validate({"id": "dance", "sides": [first, second]})
    for seed in range(5):
        battle = duelkit.load("pokemon").battle(scenario, seed)
        assert play_out(battle, seat_agents(["greedy"] * 2, seed)).rounds < 100


def test_free_actions_run_out():
    battle = stage("dash", [{"unit": "espio", "partners": ["vector"]}], ["motobug"])
    for _ in range(5):
        act(battle, "swap")
    assert "swap" not in offered(battle)


BLOWS = [
    ("pokemon", "charmander", "slash", "squirtle", 1, 400),
    ("pokemon", "pikachu@7", "iron_tail", "cragmole@9", 1, 60),
    ("monsters", "flyflyfly", "bug_bite", "fiteme", -4, 4),
    ("fighter", "player@3+dagger_of_striking", "attack", "player@2", 0, 14),
    ("dash", "sonic", "attack", "motobug", 0, 300),
]


@given(st.sampled_from(BLOWS), st.data())
def test_more_attack_never_lowers_and_more_defense_never_raises_the_loss(blow, data):
    game, user, action, target, low, high = blow
    health = data.draw(st.integers(1, 150))

    def lost(stat, value):
        damage = calc(duelkit.load(game), user, action, target, {stat: value, "target.hp": health})["damage"]
        return min(damage["min"], health), min(damage["max"], health)

    less, more = sorted(data.draw(st.tuples(st.integers(low, high), st.integers(low, high))))
    assert all(a >= b for a, b in zip(lost("target.defense", less), lost("target.defense", more), strict=True))
    if game != "monsters":
        assert all(a <= b for a, b in zip(lost("user.attack", less), lost("user.attack", more), strict=True))


@pytest.mark.parametrize(
    ("formula", "cause"), [("1 / (target.hp - 10)", "divided by zero"), ("target.hp * 1e14 * 1e14", "overflowed")]
)
def test_a_formula_that_fails_in_play_names_its_place_and_values(make_pack, formula, cause):
    battle = make_pack(base=BASIC.replace("power = 3", f'power = "{formula}"')).battle()
    with pytest.raises(RuleError, match=rf"pack 'pack0', actions.punch.power: .* {cause}, with target.hp = 10$"):
        battle.choose(battle.request.options[0])


def test_runaway_repeats_are_stopped(make_pack):
    battle = make_pack(base=BASIC.replace("power = 3", "power = 0\ntimes = 1e9")).battle()
    with pytest.raises(RuleError, match=r"actions\.punch\.times: one action may repeat"):
        battle.choose(battle.request.options[0])
