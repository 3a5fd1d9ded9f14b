import copy
import subprocess
import sys
from collections import Counter

import pytest
from support import act, lines, of_kind, offered, stage

import duelkit
from duelkit import DuelkitError
from duelkit.engine.mechanics import health
from duelkit.games import pokemon
from duelkit.games.pokemon import Bulbasaur, Charmander, Move, Pikachu, Pokemon, Scratch, Squirtle, Trainer
from duelkit.lab import calc, simulate

PACK = duelkit.load("pokemon")
TABLE = {
    "charmander": ("fire", (39, 52, 43, 60, 50, 65), "flamethrower slash dragon_claw will_o_wisp"),
    "bulbasaur": ("grass poison", (45, 49, 49, 65, 65, 45), "giga_drain sludge_bomb tackle sleep_powder"),
    "squirtle": ("water", (44, 48, 65, 50, 64, 43), "surf ice_beam bite tail_whip"),
    "pikachu": ("electric", (35, 55, 40, 50, 50, 90), "thunderbolt quick_attack iron_tail thunder_wave"),
}


def knowing(unit, *moves, **more):
    return {"unit": unit, "actions": list(moves), **more}


IDLE = knowing("squirtle", "recover")


@pytest.mark.parametrize("species", TABLE)
@pytest.mark.parametrize("level", [1, 5, 50, 100])
def test_stats_and_moves(species, level):
    types, bases, moves = TABLE[species]
    grown = [(2 * base + 31) * level // 100 for base in bases]
    one = Pokemon(species, level)
    assert list(one.stats.values()) == [grown[0] + level + 10, *(n + 5 for n in grown[1:])]
    assert one.types == tuple(types.split())
    assert level < 50 or [move.id for move in one.moves] == moves.split()


def test_the_rule_books_checks():
    first = calc(PACK, "charmander@50", "flamethrower", "bulbasaur@50")
    second = calc(PACK, "pikachu@5", "thunder_shock", "squirtle@5")
    assert (first["damage"], first["target"]["hp"]) == ({"min": 98, "max": 116}, 120)
    assert (second["damage"], second["target"]["hp"]) == ({"min": 8, "max": 12}, 20)


@pytest.mark.parametrize("level", [3, 37])
def test_damage_matches_whole_number_arithmetic(level):
    for user, target in zip(PACK.units, [*list(PACK.units)[5:], *list(PACK.units)[:5]], strict=True):
        moves = (PACK.actions[name] for name in PACK.units[user].learns)
        for move in (move for move in moves if isinstance(move.power, int | float) and move.power):
            result = calc(PACK, f"{user}@{level}", move.id, f"{target}@{level}")
            prefix = "" if move.category == "physical" else "sp_"
            attack, defense = result["user"][f"{prefix}attack"], result["target"][f"{prefix}defense"]
            for key, critical, end, roll in (("damage", 2, "min", 85), ("crit_damage", 3, "max", 100)):
                damage = ((2 * level // 5 + 2) * move.power * attack // defense // 50 + 2) * critical // 2 * roll // 100
                damage = damage * 3 // 2 if move.type in PACK.units[user].types else damage
                quarters = 4
                for name in PACK.units[target].types:
                    quarters *= PACK.rules.book.chart[move.type].get(name, 1)
                assert result[key][end] == (max(1, damage * quarters // 4) if quarters else 0)


def test_the_chart_has_generation_sevens_counts():
    chart = PACK.rules.book.chart
    assert len(chart) == len(PACK.rules.book.types) == 18
    assert Counter(factor for row in chart.values() for factor in row.values()) == {2: 51, 0.5: 61, 0: 8}


def test_classic_has_twelve_species_and_forty_moves():
    units = [unit for unit in PACK.units.values() if "classic" in unit.tags]
    assert (len(units), len({name for unit in units for name in unit.learns})) == (12, 40)


def test_every_move_can_be_learned_or_taught():
    moves = {action.id for action in PACK.actions.values() if isinstance(action, Move) and action.uses}
    taught = {name for reward in PACK.world.rewards.values() for name in reward.teach}
    assert taught | {name for unit in PACK.units.values() for name in unit.learns} == moves


def test_who_starts_is_random_and_trainers_alternate():
    starters = Counter(PACK.battle("mirror", seed).request.seat for seed in range(200))
    assert 80 < starters[0] < 120
    battle = stage("pokemon", [IDLE], [IDLE], rolls=[("first", True)], first="random")
    seats = []
    for _ in range(4):
        seats.append(battle.request.seat)
        act(battle, "recover")
    assert seats == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("user", "move", "target", "rolls", "line"),
    [
        ("charmander", "iron_tail", "pikachu", {"hit": False}, "Charmander used Iron Tail. It missed!"),
        (
            "bulbasaur",
            "vine_whip",
            "squirtle",
            {"crit": 0, "damage": 85},
            "Bulbasaur used Vine Whip. It's super effective!",
        ),
        ("charmander", "scratch", "squirtle", {"crit": 1, "damage": 85}, "Charmander used Scratch. A critical hit!"),
        ("squirtle", "surf", "bulbasaur", {"crit": 0, "damage": 85}, "Squirtle used Surf. It's not very effective..."),
        (
            "pikachu",
            "thunder_wave",
            "cragmole",
            {"hit": True},
            "Pikachu used Thunder Wave. It doesn't affect Cragmole.",
        ),
    ],
)
def test_the_text_bar(user, move, target, rolls, line):
    battle = stage("pokemon", [knowing(user, move)], [target])
    assert lines("pokemon", battle, act(battle, move, **rolls)) == [line]


def test_a_switch_takes_the_turn_and_a_replacement_does_not():
    weak = {"unit": "charmander", "hp": 1}
    battle = stage("pokemon", {"team": ["pikachu", weak], "slots": 1}, ["squirtle"])
    act(battle, "switch")
    act(battle, "surf", crit=False, damage=85)
    assert (battle.request.kind, battle.request.seat) == ("replace", 0)
    act(battle, "send_in")
    assert (battle.request.kind, battle.request.seat) == ("turn", 0)


def test_a_trainer_with_none_left_loses():
    battle = stage("pokemon", ["squirtle"], [{"unit": "charmander", "hp": 1}])
    act(battle, "surf", crit=False, damage=85)
    assert battle.outcome[:2] == (0, "defeat")


def test_an_item_takes_the_turn():
    battle = stage("pokemon", {"team": [{"unit": "pikachu", "hp": 5}], "pools": {"potion": 1}}, [IDLE])
    act(battle, "potion")
    assert (battle.fighters[0].hp, battle.pools[0]["potion"], battle.request.seat) == (25, 0, 1)


@pytest.mark.parametrize("wakes", [[True], [False, True], [False, False]])
def test_sleep_lasts_one_to_three_turns(wakes):
    battle = stage("pokemon", [knowing("bulbasaur", "sleep_powder", "recover")], [IDLE])
    act(battle, "sleep_powder", hit=True)
    slept = 0
    for rolls in [{}, *({"chance": wake} for wake in wakes), {}]:
        assert offered(battle) == ["recover"]
        if not of_kind(act(battle, "recover", **rolls), "dropped"):
            break
        slept += 1
        act(battle, "recover")
    assert (slept, battle.fighters[1].traits) == (1 + wakes.count(False), ())


def test_paralysis_halves_speed_and_can_cost_a_move():
    battle = stage("pokemon", ["pikachu"], [IDLE])
    act(battle, "thunder_wave", hit=True)
    assert battle.fighters[1].stats["speed"] == 63 // 2
    assert of_kind(act(battle, "recover", chance=True), "dropped")
    assert of_kind(act(battle, "thunder_wave", hit=True), "unaffected")[0].reason == "occupied"


def test_a_burn_halves_physical_damage_and_hurts():
    dealt = []
    for traits in ([], ["burn"]):
        battle = stage("pokemon", [{"unit": "bulbasaur", "traits": traits}], ["pikachu"])
        dealt.append(of_kind(act(battle, "tackle", crit=False, damage=100), "damaged")[0].amount)
    assert dealt[1] == dealt[0] // 2
    assert battle.fighters[0].hp == 120 - 7


def test_fire_thaws_and_cannot_be_burned():
    battle = stage("pokemon", ["charmander"], [{"unit": "squirtle", "traits": ["freeze"]}])
    act(battle, "flamethrower", crit=False, damage=85, chance=False)
    assert battle.fighters[1].traits == ()
    battle = stage("pokemon", ["charmander"], ["charmander"])
    assert of_kind(act(battle, "will_o_wisp", hit=True), "unaffected")[0].reason == "immune"


def test_a_flinch_costs_the_next_turn():
    battle = stage("pokemon", ["squirtle"], ["pikachu"])
    act(battle, "bite", crit=False, damage=85, chance=True)
    assert offered(battle) == ["wait"]
    act(battle, "wait")
    act(battle, "tail_whip")
    assert len(offered(battle)) == 4


def test_healing_moves():
    assert calc(PACK, "bulbasaur", "synthesis", "pikachu", {"user.hp": 1})["healing"] == {"min": 60, "max": 60}
    assert calc(PACK, "bulbasaur", "synthesis", "bulbasaur", {"target.hp": 100})["healing"]["max"] == 20
    assert calc(PACK, "bulbasaur", "giga_drain", "squirtle", {"user.hp": 1, "target.hp": 30})["healing"]["max"] == 15


def test_stages_stop_at_six():
    battle = stage("pokemon", [knowing("pikachu", "growl")], [IDLE])
    for _ in range(7):
        events = act(battle, "growl")
        act(battle, "recover")
    assert of_kind(events, "unaffected")[0].reason == "lowest"
    assert battle.fighters[1].stats["attack"] == 68 // 4


def test_speed_sets_the_critical_chance_and_priority_goes_first():
    chances = [calc(PACK, "pikachu", "tackle", "squirtle", {"user.speed": n})["crit_chance"] for n in (30, 63, 200)]
    assert chances[0] < chances[1] == 1 / 16 < chances[2]
    battle = stage(
        "pokemon", [knowing("squirtle", "quick_attack")], [knowing("pikachu", "recover")], turn_order="simultaneous"
    )
    act(battle, "quick_attack")
    assert [event.actor for event in of_kind(act(battle, "recover", crit=0, damage=85), "used")] == [0, 1]


def test_the_game_runs_on_the_classes():
    for species in TABLE:
        for name in PACK.units[species].learns:
            kind = getattr(pokemon, name.title().replace("_", ""))
            assert issubclass(kind, Move)
            assert type(PACK.actions[name]) is kind
            assert kind() == PACK.actions[name]
    assert (Scratch().power, Scratch().accuracy, Scratch().uses) == (40, 100, 35)


@pytest.mark.parametrize(
    "make",
    [Scratch, lambda: Move("crunch"), Bulbasaur, lambda: Pokemon("frostoat", 9), lambda: Trainer("Ash", [Pikachu(5)])],
)
def test_objects_copy_compare_and_print(make):
    one = make()
    assert one == make() == copy.copy(one) == copy.deepcopy(one) != Squirtle(7)
    assert one.name in str(one)
    assert one.name in repr(one)
    assert "object at" not in repr(one)


def test_a_copy_is_independent():
    trainer = Trainer("Ash", [Charmander(level=5)], {"potion": 1})
    twin = copy.copy(trainer)
    twin.team[0].hp, twin.inventory["potion"] = 1, 5
    assert (trainer.team[0].hp, trainer.inventory["potion"]) == (20, 1)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Trainer("Ash", [Pikachu() for _ in range(5)]), "1 to 4 members, not 5"),
        (lambda: Trainer("Ash", []), "1 to 4 members, not 0"),
        (lambda: Pikachu(moves=["growl", "surf", "bite", "ember", "gust"]), "1 to 4 moves, not 5"),
        (lambda: Pikachu(moves=[]), "1 to 4 moves, not 0"),
        (lambda: Pikachu(level=101), "from 1 to 100"),
        (lambda: setattr(Pikachu(5), "hp", 999), "from 0 to 20"),
        (lambda: Move("scrach"), "did you mean 'scratch'"),
        (lambda: Scratch(powr=3), "did you mean 'power'"),
        (lambda: stage("pokemon", ["pikachu"] * 5, ["pikachu"]), "room for 4"),
    ],
)
def test_too_many_or_too_few_is_refused(attempt, message):
    with pytest.raises(DuelkitError, match=message):
        attempt()


class Halve(Move):
    def perform(self, context):
        health.hurt(context, context.target.hp // 2 + 1)


def test_a_subclass_with_its_own_behaviour_plays_and_simulates():
    ash = Trainer("Ash", [Pikachu(5, moves=["growl", Halve(uses=20)])])
    gary = Trainer("Gary", [Squirtle(100, moves=["growl"])], agent="greedy")
    battle = ash.battle(gary, first="first")
    assert of_kind(act(battle, "halve"), "damaged")[0].amount == 115
    assert simulate(PACK.match(ash, gary), games=8, workers=2)["wins"] == [8, 0]


def test_the_classes_import_without_warnings_or_sdl():
    code = "import sys; from duelkit.games.pokemon import Charmander; Charmander(); assert 'pygame' not in sys.modules"
    assert subprocess.run([sys.executable, "-W", "error", "-c", code]).returncode == 0
