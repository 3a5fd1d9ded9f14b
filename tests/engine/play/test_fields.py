"""A field that is added to a battle or a fighter, and left out of `copy` or of saves, fails here."""

import ast
from pathlib import Path

import pytest

import duelkit
from duelkit.engine.play.snapshot import StoredFighter, StoredState

ENGINE = Path(duelkit.__file__).parent / "engine"
# What a save need not hold, and why.
FROM_THE_SET_UP = {"roster", "rules", "features", "index", "side", "spec"}
WORKED_OUT_AGAIN = {"lineup", "derived", "standing", "zone", "slot", "drained"}
EMPTY_AT_A_REQUEST = {"reactions", "reacting", "answering", "unsettled"}
NO_STATE = {"log", "opening", "told", "told_before", "shows_sums", "guesswork"}


def body_of(file, name):
    tree = ast.parse((ENGINE / file).read_text(encoding="utf-8"))
    return next(node for node in tree.body if getattr(node, "name", "") == name).body


def assigned(body, method, owner):
    function = next(node for node in body if getattr(node, "name", "") == method)
    stores = (
        node for node in ast.walk(function) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    )
    return {node.attr for node in stores if getattr(node.value, "id", "") == owner}


BATTLE, FIGHTER = body_of("play/battle.py", "Battle"), body_of("mechanics/state.py", "Fighter")
BATTLE_FIELDS = assigned(BATTLE, "__init__", "self")
FIGHTER_FIELDS = {node.target.id for node in FIGHTER if isinstance(node, ast.AnnAssign)}


def test_a_copy_has_every_field():
    given_to_the_constructor = {"roster", "rules", "features", "dice", "fighters"}
    assert BATTLE_FIELDS - assigned(BATTLE, "copy", "twin") == {
        *given_to_the_constructor,
        *EMPTY_AT_A_REQUEST,
        "shows_sums",
    }
    assert assigned(FIGHTER, "copy", "twin") == assigned(FIGHTER, "fresh", "fighter") == FIGHTER_FIELDS


@pytest.mark.parametrize(("fields", "form"), [(BATTLE_FIELDS, StoredState), (FIGHTER_FIELDS, StoredFighter)])
def test_a_save_has_every_field(fields, form):
    assert fields - form.model_fields.keys() <= FROM_THE_SET_UP | WORKED_OUT_AGAIN | EMPTY_AT_A_REQUEST | NO_STATE


def test_no_field_is_made_anywhere_else():
    for method in (node.name for node in BATTLE if isinstance(node, ast.FunctionDef)):
        assert assigned(BATTLE, method, "self") <= BATTLE_FIELDS
