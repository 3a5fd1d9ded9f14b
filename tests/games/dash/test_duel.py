from collections import Counter

import pytest
from support import act, copy_of, edit, of_kind, offered, refusal, stage

import duelkit
from duelkit import Option
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.lab import calc
from duelkit.ui.flows.battle_items import threats

PACK = duelkit.load("dash")
DUMMY = {"unit": "motobug", "actions": ["defend"], "stats": {"hp": 9999}}
BRUTE = {"unit": "motobug", "actions": ["twin_shells"], "stats": {"attack": 9999, "crit": 0}}


def team(*members, **more):
    return {"team": list(members), **more}


def damage(user, target, **settings):
    settings = {key.replace("_", ".", 1): value for key, value in settings.items()}
    return calc(PACK, user, "attack", target, settings)


def test_the_fixed_units():
    assert {
        name: (PACK.units[name].tags, PACK.units[name].stats["attention"]) for name in ("sonic", "tails", "knuckles")
    } == {
        "sonic": (("Hedgehog", "Hero", "High Speed"), 14),
        "tails": (("Fox", "Hero", "Genius"), 8),
        "knuckles": (("Echidna", "Hero", "Guardian", "Great Strength"), 50),
    }
    assert PACK.units["shadow"].tags == ("Hedgehog", "Anti-hero", "High Speed")
    assert sorted(unit.number for unit in PACK.units.values()) == list(range(1, len(PACK.units) + 1))


def test_the_first_duel_goes_card_by_card_with_the_enemies_moves_shown():
    battle = PACK.battle("first_duel")
    assert [fighter.unit for fighter in battle.fighters] == ["sonic", "tails", "knuckles", "motobug", "buzz_bomber"]
    assert battle.pools[0] == {"rings": 50}
    plans = act(battle, "attack", target_1=1)
    plans += act(battle, "attack", target_1=2)
    assert [(plan.actor, plan.target) for plan in of_kind(plans, "planned")] == [(3, 1), (4, 2)]
    assert battle.observe(0).fighters[3].plan == Option("attack", 1)
    events = act(battle, "defend") + act(battle, "defend") + act(battle, "defend", hit=False, crit=False)
    assert [event.actor for event in of_kind(events, "used")] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("down", "shares"), [(None, {0: 14, 1: 8, 2: 50}), (2, {0: 14, 1: 8})])
def test_enemies_aim_by_attention_among_those_standing(down, shares):
    heroes = [
        {"unit": unit, "hp": 0 if index == down else None} for index, unit in enumerate(("sonic", "tails", "knuckles"))
    ]
    sides = [team(*heroes), team("motobug", aim="attention", telegraph=True)]
    pack, picks = PACK.including(duelkit.Scenario(id="aim", sides=sides)), Counter()
    for seed in range(3000):
        picks[pack.battle("aim", seed).choose(Option("attack"))[0].target] += 1
    assert picks == {
        target: pytest.approx(3000 * share / sum(shares.values()), rel=0.15) for target, share in shares.items()
    }


def test_signs():
    same = {"user_attack": 100, "target_defense": 0}
    dealt = [damage("knuckles", target, **same)["damage"]["max"] for target in ("sonic", "knuckles", "tails")]
    assert dealt == [60, 40, 30]
    assert [damage(user, "knuckles", **same)["damage"]["max"] for user in ("sonic", "tails")] == [30, 60]


def test_a_pack_can_add_a_sign_and_a_type(tmp_path):
    folder = copy_of("dash", tmp_path / "mine")
    edit(folder / "pack.toml", '"rain"] }', '"rain", "lizard"] }')
    (folder / "more.toml").write_text(
        "[chart]\nlizard = { paper = 3 }\n[types.swim]\n"
        '[units.newt]\nsign = "lizard"\ntypes = ["swim"]\nstats = { attack = 100 }'
    )
    assert calc(duelkit.load(folder), "newt", "attack", "tails", {"target.defense": 0})["damage"]["max"] == 120


