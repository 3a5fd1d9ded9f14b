"""The rules of Dash & Duel's battles, which are all in its pack."""

from collections import Counter

import pytest
from games.dash.common import CATALOGUE, PACK, STARTING_TEAM
from support import (
    act,
    copy_bundled_pack,
    events_of_kind,
    offered_actions,
    refusal_in_menu,
    replace_in_file,
    stage_battle,
)

import duelkit
from duelkit import Option
from duelkit.lab import calc
from duelkit.ui.flows.action_previews import threat_texts

DUMMY = {"unit": "motobug", "actions": ["defend"], "stats": {"hp": 9999}}
BRUTE = {"unit": "motobug", "actions": ["twin_shells"], "stats": {"attack": 9999, "crit": 0}}
PLAIN_NUMBERS = {"user.attack": 100, "target.defense": 0}
# Fighters' indexes in a battle of the starting team against one foe
HEROES = {0, 1, 2}
FOE = 3


def side(*members, **keys):
    """A side's table, with these members as its team."""
    return {"team": list(members), **keys}


def first_damage(events):
    """The amount of the first damage among some events."""
    return events_of_kind(events, "damaged")[0].amount


@pytest.mark.parametrize(
    ("unit_id", "tags", "attention"),
    [
        ("sonic", ("Hedgehog", "Hero", "High Speed"), 14),
        ("tails", ("Fox", "Hero", "Genius"), 8),
        ("knuckles", ("Echidna", "Hero", "Guardian", "Great Strength"), 50),
    ],
)
def test_the_starting_units_have_their_tags_and_attention(unit_id, tags, attention):
    assert PACK.units[unit_id].tags == tags
    assert PACK.units[unit_id].stats["attention"] == attention


def test_shadow_is_no_hero():
    assert PACK.units["shadow"].tags == ("Hedgehog", "Anti-hero", "High Speed")


def test_units_are_numbered_from_one_without_gaps():
    assert sorted(unit.number for unit in PACK.units.values()) == list(range(1, len(PACK.units) + 1))


def test_the_first_duel_goes_card_by_card_with_the_enemies_moves_shown():
    battle = PACK.battle("first_duel")
    assert [fighter.unit for fighter in battle.fighters] == ["sonic", "tails", "knuckles", "motobug", "buzz_bomber"]
    assert battle.pools[0] == {"rings": 50}

    planning = act(battle, "attack", target_1=1) + act(battle, "attack", target_1=2)
    assert [(plan.actor, plan.target) for plan in events_of_kind(planning, "planned")] == [(3, 1), (4, 2)]
    assert battle.observe(0).fighters[3].plan == Option("attack", 1)

    events = act(battle, "defend") + act(battle, "defend") + act(battle, "defend", hit=False, crit=False)
    assert [event.actor for event in events_of_kind(events, "used")] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("fallen_unit", "attention"), [(None, {0: 14, 1: 8, 2: 50}), ("knuckles", {0: 14, 1: 8})])
def test_enemies_aim_by_attention_among_those_standing(fallen_unit, attention):
    battles = 3000
    heroes = [{"unit": unit_id, "hp": 0 if unit_id == fallen_unit else None} for unit_id in STARTING_TEAM.main]
    sides = [side(*heroes), side("motobug", aim="attention", telegraph=True)]
    pack = PACK.with_definitions(duelkit.Scenario(id="aim", sides=sides))
    times_targeted = Counter()
    for seed in range(battles):
        plan = pack.battle("aim", seed).choose(Option("attack"))[0]
        times_targeted[plan.target] += 1
    expected = {target: battles * share / sum(attention.values()) for target, share in attention.items()}
    assert dict(times_targeted) == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize(
    ("user", "target", "damage"),
    [
        ("knuckles", "sonic", 60),
        ("knuckles", "knuckles", 40),
        ("knuckles", "tails", 30),
        ("sonic", "knuckles", 30),
        ("tails", "knuckles", 60),
    ],
)
def test_a_winning_sign_deals_more_and_a_losing_sign_less(user, target, damage):
    assert calc(PACK, user, "attack", target, PLAIN_NUMBERS)["damage"]["max"] == damage


def test_a_pack_can_add_a_sign_and_a_type(tmp_path):
    folder = copy_bundled_pack("dash", tmp_path / "mine")
    replace_in_file(folder / "pack.toml", '"rain"] }', '"rain", "lizard"] }')
    (folder / "more.toml").write_text(
        "[chart]\nlizard = { paper = 3 }\n[types.swim]\n"
        '[units.newt]\nsign = "lizard"\ntypes = ["swim"]\nstats = { attack = 100 }'
    )
    assert calc(duelkit.load(folder), "newt", "attack", "tails", {"target.defense": 0})["damage"]["max"] == 120


