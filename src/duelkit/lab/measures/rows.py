"""The rows that a census counts into during one battle: one for each fighter, action and trait.

A plain attribute is many times quicker to increase than a tally's key, so a row is added to the tally only when the
battle is over. `totals.py` reads the sums back by the same names, and says what each one means. This module is
compiled, and its counters are written out one by one because a loop over their names would be much slower.
"""

from typing import Any, Final

Counts = dict[Any, int]  # a tally's `counts`

# The first part of a census's keys, and what follows it.
UNIT: Final = "unit"  # side, unit, counter
ACTION: Final = "action"  # side, unit, action, counter
TRAIT: Final = "trait"  # trait, counter


def _add(counts: Counts, key: object, count: int) -> None:
    """Increase a count, without making a key for a zero."""
    if count:
        counts[key] = counts.get(key, 0) + count


class ActionRow:
    """What one fighter did with one action in a battle. `ActionTotals` explains the counters."""

    def __init__(self) -> None:
        self.offered = 0
        self.chosen = 0
        self.chosen_when_contested = 0
        self.uses = 0
        self.effective_uses = 0
        self.checks = 0
        self.misses = 0
        self.hits = 0
        self.criticals = 0
        self.damage = 0
        self.healing = 0

    def add_to(self, counts: Counts, side: int, unit: str, action: str) -> None:
        """Add this row to a tally's counts."""
        _add(counts, (ACTION, side, unit, action, "offered"), self.offered)
        if not (self.chosen or self.uses):
            return
        _add(counts, (ACTION, side, unit, action, "chosen"), self.chosen)
        _add(counts, (ACTION, side, unit, action, "chosen_when_contested"), self.chosen_when_contested)
        _add(counts, (ACTION, side, unit, action, "uses"), self.uses)
        _add(counts, (ACTION, side, unit, action, "effective_uses"), self.effective_uses)
        _add(counts, (ACTION, side, unit, action, "checks"), self.checks)
        _add(counts, (ACTION, side, unit, action, "misses"), self.misses)
        _add(counts, (ACTION, side, unit, action, "hits"), self.hits)
        _add(counts, (ACTION, side, unit, action, "criticals"), self.criticals)
        _add(counts, (ACTION, side, unit, action, "damage"), self.damage)
        _add(counts, (ACTION, side, unit, action, "healing"), self.healing)


class FighterRow:
    """What one fighter did and suffered in a battle. `UnitTotals` explains the counters."""

    def __init__(self, side: int, unit: str, health: float, is_summoned: bool) -> None:
        self.side = side
        self.unit = unit
        self.is_summoned = is_summoned
        self.actions: dict[str, ActionRow] = {}

        # What the census remembers from one event to the next.
        self.health = health
        self.has_helped = False  # it has had some effect other than damage
        self.awaits_hit = False  # the attack under way is aimed at it, and has not yet hurt it
        self.trait_givers: dict[str, FighterRow] = {}  # who applied each status that it has

        # The counters.
        self.battles = 0
        self.wins = 0
        self.turns = 0
        self.contested_turns = 0
        self.faints = 0
        self.battles_carried = 0
        self.battles_idle = 0
        self.damage = 0
        self.damage_taken = 0
        self.times_attacked = 0
        self.times_hurt = 0

    def action_row(self, action: str) -> ActionRow:
        """The fighter's row for an action, which is made on first use."""
        row = self.actions.get(action)
        if row is None:
            row = ActionRow()
            self.actions[action] = row
        return row

    def add_to(self, counts: Counts) -> None:
        """Add this row, and those of the fighter's actions, to a tally's counts."""
        side = self.side
        unit = self.unit
        _add(counts, (UNIT, side, unit, "battles"), self.battles)
        _add(counts, (UNIT, side, unit, "wins"), self.wins)
        _add(counts, (UNIT, side, unit, "turns"), self.turns)
        _add(counts, (UNIT, side, unit, "contested_turns"), self.contested_turns)
        _add(counts, (UNIT, side, unit, "faints"), self.faints)
        _add(counts, (UNIT, side, unit, "battles_carried"), self.battles_carried)
        _add(counts, (UNIT, side, unit, "battles_idle"), self.battles_idle)
        _add(counts, (UNIT, side, unit, "damage"), self.damage)
        _add(counts, (UNIT, side, unit, "damage_taken"), self.damage_taken)
        _add(counts, (UNIT, side, unit, "times_attacked"), self.times_attacked)
        _add(counts, (UNIT, side, unit, "times_hurt"), self.times_hurt)
        for action, row in self.actions.items():
            row.add_to(counts, side, unit, action)


class TraitRow:
    """What one trait did in a battle, whoever held it. `TraitTotals` explains the counters."""

    def __init__(self) -> None:
        self.applied = 0
        self.rounds = 0
        self.damage = 0
        self._last_round_counted = 0

    def count_round(self, round_number: int) -> None:
        """Note that the trait was in play in this round. A round counts once, however many held the trait."""
        if self._last_round_counted != round_number:
            self._last_round_counted = round_number
            self.rounds += 1

    def add_to(self, counts: Counts, trait: str) -> None:
        """Add this row to a tally's counts."""
        _add(counts, (TRAIT, trait, "applied"), self.applied)
        _add(counts, (TRAIT, trait, "rounds"), self.rounds)
        _add(counts, (TRAIT, trait, "damage"), self.damage)
