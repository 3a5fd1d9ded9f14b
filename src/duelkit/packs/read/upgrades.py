"""A card's `upgrade` may be a table of the keys that differ. It stands for an action of its own, `ID_plus`."""

import copy
from dataclasses import replace
from typing import Any

from duelkit.engine.base.errors import Problem
from duelkit.engine.base.schema import default_name, keys_of
from duelkit.engine.definitions.content import Action
from duelkit.packs.read.key_paths import holds

SUFFIX = "_plus"


def _upgraded(tables: dict[str, dict[str, Any]]) -> dict[str, Any]:
    if holds(tables.get("rules", {}).get("action_fields"), "upgrade"):
        return {}
    actions = tables.get("actions", {}).items()
    return {name: card for name, card in actions if isinstance(card, dict) and isinstance(card.get("upgrade"), dict)}


def spelled_out(tables: dict[str, dict[str, Any]], problems: list[Problem]) -> dict[str, dict[str, Any]]:
    actions = {}
    for name, card in _upgraded(tables).items():
        if name + SUFFIX in tables["actions"]:
            problems.append(Problem(("actions", name, "upgrade"), f"{name + SUFFIX!r} exists; name it here instead"))
        same = {key: value for key, value in card.items() if key != "upgrade"}
        actions[name] = {**same, "upgrade": name + SUFFIX}
        better = copy.deepcopy(same) | {"name": f"{card.get('name') or default_name(name)}+"}
        effects: list[Any] = given if isinstance(given := better.get("effects"), list) else [given]
        for key, value in card["upgrade"].items():  # a key that is an effect's, and no action's, goes to that effect
            holders = [] if key in keys_of(Action) else [effect for effect in effects if holds(effect, key)]
            (holders or [better])[0][key] = value
        actions[name + SUFFIX] = better
    return {**tables, "actions": tables["actions"] | actions} if actions else tables


def as_written(tables: dict[str, dict[str, Any]], problem: Problem) -> Problem:
    """A mistake in such an action is in the `upgrade`, or else in the card."""
    table, name, *keys = (*problem.path, "", "")[: max(2, len(problem.path))]
    base = str(name).removesuffix(SUFFIX)
    if table != "actions" or name in tables.get("actions", {}) or not (card := _upgraded(tables).get(base)):
        return problem
    return replace(
        problem, path=("actions", base, *(["upgrade"] if keys and keys[0] in card["upgrade"] else []), *keys)
    )
