"""Expands the short form of a card's upgrade into an action of its own.

A card's `upgrade` is the id of a better card, or else an *inline upgrade*: a table of only the keys that differ.

    [actions.strike]
    power = 6
    upgrade = { power = 9 }

This stands for a second action, `strike_plus`, which is called "Strike+".
"""

import copy
from dataclasses import replace

from duelkit.engine.base.errors import Problem
from duelkit.engine.base.schema import default_name, keys_of
from duelkit.engine.definitions.content import Action
from duelkit.packs.read.key_paths import RawTables, TomlTable, TomlValue, has_key

UPGRADE_SUFFIX = "_plus"


def expand_upgrades(tables: RawTables, problems: list[Problem]) -> RawTables:
    """Return the tables with an action for each inline upgrade. An id that is already taken is added to `problems`."""
    cards = _cards_with_inline_upgrades(tables)
    if not cards:
        return tables
    actions = dict(tables["actions"])
    for card_id, card in cards.items():
        upgraded_id = card_id + UPGRADE_SUFFIX
        if upgraded_id in tables["actions"]:
            problems.append(Problem(("actions", card_id, "upgrade"), f"{upgraded_id!r} exists; name it here instead"))
        actions[card_id] = {**_without_upgrade(card), "upgrade": upgraded_id}
        actions[upgraded_id] = _upgraded_card(card_id, card)
    return {**tables, "actions": actions}


def trace_to_card(tables: RawTables, problem: Problem) -> Problem:
    """Move a problem in a generated action to where its cause is written: the card's `upgrade`, or else the card.

    `tables` are as they were written. Any other problem is returned as it is.
    """
    if len(problem.path) < 2:
        return problem
    table, action_id, *inner_path = problem.path
    if table != "actions" or action_id in tables.get("actions", {}):
        return problem
    card_id = str(action_id).removesuffix(UPGRADE_SUFFIX)
    card = _cards_with_inline_upgrades(tables).get(card_id)
    if card is None:
        return problem
    if inner_path and inner_path[0] in card["upgrade"]:
        return replace(problem, path=("actions", card_id, "upgrade", *inner_path))
    return replace(problem, path=("actions", card_id, *inner_path))


def _cards_with_inline_upgrades(tables: RawTables) -> dict[str, TomlTable]:
    """Return the actions whose `upgrade` is a table, by id."""
    declared_fields = tables.get("rules", {}).get("action_fields")
    if has_key(declared_fields, "upgrade"):  # the pack has its own meaning for this key
        return {}
    return {card_id: card for card_id, card in tables.get("actions", {}).items() if _has_inline_upgrade(card)}


def _has_inline_upgrade(card: TomlValue) -> bool:
    return isinstance(card, dict) and isinstance(card.get("upgrade"), dict)


def _without_upgrade(card: TomlTable) -> TomlTable:
    return {key: value for key, value in card.items() if key != "upgrade"}


def _upgraded_card(card_id: str, card: TomlTable) -> TomlTable:
    """Return the action that a card's inline upgrade stands for."""
    upgraded = copy.deepcopy(_without_upgrade(card))
    card_name = card.get("name") or default_name(card_id)
    upgraded["name"] = f"{card_name}+"
    written_effects = upgraded.get("effects")
    effects: list[TomlValue] = written_effects if isinstance(written_effects, list) else [written_effects]
    for key, value in card["upgrade"].items():
        # A key that no action has, such as `stacks`, goes to the first effect that has it.
        effects_with_key = [effect for effect in effects if has_key(effect, key)]
        if effects_with_key and key not in keys_of(Action):
            effects_with_key[0][key] = value
        else:
            upgraded[key] = value
    return upgraded