def test_criticals():
    capped = damage("knuckles", "knuckles", user_crit=250, user_attack=100, target_defense=0)
    assert (capped["crit_chance"], capped["user"]["crit"], capped["user"]["crit_multiplier"]) == (1, 100, 2)
    assert (capped["damage"]["max"], capped["crit_damage"]["max"]) == (40, 80)


@pytest.mark.parametrize(("evasion", "plain", "homing"), [(0, 1, 1), (30, 0.7, 1), (120, 0, 0.3), (150, 0, 0)])
def test_evasion_may_pass_100_and_ignorance_is_for_one_attack(evasion, plain, homing):
    for action, chance in (("homing_attack", homing), ("attack", plain)):
        result = calc(PACK, "sonic", action, "motobug", {"target.evasion": evasion})
        assert (result["hit_chance"], result["target"]["evasion"]) == (chance, evasion)


def test_a_heal_for_heroes_reaches_knuckles_and_skips_shadow():
    battle = stage(
        "dash", team("tails", *({"unit": u, "hp": 10} for u in ("knuckles", "shadow")), pools={"rings": 12}), [DUMMY]
    )
    act(battle, "field_repair")
    assert [fighter.hp for fighter in battle.fighters[1:3]] == [45, 10]
    assert battle.pools[0]["rings"] == 0


def test_passives_work_only_from_their_own_grid():
    def shadow(**grids):
        stats = (
            stage("dash", team("shadow", *grids.get("main", ()), support=grids.get("secondary", ())), [DUMMY])
            .fighters[0]
            .stats
        )
        return stats["attack"], stats["defense"], stats["evasion"]

    assert shadow() == (80, 34, 15)
    assert shadow(main=["sonic"]) == (92, 39, 15)
    assert shadow(secondary=["sonic"]) == (80, 34, 20)
    assert stage("dash", ["knuckles", "sonic"], [DUMMY]).fighters[0].stats["attack"] == 66


def test_a_passive_ends_when_its_card_is_down():
    assert stage("dash", ["shadow", {"unit": "sonic", "hp": 0}], [DUMMY]).fighters[0].stats["attack"] == 80


def test_the_secondary_grid_never_acts_and_cannot_be_hit():
    battle = stage("dash", team("knuckles", support=["sonic"]), [BRUTE])
    act(battle, "defend")
    assert battle.request.actor == 2
    act(battle, "twin_shells", hit=True)
    assert (battle.fighters[1].hp, battle.outcome.winner) == (100, 1)


def test_costs_and_conditions():
    battle = stage("dash", team("knuckles", "shadow", pools={"rings": 11, "red_rings": 1}), [DUMMY])
    assert (offered(battle), refusal(battle, "drill_claw")) == (
        ["attack", "defend", "thunder_quake"],
        "Needs 12 rings.",
    )
    act(battle, "thunder_quake", crit=False)
    assert battle.pools[0] == {"rings": 11, "red_rings": 0}
    assert refusal(battle, "chaos_control") == "Only below half health."


def test_defend_halves_damage_until_the_cards_next_turn():
    striker = {"unit": "motobug", "stats": {"attack": 620, "crit": 0}}
    battle = stage("dash", [{"unit": "knuckles", "passives": False, "stats": {"hp": 999}}], [striker, striker])
    act(battle, "defend")
    lost = [of_kind(act(battle, "attack"), "damaged")[0].amount for _ in range(2)]
    act(battle, "attack", crit=False)
    assert [*lost, of_kind(act(battle, "attack"), "damaged")[0].amount] == [120, 120, 240]


