"""The ids and words that a rulebook defines, by kind, together with those that the engine adds."""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from duelkit.engine.base.schema import default_name
from duelkit.engine.definitions.content import Action, Form, Trait, Unit
from duelkit.engine.definitions.rulebook import Pool, Rulebook, Stat
from duelkit.support.language import tr_noop

# The valid names of each kind. A kind is worded as messages show it, such as "trait" or "action, group or tag".
Names = Mapping[str, Collection[str]]

WAIT = "wait"
SEND_IN = "send_in"
GIVE_UP = "give_up"

_BUILT_IN_STORY_VALUES = ("floor", "tier")  # what a run tells a battle, besides the pack's own variables


class _BuiltInAction(NamedTuple):
    """An action that every pack has, with its texts in English."""

    target: str
    name: str
    description: str
    text: str | None = None


BUILT_IN_ACTIONS = {
    WAIT: _BuiltInAction("self", tr_noop("Wait"), tr_noop("Let the turn pass."), text=tr_noop("{user} waits.")),
    SEND_IN: _BuiltInAction("reserve", tr_noop("Send In"), tr_noop("Take the fallen fighter's place.")),
    GIVE_UP: _BuiltInAction("self", tr_noop("Give Up"), tr_noop("Accept defeat.")),
}


class NameIndex:
    """A rulebook's definitions and names, with the built-in ones added. It is made once, and never changed."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.actions = _all_actions(book)
        self.stats = _all_stats(book)
        self.pools = _all_pools(book)
        # Where each stat is in a fighter's list of stats. `max_hp` is another name for the stat `hp`.
        self.stat_indexes = {name: position for position, name in enumerate(self.stats)}
        self.stat_indexes["max_hp"] = self.stat_indexes["hp"]
        # What formulas read as `story.NAME`, unless a scenario says otherwise.
        self.story_defaults = _story_defaults(book)
        self.names: Names = MappingProxyType(self._names_by_kind())

    def _names_by_kind(self) -> dict[str, Collection[str]]:
        """The valid ids of each kind. A kind is spelt as it should read in "unknown KIND 'id'"."""
        book = self.book
        tags = _all_tags(book)
        slots = _ordered_set(trait.slot for trait in book.traits.values() if trait.slot)
        return {
            "unit": book.units,
            "action": self.actions,
            "trait": book.traits,
            "scenario": book.scenarios,
            "type": book.types,
            "group": book.groups,
            "pool": self.pools,
            "stat": self.stats,
            "variable": self.story_defaults,
            "tag": tags,
            "slot": slots,
            "chart entry": _ordered_set([*book.types, *_custom_field_words(book)]),
            "trait, slot or tag": _ordered_set([*book.traits, *slots, *tags]),
            "type or tag": _ordered_set([*book.types, *tags]),
            "pool, trait, slot or tag": _ordered_set([*self.pools, *book.traits, *slots, *tags]),
            "action, group or tag": _ordered_set(["all", *self.actions, *book.groups, *tags]),
        }


def _ordered_set(names: Iterable[str]) -> Collection[str]:
    """The names without repeats. Unlike a `set`, it keeps their order, which messages list them in."""
    return dict.fromkeys(names)


def _all_actions(book: Rulebook) -> dict[str, Action]:
    """The book's actions, and then the built-in ones, in the book's language."""
    actions = dict(book.actions)
    for action_id, built_in in BUILT_IN_ACTIONS.items():
        data = {
            "id": action_id,
            "target": built_in.target,
            "name": book.localise(built_in.name),
            "description": book.localise(built_in.description),
        }
        if built_in.text is not None:
            data["text"] = book.localise(built_in.text)
        actions[action_id] = Action.model_validate(data)
    return actions


def _all_stats(book: Rulebook) -> dict[str, Stat]:
    """The book's stats, after `hp`, which always exists and always comes first."""
    health = book.stats.get("hp") or Stat(id="hp", default=1)
    if health.name == default_name("hp"):
        health = health.replace(name=book.localise(tr_noop("Health")))
    others = {name: stat for name, stat in book.stats.items() if name != "hp"}
    return {"hp": health, **others}


def _all_pools(book: Rulebook) -> dict[str, Pool]:
    """The book's pools, and one for each item, which has the item's id and counts how many are carried."""
    item_pools = {name: Pool(id=name, name=action.name) for name, action in book.actions.items() if action.item}
    return item_pools | book.pools


def _story_defaults(book: Rulebook) -> dict[str, float]:
    starts = {name: variable.start for name, variable in book.variables.items()}
    return dict.fromkeys(_BUILT_IN_STORY_VALUES, 0.0) | starts


def _all_tags(book: Rulebook) -> Collection[str]:
    """Every tag that any unit, action, trait or form has."""
    forms = [trait.form for trait in book.traits.values() if trait.form]
    definitions: list[Unit | Action | Trait | Form] = [
        *book.units.values(),
        *book.actions.values(),
        *book.traits.values(),
        *forms,
    ]
    tags: list[str] = []
    for definition in definitions:
        tags += definition.tags
    return _ordered_set(tags)


def _custom_field_words(book: Rulebook) -> list[str]:
    """Every word that the ruleset's `unit_fields` and `action_fields` list as allowed."""
    words: list[str] = []
    for declaration in [*book.ruleset.unit_fields.values(), *book.ruleset.action_fields.values()]:
        if isinstance(declaration, tuple):
            words += declaration
    return words
