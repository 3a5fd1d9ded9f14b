"""Every text of a pack that a player sees. One walk over its definitions both lists and replaces them."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from duelkit.campaign.world import World
from duelkit.engine.base.errors import KeyPath
from duelkit.engine.base.schema import Definition, FrozenTable
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.rulebook import Pool
from duelkit.packs.pack import Pack
from duelkit.packs.presentation import Wording

Reword = Callable[[str, KeyPath], str]
_SHOWN = frozenset("name description refusal badge singular opening hero announce book text say who".split())  # noqa: SIM905
_NAMELESS = ("scenes", "variables")  # their names are never shown


def _walk(value: Any, path: KeyPath, reword: Reword, is_shown: bool = False) -> Any:
    """Gives the very same object where nothing in it changes."""
    if isinstance(value, str):
        return reword(value, path) if is_shown and value else value
    if isinstance(value, Definition):
        shown = {*_SHOWN, *value.also_shown} - ({"name", "description"} if path[0] in _NAMELESS else set())
        # A selector's `who` is one of a few fixed words.
        shown -= set() if "say" in type(value).model_fields else {"who"}
        changes: dict[str, Any] = {}
        for key in type(value).model_fields:
            old = getattr(value, key)
            new = _walk(old, (*path, key), reword, key in shown or isinstance(value, Wording))
            changes |= {} if new is old or new == old else {key: new}
        if isinstance(value, Pool) and not value.singular and value.name_for(1) != value.name:
            one = reword(value.name_for(1), (*path, "singular"))
            changes |= {} if one == value.name_for(1) else {"singular": one}
        return _changed(value, changes) if changes else value
    if isinstance(value, Mapping):
        found = {key: _walk(item, (*path, key), reword, is_shown) for key, item in value.items()}
        return FrozenTable(found) if isinstance(value, FrozenTable) else found
    if isinstance(value, tuple):
        return tuple(_walk(item, (*path, index), reword, is_shown) for index, item in enumerate(value))
    return value


def _changed(definition: Definition, changes: dict[str, Any]) -> Definition:
    twin = definition.model_copy()
    vars(twin).update(changes)
    twin.model_fields_set.update(changes)
    return twin


def _tables(holder: Any, reword: Reword) -> dict[str, Any]:
    names = (field.name for field in fields(holder) if field.name not in ("cast", "name", "verbs"))
    return {name: _walk(getattr(holder, name), (name,), reword) for name in names}


def _parts(pack: Pack, reword: Reword) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    own = {key: _walk(getattr(pack, key), ("pack", key), reword, True) for key in ("name", "description")}
    story, book = _tables(pack.world.story, reword), _tables(pack.rules.book, reword)
    own["tables"] = {name: _walk(table, (name,), reword) for name, table in pack.tables.items()}
    return own | {"text": _walk(pack.text, ("text",), reword)}, story, book


def reworded(pack: Pack, reword: Callable[[str], str]) -> Pack:
    """The same rules in other words. Scripts are left: their lines are looked up as they are spoken."""
    own, story, book = _parts(pack, lambda text, _: reword(text))
    rules = CompiledRules(replace(pack.rules.book, **{**book, "is_translated": True}))
    world = World(rules, replace(pack.world.story, **story, cast=pack.world.cast))
    return replace(pack, **own, world=world, original=pack)


def texts_of(pack: Pack) -> dict[str, KeyPath]:
    """Each with the first key that holds it. Scenes come first, in the order that they are read."""
    found: dict[str, KeyPath] = {}
    for script in pack.world.scripts.values():
        for step in script.steps:
            if step.verb in ("say", "answer"):
                found.setdefault(step.more if step.verb == "answer" else step.more.say, (*script.path, step.line))

    def note(text: str, path: KeyPath) -> str:
        found.setdefault(text, path)
        return text

    _parts(pack, note)
    ruleset = pack.rules.ruleset
    for table, declared in (("unit_fields", ruleset.unit_fields), ("action_fields", ruleset.action_fields)):
        for key, words in declared.items():
            for word in words if isinstance(words, tuple) else ():
                note(word.title(), ("rules", table, key))
    return found