def test_a_form_needs_rings_pays_some_drains_and_ends_with_them():
    assert "go_super_sonic" not in offered(stage("dash", team("sonic", pools={"rings": 49}), [DUMMY]))
    battle = stage("dash", team("sonic", pools={"rings": 50}), [DUMMY])
    sonic, rings = battle.fighters[0], []
    plain = sonic.stats["attack"]
    act(battle, "go_super_sonic")
    assert (sonic.name, battle.request.actor, battle.pools[0]["rings"]) == ("Super Sonic", 0, 40)
    assert sonic.stats["attack"] >= 2 * plain
    while sonic.name == "Super Sonic":
        act(battle, "defend")
        rings.append(battle.pools[0]["rings"])
        act(battle, "defend")
    assert (rings, sonic.stats["attack"]) == ([32, 24, 16, 8, 0], plain)


def test_units_of_one_card_swap_for_free_and_have_their_own_health():
    card = {"unit": "espio", "hp": 5, "partners": ["vector", "samara"]}
    battle = stage("dash", [card, "cream_and_cheese"], [DUMMY])
    act(battle, "swap", 1)
    vector = battle.fighters[1]
    assert (battle.request.actor, battle.round, vector.hp, vector.derived.types) == (1, 1, 110, ("power",))
    act(battle, "defend")
    assert (battle.request.actor, "swap" in offered(battle)) == (3, False)
    act(battle, "defend")
    assert battle.request.actor == 4


def test_a_cards_next_unit_steps_in():
    battle = stage("dash", [{"unit": "vector", "partners": ["espio"]}], [BRUTE], first="second")
    act(battle, "twin_shells")
    assert battle.request.options == (Option("send_in", 1),)


def test_the_enemy_escapes_at_the_turn_limit():
    battle = stage("dash", ["sonic"], [DUMMY], round_limit=2)
    for _ in range(4):
        act(battle, "defend")
    assert battle.outcome[:3] == (None, "round_limit", 2)


@pytest.mark.parametrize(("red_rings", "answer"), [(0, None), (1, "give_up"), (1, "red_ring_revival")])
def test_a_red_ring_revives_everyone(red_rings, answer):
    side = team("knuckles", "tenon", pools={"red_rings": red_rings}, rescue="red_ring_revival")
    battle = stage("dash", side, [BRUTE], first="second")
    act(battle, "twin_shells", hit=True)
    if answer:
        assert (battle.request.kind, offered(battle)) == ("rescue", ["red_ring_revival", "give_up"])
        act(battle, answer)
    if answer == "red_ring_revival":
        assert all(fighter.hp == fighter.max_hp for fighter in battle.fighters)
        assert (battle.pools[0]["red_rings"], battle.request.actor) == (0, 0)
    else:
        assert (battle.outcome.winner, battle.pools[0]["red_rings"]) == (1, red_rings)


def test_a_unit_is_down_until_revived():
    battle = stage("dash", team("cream_and_cheese", {"unit": "sonic", "hp": 0}, pools={"rings": 25}), [DUMMY])
    act(battle, "get_well_soon")
    assert (battle.fighters[1].hp, battle.request.actor) == (50, 1)


def test_each_of_five_signs_beats_two_and_loses_to_two():
    chart = PACK.rules.book.chart
    beats = {sign: {other for other, factor in row.items() if factor > 1} for sign, row in chart.items()}
    assert len(beats) == 5
    for sign, row in chart.items():
        losses = {other for other, factor in row.items() if factor < 1}
        assert len(beats[sign]) == len(losses) == 2
        assert losses == {other for other in beats if sign in beats[other]}
    assert (beats["vine"], beats["rain"]) == ({"paper", "rain"}, {"rock", "scissors"})
    signs = [PACK.rules.unit_fields[unit]["sign"] for unit in ("bramble", "tanglebot", "drizzle", "cloudburst")]
    assert signs == ["vine", "vine", "rain", "rain"]