def test_critical_chance_stops_at_100_and_a_critical_hit_doubles_damage():
    result = calc(PACK, "knuckles", "attack", "knuckles", {"user.crit": 250, **PLAIN_NUMBERS})
    assert result["crit_chance"] == 1
    assert result["user"]["crit"] == 100
    assert result["user"]["crit_multiplier"] == 2
    assert result["damage"]["max"] == 40
    assert result["crit_damage"]["max"] == 80


@pytest.mark.parametrize(("evasion", "plain", "homing"), [(0, 1, 1), (30, 0.7, 1), (120, 0, 0.3), (150, 0, 0)])
def test_evasion_may_pass_100_and_ignorance_is_for_one_attack(evasion, plain, homing):
    for action, hit_chance in (("homing_attack", homing), ("attack", plain)):
        result = calc(PACK, "sonic", action, "motobug", {"target.evasion": evasion})
        assert result["hit_chance"] == hit_chance
        assert result["target"]["evasion"] == evasion


def test_a_heal_for_heroes_reaches_knuckles_and_skips_shadow():
    team = side("tails", {"unit": "knuckles", "hp": 10}, {"unit": "shadow", "hp": 10}, pools={"rings": 12})
    battle = stage_battle("dash", team, [DUMMY])
    _, knuckles, shadow, _ = battle.fighters
    act(battle, "field_repair")
    assert knuckles.hp == 45
    assert shadow.hp == 10
    assert battle.pools[0]["rings"] == 0


@pytest.mark.parametrize(
    ("main", "support", "attack", "defense", "evasion"),
    [([], [], 80, 34, 15), (["sonic"], [], 92, 39, 15), ([], ["sonic"], 80, 34, 20)],
)
def test_passives_work_only_from_their_own_grid(main, support, attack, defense, evasion):
    shadow = stage_battle("dash", side("shadow", *main, support=support), [DUMMY]).fighters[0]
    assert shadow.stats["attack"] == attack
    assert shadow.stats["defense"] == defense
    assert shadow.stats["evasion"] == evasion


def test_a_passive_for_high_speed_allies_skips_knuckles():
    assert stage_battle("dash", ["knuckles", "sonic"], [DUMMY]).fighters[0].stats["attack"] == 66


def test_a_passive_ends_when_its_card_is_down():
    assert stage_battle("dash", ["shadow", {"unit": "sonic", "hp": 0}], [DUMMY]).fighters[0].stats["attack"] == 80


def test_the_secondary_grid_never_acts_and_cannot_be_hit():
    battle = stage_battle("dash", side("knuckles", support=["sonic"]), [BRUTE])
    _, sonic, brute = battle.fighters
    act(battle, "defend")
    assert battle.request.actor == brute.index
    act(battle, "twin_shells", hit=True)
    assert sonic.hp == 100
    assert battle.outcome.winner == 1


def test_an_ability_is_offered_only_when_its_cost_and_its_condition_are_met():
    battle = stage_battle("dash", side("knuckles", "shadow", pools={"rings": 11, "red_rings": 1}), [DUMMY])
    assert offered_actions(battle) == ["attack", "defend", "thunder_quake"]
    assert refusal_in_menu(battle, "drill_claw") == "Needs 12 rings."
    act(battle, "thunder_quake", crit=False)
    assert battle.pools[0] == {"rings": 11, "red_rings": 0}
    assert refusal_in_menu(battle, "chaos_control") == "Only below half health."


def test_defend_halves_damage_until_the_cards_next_turn():
    striker = {"unit": "motobug", "stats": {"attack": 620, "crit": 0}}
    battle = stage_battle("dash", [{"unit": "knuckles", "passives": False, "stats": {"hp": 999}}], [striker, striker])
    act(battle, "defend")
    assert first_damage(act(battle, "attack")) == 120
    assert first_damage(act(battle, "attack")) == 120
    act(battle, "attack", crit=False)
    assert first_damage(act(battle, "attack")) == 240


def test_a_form_needs_fifty_rings():
    assert "go_super_sonic" not in offered_actions(stage_battle("dash", side("sonic", pools={"rings": 49}), [DUMMY]))


