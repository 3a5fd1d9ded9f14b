"""The rules of a Pokémon battle. The `damage` roll is a percentage from 85 to 100."""

from collections import Counter
from typing import NamedTuple

import pytest
from support import act, events_of_kind, narrated_lines, offered_actions, stage_battle

import duelkit
from duelkit.games.pokemon import Move, Pokemon
from duelkit.lab import calc

PACK = duelkit.load("pokemon")


class Species(NamedTuple):
    """What a starter should be."""

    types: tuple[str, ...]
    base_hp: int
    other_bases: tuple[int, ...]  # attack, defense, special attack, special defense and speed
    final_moves: str


STARTERS = {
    "charmander": Species(("fire",), 39, (52, 43, 60, 50, 65), "flamethrower slash dragon_claw will_o_wisp"),
    "bulbasaur": Species(("grass", "poison"), 45, (49, 49, 65, 65, 45), "giga_drain sludge_bomb tackle sleep_powder"),
    "squirtle": Species(("water",), 44, (48, 65, 50, 64, 43), "surf ice_beam bite tail_whip"),
    "pikachu": Species(("electric",), 35, (55, 40, 50, 50, 90), "thunderbolt quick_attack iron_tail thunder_wave"),
}


def knowing(unit_id, *move_ids):
    """A member of a team that knows only these moves."""
    return {"unit": unit_id, "actions": list(move_ids)}


IDLE = knowing("squirtle", "recover")


def why_unaffected(events):
    """The reason that some events give for a move's having had no effect."""
    return events_of_kind(events, "unaffected")[0].reason


@pytest.mark.parametrize("species_id", STARTERS)
@pytest.mark.parametrize("level", [1, 5, 50, 100])
def test_a_starter_has_its_types_and_the_stats_for_its_level(species_id, level):
    def growth(base):
        return (2 * base + 31) * level // 100

    expected = STARTERS[species_id]
    pokemon = Pokemon(species_id, level)
    hp, *other_stats = pokemon.stats.values()
    assert hp == growth(expected.base_hp) + level + 10
    assert other_stats == [growth(base) + 5 for base in expected.other_bases]
    assert pokemon.types == expected.types


@pytest.mark.parametrize("species_id", STARTERS)
@pytest.mark.parametrize("level", [50, 100])
def test_a_starter_knows_its_final_moves_by_level_50(species_id, level):
    assert [move.id for move in Pokemon(species_id, level).moves] == STARTERS[species_id].final_moves.split()


@pytest.mark.parametrize(
    ("user", "move_id", "target", "damage", "target_hp"),
    [
        ("charmander@50", "flamethrower", "bulbasaur@50", {"min": 98, "max": 116}, 120),
        ("pikachu@5", "thunder_shock", "squirtle@5", {"min": 8, "max": 12}, 20),
    ],
)
def test_damage_matches_the_worked_examples(user, move_id, target, damage, target_hp):
    result = calc(PACK, user, move_id, target)
    assert result["damage"] == damage
    assert result["target"]["hp"] == target_hp


