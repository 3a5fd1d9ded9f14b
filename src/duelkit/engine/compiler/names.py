"""The ids and words that a rulebook defines, by kind."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any

from duelkit.engine.base.schema import default_name
from duelkit.engine.definitions.content import Action
from duelkit.engine.definitions.rulebook import Pool, Rulebook, Stat
from duelkit.support.language import later

Names = Mapping[str, Collection[str]]
WAIT, SEND_IN, GIVE_UP = "wait", "send_in", "give_up"
CIRCUMSTANCES = ("floor", "tier")  # what a run tells a battle, beside its variables
BUILT_IN_ACTIONS: dict[str, dict[str, Any]] = {
    WAIT: {
        "target": "self",
        "name": later("Wait"),
        "description": later("Let the turn pass."),
        "text": later("{user} waits."),
    },
    SEND_IN: {"target": "reserve", "name": later("Send In"), "description": later("Take the fallen fighter's place.")},
    GIVE_UP: {"target": "self", "name": later("Give Up"), "description": later("Accept defeat.")},
}


def actions_of(book: Rulebook) -> dict[str, Action]:
    built_in = {
        name: {key: text if key == "target" else book.say(text) for key, text in data.items()}
        for name, data in BUILT_IN_ACTIONS.items()
    }
    return book.actions | {name: Action.model_validate({"id": name, **data}) for name, data in built_in.items()}


def stats_of(book: Rulebook) -> dict[str, Stat]:
    health = book.stats.get("hp") or Stat(id="hp", default=1)
    if health.name == default_name("hp"):
        health = health.replace(name=book.say(later("Health")))
    return {"hp": health, **{name: stat for name, stat in book.stats.items() if name != "hp"}}


def pools_of(book: Rulebook) -> dict[str, Pool]:
    """Each item has a pool of its own name, which counts it."""
    items = {name: Pool(id=name, name=action.name) for name, action in book.actions.items() if action.item}
    return items | book.pools


class Index:
    """What a checker looks things up in. It is made once for a book, and never changed."""

    def __init__(self, book: Rulebook) -> None:
        self.book, self.actions, self.stats, self.pools = book, actions_of(book), stats_of(book), pools_of(book)
        self.stat_indexes = {name: index for index, name in enumerate(self.stats)} | {"max_hp": 0}
        self.story = dict.fromkeys(CIRCUMSTANCES, 0.0) | {name: kept.start for name, kept in book.variables.items()}
        forms = [trait.form for trait in book.traits.values() if trait.form]
        tagged: list[Any] = [*book.units.values(), *book.actions.values(), *book.traits.values(), *forms]
        tags = dict.fromkeys(tag for definition in tagged for tag in definition.tags)
        fields = [*book.ruleset.unit_fields.values(), *book.ruleset.action_fields.values()]
        words = [word for choices in fields if isinstance(choices, tuple) for word in choices]
        slots = dict.fromkeys(trait.slot for trait in book.traits.values() if trait.slot)
        self.names: Names = MappingProxyType(
            {
                "unit": book.units,
                "action": self.actions,
                "trait": book.traits,
                "scenario": book.scenarios,
                "type": book.types,
                "group": book.groups,
                "pool": self.pools,
                "stat": self.stats,
                "variable": self.story,
                "tag": tags,
                "slot": slots,
                "chart entry": dict.fromkeys([*book.types, *words]),
                "trait, slot or tag": dict.fromkeys([*book.traits, *slots, *tags]),
                "type or tag": dict.fromkeys([*book.types, *tags]),
                "pool, trait, slot or tag": dict.fromkeys([*self.pools, *book.traits, *slots, *tags]),
                "action, group or tag": dict.fromkeys(["all", *self.actions, *book.groups, *tags]),
            }
        )