def test_a_form_costs_some_rings_and_no_turn_and_then_drains_them_until_it_ends():
    battle = stage_battle("dash", side("sonic", pools={"rings": 50}), [DUMMY])
    sonic = battle.fighters[0]
    plain_attack = sonic.stats["attack"]
    act(battle, "go_super_sonic")
    assert sonic.name == "Super Sonic"
    assert battle.request.actor == sonic.index
    assert battle.pools[0]["rings"] == 40
    assert sonic.stats["attack"] >= 2 * plain_attack

    rings_after_each_turn = []
    while sonic.name == "Super Sonic":
        act(battle, "defend")
        rings_after_each_turn.append(battle.pools[0]["rings"])
        act(battle, "defend")
    assert rings_after_each_turn == [32, 24, 16, 8, 0]
    assert sonic.stats["attack"] == plain_attack


def test_units_of_one_card_swap_for_free_and_have_their_own_health():
    card = {"unit": "espio", "hp": 5, "partners": ["vector", "samara"]}
    battle = stage_battle("dash", [card, "cream_and_cheese"], [DUMMY])
    _, vector, _, cream, dummy = battle.fighters
    act(battle, "swap", vector.index)
    assert battle.request.actor == vector.index
    assert battle.round == 1
    assert vector.hp == 110
    assert vector.derived.types == ("power",)
    act(battle, "defend")
    assert battle.request.actor == cream.index
    assert "swap" not in offered_actions(battle)
    act(battle, "defend")
    assert battle.request.actor == dummy.index


def test_a_cards_next_unit_steps_in():
    battle = stage_battle("dash", [{"unit": "vector", "partners": ["espio"]}], [BRUTE], first="second")
    act(battle, "twin_shells")
    assert battle.request.options == (Option("send_in", 1),)


def test_the_enemy_escapes_at_the_turn_limit():
    battle = stage_battle("dash", ["sonic"], [DUMMY], round_limit=2)
    for _ in range(4):
        act(battle, "defend")
    assert battle.outcome.winner is None
    assert battle.outcome.reason == "round_limit"
    assert battle.outcome.rounds == 2


def wiped_out(red_rings):
    """A battle in which the whole Main Grid has just been knocked down."""
    team = side("knuckles", "tenon", pools={"red_rings": red_rings}, rescue="red_ring_revival")
    battle = stage_battle("dash", team, [BRUTE], first="second")
    act(battle, "twin_shells", hit=True)
    return battle


def test_a_fallen_team_with_no_red_ring_loses():
    battle = wiped_out(red_rings=0)
    assert battle.outcome.winner == 1
    assert battle.pools[0]["red_rings"] == 0


def test_a_fallen_team_may_give_up_and_keep_its_red_ring():
    battle = wiped_out(red_rings=1)
    assert battle.request.kind == "rescue"
    assert offered_actions(battle) == ["red_ring_revival", "give_up"]
    act(battle, "give_up")
    assert battle.outcome.winner == 1
    assert battle.pools[0]["red_rings"] == 1


def test_a_red_ring_revives_everyone():
    battle = wiped_out(red_rings=1)
    act(battle, "red_ring_revival")
    assert all(fighter.hp == fighter.max_hp for fighter in battle.fighters)
    assert battle.pools[0]["red_rings"] == 0
    assert battle.request.actor == 0


def test_a_unit_is_down_until_revived():
    battle = stage_battle("dash", side("cream_and_cheese", {"unit": "sonic", "hp": 0}, pools={"rings": 25}), [DUMMY])
    sonic = battle.fighters[1]
    act(battle, "get_well_soon")
    assert sonic.hp == 50
    assert battle.request.actor == sonic.index


def signs_beaten_by(sign):
    """The signs that take more damage from this one."""
    return {other for other, factor in PACK.rules.book.chart[sign].items() if factor > 1}


def test_each_of_five_signs_beats_two_and_loses_to_two():
    chart = PACK.rules.book.chart
    assert len(chart) == 5
    for sign, factors in chart.items():
        loses_to = {other for other, factor in factors.items() if factor < 1}
        assert len(signs_beaten_by(sign)) == 2
        assert len(loses_to) == 2
        assert loses_to == {other for other in chart if sign in signs_beaten_by(other)}


def test_vine_and_rain_have_their_matchups_and_their_units():
    assert signs_beaten_by("vine") == {"paper", "rain"}
    assert signs_beaten_by("rain") == {"rock", "scissors"}
    expected = {"bramble": "vine", "tanglebot": "vine", "drizzle": "rain", "cloudburst": "rain"}
    assert {unit_id: PACK.rules.unit_fields[unit_id]["sign"] for unit_id in expected} == expected