def whole_number_damage(move, user, target, level, *, attack, defense, is_critical, roll):
    """The original games' damage formula, which rounds down after every step."""
    damage = (2 * level // 5 + 2) * move.power * attack // defense // 50 + 2
    if is_critical:
        damage = damage * 3 // 2
    damage = damage * roll // 100
    if move.type in user.types:
        damage = damage * 3 // 2
    effectiveness = 1
    for type_id in target.types:
        effectiveness *= PACK.rules.book.chart[move.type].get(type_id, 1)
    if effectiveness == 0:
        return 0
    return max(1, int(damage * effectiveness))


def attacks_of_fixed_power(unit):
    """Those of the attacks that a species learns whose power is a number, and not a formula."""
    moves = [PACK.actions[move_id] for move_id in unit.learns]
    return [move for move in moves if move.power and not isinstance(move.power, str)]


@pytest.mark.parametrize("level", [3, 37])
def test_damage_matches_whole_number_arithmetic(level):
    users = list(PACK.units.values())
    targets = users[5:] + users[:5]  # any pairing will do that gives each species a turn in both roles
    for user, target in zip(users, targets, strict=True):
        for move in attacks_of_fixed_power(user):
            result = calc(PACK, f"{user.id}@{level}", move.id, f"{target.id}@{level}")
            prefix = "" if move.category == "physical" else "sp_"
            stats = {"attack": result["user"][f"{prefix}attack"], "defense": result["target"][f"{prefix}defense"]}
            least = whole_number_damage(move, user, target, level, **stats, is_critical=False, roll=85)
            most = whole_number_damage(move, user, target, level, **stats, is_critical=True, roll=100)
            assert result["damage"]["min"] == least
            assert result["crit_damage"]["max"] == most


def test_the_chart_has_generation_sevens_counts():
    chart = PACK.rules.book.chart
    assert len(chart) == 18
    assert len(PACK.rules.book.types) == 18
    factor_counts = Counter()
    for factors in chart.values():
        factor_counts.update(factors.values())
    assert factor_counts == {2: 51, 0.5: 61, 0: 8}


def moves_learned_by(units):
    """The ids of every move that any of these species learns by levelling."""
    return set().union(*(unit.learns for unit in units))


def test_classic_has_twelve_species_and_forty_moves():
    classic_species = [unit for unit in PACK.units.values() if "classic" in unit.tags]
    assert len(classic_species) == 12
    assert len(moves_learned_by(classic_species)) == 40


def test_every_move_can_be_learned_or_taught():
    moves = [action for action in PACK.actions.values() if isinstance(action, Move)]
    taught = set().union(*(reward.teach for reward in PACK.world.rewards.values()))
    assert taught | moves_learned_by(PACK.units.values()) == {move.id for move in moves if move.uses}


def test_who_starts_is_random():
    first_seats = Counter(PACK.battle("mirror", seed).request.seat for seed in range(200))
    assert 80 < first_seats[0] < 120


def test_trainers_alternate():
    battle = stage_battle("pokemon", [IDLE], [IDLE], rolls=[("first", True)], first="random")
    for seat in (1, 0, 1, 0):
        assert battle.request.seat == seat
        act(battle, "recover")


PLAIN_HIT = {"crit": False, "damage": 85}
CRITICAL_HIT = {"crit": True, "damage": 85}


@pytest.mark.parametrize(
    ("user", "move_id", "target", "rolls", "line"),
    [
        ("charmander", "iron_tail", "pikachu", {"hit": False}, "Charmander used Iron Tail. It missed!"),
        ("bulbasaur", "vine_whip", "squirtle", PLAIN_HIT, "Bulbasaur used Vine Whip. It's super effective!"),
        ("charmander", "scratch", "squirtle", CRITICAL_HIT, "Charmander used Scratch. A critical hit!"),
        ("squirtle", "surf", "bulbasaur", PLAIN_HIT, "Squirtle used Surf. It's not very effective..."),
        (
            "pikachu",
            "thunder_wave",
            "cragmole",
            {"hit": True},
            "Pikachu used Thunder Wave. It doesn't affect Cragmole.",
        ),
    ],
)
def test_the_text_bar_says_how_a_move_went(user, move_id, target, rolls, line):
    battle = stage_battle("pokemon", [knowing(user, move_id)], [target])
    assert narrated_lines("pokemon", battle, act(battle, move_id, **rolls)) == [line]


def test_a_switch_takes_the_turn_and_a_replacement_does_not():
    weakling = {"unit": "charmander", "hp": 1}
    battle = stage_battle("pokemon", {"team": ["pikachu", weakling], "slots": 1}, ["squirtle"])
    act(battle, "switch")
    act(battle, "surf", **PLAIN_HIT)
    assert battle.request.kind == "replace"
    assert battle.request.seat == 0
    act(battle, "send_in")
    assert battle.request.kind == "turn"
    assert battle.request.seat == 0


def test_a_trainer_with_none_left_loses():
    battle = stage_battle("pokemon", ["squirtle"], [{"unit": "charmander", "hp": 1}])
    act(battle, "surf", **PLAIN_HIT)
    assert battle.outcome.winner == 0
    assert battle.outcome.reason == "defeat"


def test_an_item_takes_the_turn():
    battle = stage_battle("pokemon", {"team": [{"unit": "pikachu", "hp": 5}], "pools": {"potion": 1}}, [IDLE])
    act(battle, "potion")
    assert battle.fighters[0].hp == 25
    assert battle.pools[0]["potion"] == 0
    assert battle.request.seat == 1


@pytest.mark.parametrize(("waking_rolls", "turns_asleep"), [([True], 1), ([False, True], 2), ([False, False], 3)])
def test_sleep_lasts_one_to_three_turns(waking_rolls, turns_asleep):
    battle = stage_battle("pokemon", [knowing("bulbasaur", "sleep_powder", "recover")], [IDLE])
    act(battle, "sleep_powder", hit=True)
    # There is no roll on the first turn, which is always lost, or on the fourth, which never is.
    rolls_by_turn = [{}, *({"chance": wakes} for wakes in waking_rolls), {}]
    turns_lost = 0
    for rolls in rolls_by_turn:
        assert offered_actions(battle) == ["recover"]
        if not events_of_kind(act(battle, "recover", **rolls), "dropped"):
            break
        turns_lost += 1
        act(battle, "recover")
    assert turns_lost == turns_asleep
    assert battle.fighters[1].traits == ()


def test_paralysis_halves_speed_and_can_cost_a_move():
    battle = stage_battle("pokemon", ["pikachu"], [IDLE])
    act(battle, "thunder_wave", hit=True)
    assert battle.fighters[1].stats["speed"] == 63 // 2
    assert events_of_kind(act(battle, "recover", chance=True), "dropped")
    assert why_unaffected(act(battle, "thunder_wave", hit=True)) == "occupied"


def test_a_burn_halves_physical_damage_and_hurts():
    def tackle_damage(battle):
        return events_of_kind(act(battle, "tackle", crit=False, damage=100), "damaged")[0].amount

    healthy = stage_battle("pokemon", ["bulbasaur"], ["pikachu"])
    burned = stage_battle("pokemon", [{"unit": "bulbasaur", "traits": ["burn"]}], ["pikachu"])
    assert tackle_damage(burned) == tackle_damage(healthy) // 2
    assert burned.fighters[0].hp == 120 - 7


def test_fire_thaws():
    battle = stage_battle("pokemon", ["charmander"], [{"unit": "squirtle", "traits": ["freeze"]}])
    act(battle, "flamethrower", **PLAIN_HIT, chance=False)
    assert battle.fighters[1].traits == ()


def test_a_fire_type_cannot_be_burned():
    battle = stage_battle("pokemon", ["charmander"], ["charmander"])
    assert why_unaffected(act(battle, "will_o_wisp", hit=True)) == "immune"


def test_a_flinch_costs_the_next_turn():
    battle = stage_battle("pokemon", ["squirtle"], ["pikachu"])
    act(battle, "bite", **PLAIN_HIT, chance=True)
    assert offered_actions(battle) == ["wait"]
    act(battle, "wait")
    act(battle, "tail_whip")
    assert len(offered_actions(battle)) == 4


def test_synthesis_heals_half_of_the_maximum_or_what_is_missing():
    assert calc(PACK, "bulbasaur", "synthesis", "pikachu", {"user.hp": 1})["healing"] == {"min": 60, "max": 60}
    assert calc(PACK, "bulbasaur", "synthesis", "bulbasaur", {"target.hp": 100})["healing"]["max"] == 20


def test_giga_drain_heals_half_of_the_health_that_it_really_takes():
    assert calc(PACK, "bulbasaur", "giga_drain", "squirtle", {"user.hp": 1, "target.hp": 30})["healing"]["max"] == 15


def test_stat_stages_stop_at_six():
    battle = stage_battle("pokemon", [knowing("pikachu", "growl")], [IDLE])
    for _ in range(7):
        last_growl = act(battle, "growl")
        act(battle, "recover")
    assert why_unaffected(last_growl) == "lowest"
    assert battle.fighters[1].stats["attack"] == 68 // 4


def test_speed_sets_the_critical_chance():
    def crit_chance(speed):
        return calc(PACK, "pikachu", "tackle", "squirtle", {"user.speed": speed})["crit_chance"]

    assert crit_chance(speed=30) < 1 / 16
    assert crit_chance(speed=63) == 1 / 16  # the same as the target's
    assert crit_chance(speed=200) > 1 / 16


def test_priority_goes_before_speed():
    slower = knowing("squirtle", "quick_attack")
    faster = knowing("pikachu", "recover")
    battle = stage_battle("pokemon", [slower], [faster], turn_order="simultaneous")
    act(battle, "quick_attack")
    events = act(battle, "recover", **PLAIN_HIT)
    assert [event.actor for event in events_of_kind(events, "used")] == [0, 1]
