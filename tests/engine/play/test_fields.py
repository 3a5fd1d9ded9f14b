"""A field that is added to a battle or a fighter, and left out of `copy` or of saves, fails here.

The fields are read from the source, because the compiled classes cannot be inspected.
"""

import ast
from pathlib import Path

import pytest

import duelkit
from duelkit.engine.play.snapshot import StoredFighter, StoredState

ENGINE = Path(duelkit.__file__).parent / "engine"

# The fields that a save need not hold, by the reason why.
FROM_THE_SET_UP = {"roster", "rules", "features", "index", "side", "spec"}
WORKED_OUT_AGAIN = {"lineup", "derived", "standing", "zone", "slot", "may_be_out_of_uses"}
EMPTY_AT_A_REQUEST = {"reactions", "reacting", "answering", "unsettled"}
NOT_GAME_STATE = {"log", "opening", "history", "history_at_last_choice", "logs_damage_steps", "rollout_cache"}


def parse_class(path, name):
    """The syntax tree of a class in one of the engine's files."""
    module = ast.parse((ENGINE / path).read_text(encoding="utf-8"))
    return next(node for node in module.body if isinstance(node, ast.ClassDef) and node.name == name)


def methods_of(class_node):
    """The syntax tree of each of a class's methods, by name."""
    return {node.name: node for node in class_node.body if isinstance(node, ast.FunctionDef)}


def attributes_assigned(method, variable):
    """The names of the attributes that a method assigns on a variable, as in `variable.name = ...`."""
    names = set()
    for node in ast.walk(method):
        is_assignment = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_assignment and isinstance(node.value, ast.Name) and node.value.id == variable:
            names.add(node.attr)
    return names


BATTLE_METHODS = methods_of(parse_class("play/battle.py", "Battle"))
BATTLE_FIELDS = attributes_assigned(BATTLE_METHODS["__init__"], "self")
FIGHTER_CLASS = parse_class("mechanics/state.py", "Fighter")
FIGHTER_METHODS = methods_of(FIGHTER_CLASS)
FIGHTER_FIELDS = {node.target.id for node in FIGHTER_CLASS.body if isinstance(node, ast.AnnAssign)}


def test_a_copy_of_a_battle_has_every_field():
    set_by_the_constructor = {"roster", "rules", "features", "dice", "fighters"}
    reset_in_a_copy = EMPTY_AT_A_REQUEST | {"logs_damage_steps"}
    not_copied = BATTLE_FIELDS - attributes_assigned(BATTLE_METHODS["copy"], "clone")
    assert not_copied == set_by_the_constructor | reset_in_a_copy


def test_a_new_fighter_has_every_field():
    assert attributes_assigned(FIGHTER_METHODS["create"], "fighter") == FIGHTER_FIELDS


def test_a_copy_of_a_fighter_has_every_field():
    assert attributes_assigned(FIGHTER_METHODS["copy"], "clone") == FIGHTER_FIELDS


@pytest.mark.parametrize(("fields", "stored_form"), [(BATTLE_FIELDS, StoredState), (FIGHTER_FIELDS, StoredFighter)])
def test_a_save_has_every_field(fields, stored_form):
    not_saved = fields - stored_form.model_fields.keys()
    assert not_saved <= FROM_THE_SET_UP | WORKED_OUT_AGAIN | EMPTY_AT_A_REQUEST | NOT_GAME_STATE


def test_only_the_constructor_adds_fields_to_a_battle():
    for method in BATTLE_METHODS.values():
        assert attributes_assigned(method, "self") <= BATTLE_FIELDS