def facing(foe_id, big_move):
    """The starting team, with no luck either way, when a foe has just announced this move."""
    no_luck = {"hp": 999, "crit": -99, "evasion": 0}
    heroes = side(*({"unit": unit_id, "stats": no_luck} for unit_id in STARTING_TEAM.main), pools={"rings": 99})
    foes = side({"unit": foe_id, "stats": no_luck}, aim="attention", telegraph=True)
    battle = PACK.with_definitions(duelkit.Scenario(id="boss", sides=[heroes, foes])).battle("boss", 0)
    foe = battle.fighters[FOE]
    while foe.plan is None or foe.plan.action != big_move:
        assert battle.round <= 3
        options = {option.action: option for option in battle.request.options}
        filler = "defend" if battle.request.actor in HEROES else "attack"
        battle.choose(options.get(big_move) or options[filler])
    return battle


def choose_in_turn(battle, actions):
    """Choose these actions one after another, each at its first target, and return the events."""
    events = []
    for action in actions:
        events += battle.choose(next(option for option in battle.request.options if option.action == action))
    return events


def damage_from_big_move(foe_id, big_move, answers):
    """By fighter, the damage that an announced move does after the heroes have taken these actions."""
    events = choose_in_turn(facing(foe_id, big_move), answers)
    damage = Counter()
    for event in events_of_kind(events, "damaged"):
        if event.cause == big_move and event.amount > 0:
            damage[event.target] += event.amount
    return damage


def test_the_wrecking_ball_bounces_back_off_each_card_that_defends():
    careless = damage_from_big_move("egg_wrecker", "wrecking_ball", ["attack", "attack", "attack"])
    careful = damage_from_big_move("egg_wrecker", "wrecking_ball", ["defend", "attack", "defend"])
    assert set(careless) == HEROES
    assert careful[0] == pytest.approx(careless[0] / 2, abs=1)
    assert careful[1] == careless[1]
    assert careful[FOE] == 2 * 35


@pytest.mark.parametrize(
    ("foe_id", "big_move", "too_little", "enough"),
    [
        ("slipstream", "mach_ram", ("homing_attack", "attack", "attack"), ("homing_attack", "attack", "drill_claw")),
        ("deep_auger", "cave_in", ("attack", "attack", "drill_claw"), ("homing_attack", "defend", "defend")),
        ("kettle_guard", "boil_over", ("attack", "defend", "drill_claw"), ("defend", "attack", "defend")),
    ],
)
def test_an_announced_move_is_stopped_by_its_answer(foe_id, big_move, too_little, enough):
    assert set(damage_from_big_move(foe_id, big_move, too_little)) == HEROES
    assert not damage_from_big_move(foe_id, big_move, enough)


def test_a_move_that_has_been_answered_shows_as_stopped():
    battle = facing("deep_auger", "cave_in")
    assert threat_texts(battle.observe(0))[FOE].isdigit()
    choose_in_turn(battle, ["homing_attack"])
    assert threat_texts(battle.observe(0))[FOE] == "stopped"


@pytest.mark.parametrize(
    ("boss_id", "phase", "helper_count"),
    [("egg_wrecker", "seeing_red", 2), ("slipstream", "limiter_off", 1), ("deep_auger", "bare_drill", 2)],
)
def test_a_boss_changes_phase_once_at_half_health_and_calls_helpers(boss_id, phase, helper_count):
    battle = stage_battle("dash", ["tails"] * 3, [{"unit": boss_id, "hp": 505, "stats": {"hp": 1000, "evasion": -99}}])
    assert phase not in battle.fighters[FOE].derived.traits
    assert len(events_of_kind(act(battle, "attack", FOE, crit=False), "joined")) == helper_count
    assert phase in battle.fighters[FOE].derived.traits
    assert {helper.unit for helper in battle.fighters[FOE + 1 :]} == {"tack"}
    assert not events_of_kind(act(battle, "attack", FOE, crit=False), "joined")


def test_upgrades_companions_and_habitats_outlast_a_fall():
    sources = (*CATALOGUE.upgrades.values(), *CATALOGUE.companions.values(), *CATALOGUE.habitats.values())
    member = {"unit": "knuckles", "traits": [source.trait for source in sources]}
    battle = stage_battle(
        "dash", side(member, pools={"red_rings": 1}, rescue="red_ring_revival"), [BRUTE], first="second"
    )
    knuckles = battle.fighters[0]
    stats_before = dict(knuckles.stats)
    act(battle, "twin_shells", hit=True)
    act(battle, "red_ring_revival")
    assert knuckles.stats == stats_before
    assert knuckles.hp == knuckles.max_hp
    assert knuckles.max_hp > 200