def facing(foe, move):
    """The first team, with no luck either way, when the foe has just announced this move."""
    sure = {"hp": 999, "crit": -99, "evasion": 0}
    heroes = [{"unit": unit, "stats": sure} for unit in ("sonic", "tails", "knuckles")]
    foes = team({"unit": foe, "stats": sure}, aim="attention", telegraph=True)
    setup = duelkit.Scenario(id="boss", sides=[team(*heroes, pools={"rings": 99}), foes])
    battle = PACK.including(setup).battle("boss", 0)
    while (plan := battle.fighters[3].plan) is None or plan.action != move:
        assert battle.round <= 3
        options = {option.action: option for option in battle.request.options}
        battle.choose(options.get(move) or options["defend" if battle.request.actor < 3 else "attack"])
    return battle


def answer(battle, move, *actions):
    """The damage that the announced move then does to each fighter."""
    events, taken = [], Counter()
    for action in actions:
        events += battle.choose(next(option for option in battle.request.options if option.action == action))
    for event in of_kind(events, "damaged"):
        taken[event.target] += event.amount * (event.cause == move)
    return +taken


def test_the_wrecking_ball_bounces_back_off_each_card_that_defends():
    careless = answer(facing("egg_wrecker", "wrecking_ball"), "wrecking_ball", "attack", "attack", "attack")
    careful = answer(facing("egg_wrecker", "wrecking_ball"), "wrecking_ball", "defend", "attack", "defend")
    assert set(careless) == {0, 1, 2}
    assert (careful[0], careful[1], careful[3]) == (pytest.approx(careless[0] / 2, abs=1), careless[1], 70)


@pytest.mark.parametrize(
    ("foe", "move", "too_little", "enough"),
    [
        ("slipstream", "mach_ram", ("homing_attack", "attack", "attack"), ("homing_attack", "attack", "drill_claw")),
        ("deep_auger", "cave_in", ("attack", "attack", "drill_claw"), ("homing_attack", "defend", "defend")),
        ("kettle_guard", "boil_over", ("attack", "defend", "drill_claw"), ("defend", "attack", "defend")),
    ],
)
def test_an_announced_move_is_stopped_by_its_answer(foe, move, too_little, enough):
    assert set(answer(facing(foe, move), move, *too_little)) == {0, 1, 2}
    assert not answer(facing(foe, move), move, *enough)


@pytest.mark.parametrize(
    ("boss", "phase", "tacks"),
    [("egg_wrecker", "seeing_red", 2), ("slipstream", "limiter_off", 1), ("deep_auger", "bare_drill", 2)],
)
def test_a_boss_changes_phase_once_at_half_health_and_calls_helpers(boss, phase, tacks):
    battle = stage("dash", ["tails"] * 3, [{"unit": boss, "hp": 505, "stats": {"hp": 1000, "evasion": -99}}])
    assert phase not in battle.fighters[3].derived.traits
    assert len(of_kind(act(battle, "attack", 3, crit=False), "joined")) == tacks
    assert phase in battle.fighters[3].derived.traits
    assert {fighter.unit for fighter in battle.fighters[4:]} == {"tack"}
    assert not of_kind(act(battle, "attack", 3, crit=False), "joined")


def test_upgrades_companions_and_habitats_outlast_a_fall():
    catalogue = catalogue_of(PACK)
    givers = (*catalogue.upgrades.values(), *catalogue.companions.values(), *catalogue.habitats.values())
    knuckles = {"unit": "knuckles", "traits": [giver.trait for giver in givers]}
    side = team(knuckles, pools={"red_rings": 1}, rescue="red_ring_revival")
    battle = stage("dash", side, [BRUTE], first="second")
    before = dict(battle.fighters[0].stats)
    act(battle, "twin_shells", hit=True)
    act(battle, "red_ring_revival")
    assert battle.fighters[0].stats == before
    assert battle.fighters[0].hp == battle.fighters[0].max_hp > 200


def test_a_move_that_has_been_answered_shows_as_stopped():
    battle = facing("deep_auger", "cave_in")
    assert threats(battle.observe(0))[3].isdigit()
    answer(battle, "cave_in", "homing_attack")
    assert threats(battle.observe(0))[3] == "stopped"
