"""The numbers for mechanics that a scenario may not use. One that uses none has none of them."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import product

from duelkit.engine.base.requests import ANSWER, CARD, FIELD
from duelkit.engine.mechanics.field_conditions import place_of
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, world_of

_PILES = ("hand", "draw", "discard")
_PLACES = {0: "side_0", 1: "side_1", FIELD: "field"}


def squashed(value: float, scale: float) -> float:
    """Any number into -1 to 1, with `scale` at a half."""
    return value / (abs(value) + (abs(scale) or 1))


class Columns:
    """A number for each of some names. Few are ever set, so the work follows those and not the pack's size."""

    def __init__(self, names: Iterable[Hashable]) -> None:
        self._places = {name: place for place, name in enumerate(names)}

    def of(self, values: Iterable[tuple[Hashable, float]]) -> list[float]:
        row = [0.0] * len(self._places)
        for name, value in values:
            if name in self._places:
                row[self._places[name]] = value
        return row


class Extras:
    def __init__(self, battle: Battle, usable: list[str]) -> None:
        rules, roster = battle.rules, battle.roster
        actions = [name for name in usable if name in rules.book.actions]
        self.notes = (
            ["back"] * roster.has_rows + ["charge"] * roster.has_gauges + ["streak", "wound"] * rules.features.remembers
        )
        self.recalled, self.cards = actions * rules.features.remembers, actions * roster.has_cards
        self.shared = list(rules.traits) * (rules.features.has_places or roster.has_opening_places)
        self.asked = [ANSWER] * rules.features.has_answers + [CARD] * roster.has_cards
        self.declared = actions * rules.features.has_answers
        self.of_fighter = [*self.notes, *(f"last_{name}" for name in self.recalled)]
        self.of_fighter += [f"{pile}_{card}" for pile in _PILES for card in self.cards]
        self.of_battle = [
            f"{place}.{part}_{name}" for place in _PLACES.values() for name in self.shared for part in ("has", "rounds")
        ]
        self.of_battle += [f"asked_{kind}" for kind in self.asked] + [f"declared_{name}" for name in self.declared]
        self.of_battle += ["card_is_kept"] * roster.has_cards
        self._recalled, self._cards = Columns(self.recalled), Columns(product(_PILES, self.cards))
        self._shared = Columns(product(_PLACES, self.shared, ("has", "rounds")))

    def fighter(self, seen: Observation, fighter: Fighter) -> list[float]:
        piles = seen.fighters[fighter.index].piles if self.cards else {}
        copies = Counter((pile, card) for pile, cards in piles.items() for card in cards)
        return [
            *(squashed(getattr(fighter.notes, name), 50 if name in ("charge", "wound") else 1) for name in self.notes),
            *self._recalled.of([(fighter.notes.last_action, 1)]),
            *self._cards.of((card, squashed(count, 1)) for card, count in copies.items()),
        ]

    def battle(self, seen: Observation) -> list[float]:
        world = world_of(seen)
        declared, picks = world.commons.declared, world.commons.picks
        return [
            *self._shared.of(
                ((place_of(held), held.rule.id, part), squashed(value, 1))
                for held in world.shared
                for part, value in (("has", held.stacks), ("rounds", held.turns_left))
            ),
            *(seen.request is not None and seen.request.kind == kind for kind in self.asked),
            *(declared is not None and declared.action == name for name in self.declared),
            *([bool(picks) and picks[0].into in ("hand", "kept")] if self.cards else []),
        ]
