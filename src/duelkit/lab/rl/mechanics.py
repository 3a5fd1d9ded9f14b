"""The features of optional mechanics: rows, gauges, memory, cards, field conditions and answers out of turn.

A scenario has features only for the mechanics that it can use.
"""

from collections import Counter
from itertools import product

from duelkit.engine.base.requests import ANSWER, CARD, FIELD
from duelkit.engine.mechanics.field_conditions import holder_of
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.observation import Observation, known_battle_of
from duelkit.lab.rl.features import SparseColumns, prefixed, squash

_PILES = ("hand", "draw", "discard")
_HOLDER_NAMES = {0: "side_0", 1: "side_1", FIELD: "field"}  # what can hold a field condition
_TYPICAL_CHARGE = 50
_TYPICAL_WOUND = 50


class MechanicFeatures:
    """Names and encodes the features of optional mechanics. Some are each fighter's, and some the whole battle's."""

    def __init__(self, battle: Battle, usable_actions: list[str]) -> None:
        rules = battle.rules
        roster = battle.roster
        self._has_rows = roster.has_rows
        self._has_gauges = roster.has_gauges
        self._has_memory = rules.features.has_memory
        self._has_cards = roster.has_cards
        has_answers = rules.features.has_answers
        has_field_conditions = rules.features.has_field_conditions or roster.has_opening_conditions

        pack_actions = [action for action in usable_actions if action in rules.book.actions]
        self._remembered_actions = pack_actions if self._has_memory else []
        self._answerable_actions = pack_actions if has_answers else []
        self._cards = list(product(_PILES, pack_actions)) if self._has_cards else []
        condition_traits = list(rules.traits) if has_field_conditions else []
        self._conditions = list(product(_HOLDER_NAMES, condition_traits, ("has", "rounds")))
        self._request_kinds: list[str] = []
        if has_answers:
            self._request_kinds.append(ANSWER)
        if self._has_cards:
            self._request_kinds.append(CARD)

        self._last_action_columns = SparseColumns(self._remembered_actions)
        self._card_columns = SparseColumns(self._cards)
        self._condition_columns = SparseColumns(self._conditions)

    def fighter_features(self) -> list[str]:
        """The names of the numbers that `encode_fighter` gives."""
        names = []
        if self._has_rows:
            names.append("back")
        if self._has_gauges:
            names.append("charge")
        if self._has_memory:
            names += ["streak", "wound", *prefixed("last", self._remembered_actions)]
        names += [f"{pile}_{card}" for pile, card in self._cards]
        return names

    def encode_fighter(self, observation: Observation, fighter: Fighter) -> list[float]:
        """A fighter's row, the charge of its gauge, what it remembers, and the copies of each card in each pile."""
        extras = fighter.extras
        values = []
        if self._has_rows:
            values.append(squash(extras.back))
        if self._has_gauges:
            values.append(squash(extras.charge, _TYPICAL_CHARGE))
        if self._has_memory:
            values += [squash(extras.streak), squash(extras.wound, _TYPICAL_WOUND)]
            values += self._last_action_columns.encode({extras.last_action: 1})
        if self._cards:
            copies: Counter[tuple[str, str]] = Counter()
            for pile, cards in observation.fighters[fighter.index].piles.items():
                copies.update((pile, card) for card in cards)
            values += self._card_columns.encode({key: squash(count) for key, count in copies.items()})
        return values

    def battle_features(self) -> list[str]:
        """The names of the numbers that `encode_battle` gives."""
        names = [f"{_HOLDER_NAMES[holder]}.{aspect}_{trait}" for holder, trait, aspect in self._conditions]
        names += prefixed("asked", self._request_kinds)
        names += prefixed("declared", self._answerable_actions)
        if self._has_cards:
            names.append("card_is_kept")
        return names

    def encode_battle(self, observation: Observation) -> list[float]:
        """The traits on the field and the sides, and what any question in mid-turn is about."""
        battle = known_battle_of(observation)
        conditions = {}
        for instance in battle.field_conditions:
            conditions[holder_of(instance), instance.rule.id, "has"] = squash(instance.stacks)
            conditions[holder_of(instance), instance.rule.id, "rounds"] = squash(instance.turns_left)
        values = self._condition_columns.encode(conditions)

        request = observation.request
        values += [request is not None and request.kind == kind for kind in self._request_kinds]
        declared = battle.extras.declared
        values += [declared is not None and declared.action == action for action in self._answerable_actions]
        if self._cards:
            card_prompts = battle.extras.card_prompts
            values.append(bool(card_prompts) and card_prompts[0].into in ("hand", "kept"))
        return values
