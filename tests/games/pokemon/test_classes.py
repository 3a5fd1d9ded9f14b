"""The Pokémon game's moves, species and trainers, as a Python program uses them."""

import copy
import subprocess
import sys

import pytest
from support import act, events_of_kind, stage_battle

import duelkit
from duelkit import DuelkitError
from duelkit.engine.mechanics import health
from duelkit.games import pokemon
from duelkit.games.pokemon import Bulbasaur, Charmander, Move, Pikachu, Pokemon, Scratch, Squirtle, Trainer
from duelkit.lab import simulate

PACK = duelkit.load("pokemon")


@pytest.mark.parametrize("species_id", ["charmander", "bulbasaur", "squirtle", "pikachu"])
def test_each_move_of_a_starter_is_an_instance_of_its_own_class(species_id):
    for move_id in PACK.units[species_id].learns:
        move_class = getattr(pokemon, move_id.title().replace("_", ""))
        assert issubclass(move_class, Move)
        assert type(PACK.actions[move_id]) is move_class
        assert move_class() == PACK.actions[move_id]


def test_a_moves_class_has_the_packs_numbers():
    scratch = Scratch()
    assert scratch.power == 40
    assert scratch.accuracy == 100
    assert scratch.uses == 35


@pytest.mark.parametrize(
    "create",
    [Scratch, lambda: Move("crunch"), Bulbasaur, lambda: Pokemon("frostoat", 9), lambda: Trainer("Ash", [Pikachu(5)])],
)
def test_objects_copy_compare_and_print(create):
    original = create()
    assert original == create()
    assert original == copy.copy(original)
    assert original == copy.deepcopy(original)
    assert original != Squirtle(7)
    assert original.name in str(original)
    assert original.name in repr(original)
    assert "object at" not in repr(original)


def test_a_copy_is_independent():
    original = Trainer("Ash", [Charmander(level=5)], {"potion": 1})
    duplicate = copy.copy(original)
    duplicate.team[0].hp = 1
    duplicate.inventory["potion"] = 5
    assert original.team[0].hp == 20
    assert original.inventory["potion"] == 1


@pytest.mark.parametrize(
    ("make_mistake", "message"),
    [
        (lambda: Trainer("Ash", [Pikachu() for _ in range(5)]), "1 to 4 members, not 5"),
        (lambda: Trainer("Ash", []), "1 to 4 members, not 0"),
        (lambda: Pikachu(moves=["growl", "surf", "bite", "ember", "gust"]), "1 to 4 moves, not 5"),
        (lambda: Pikachu(moves=[]), "1 to 4 moves, not 0"),
        (lambda: Pikachu(level=101), "from 1 to 100"),
        (lambda: setattr(Pikachu(5), "hp", 999), "from 0 to 20"),
        (lambda: Move("scrach"), "did you mean 'scratch'"),
        (lambda: Scratch(powr=3), "did you mean 'power'"),
        (lambda: stage_battle("pokemon", ["pikachu"] * 5, ["pikachu"]), "room for 4"),
    ],
)
def test_a_mistake_is_refused_with_a_helpful_message(make_mistake, message):
    with pytest.raises(DuelkitError, match=message):
        make_mistake()


class Halve(Move):
    """A move with rules of its own: it takes just over half of the target's health."""

    def perform(self, context):
        health.take_damage(context, context.target.hp // 2 + 1)


def test_a_subclass_with_its_own_behaviour_plays_and_simulates():
    ash = Trainer("Ash", [Pikachu(5, moves=["growl", Halve(uses=20)])])
    gary = Trainer("Gary", [Squirtle(100, moves=["growl"])], agent="greedy")
    battle = ash.battle(gary, first="first")
    assert events_of_kind(act(battle, "halve"), "damaged")[0].amount == 115
    assert simulate(PACK.match(ash, gary), games=8, workers=2)["wins"] == [8, 0]


def test_the_classes_import_without_warnings_or_sdl():
    code = "import sys; from duelkit.games.pokemon import Charmander; Charmander(); assert 'pygame' not in sys.modules"
    assert subprocess.run([sys.executable, "-W", "error", "-c", code]).returncode == 0
