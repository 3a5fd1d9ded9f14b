"""One battle's counts for a unit, an action or a trait. Plain attributes are many times quicker than a tally's keys."""

from typing import Any

Counts = dict[Any, int]


def _add(counts: Counts, key: object, count: int) -> None:
    if count:
        counts[key] = counts.get(key, 0) + count


class ActionRow:
    def __init__(self) -> None:
        self.offered = self.chosen = self.preferred = self.uses = self.worked = 0
        self.checks = self.misses = self.blows = self.criticals = self.damage = self.healing = 0

    def add_to(self, counts: Counts, side: int, unit: str, action: str) -> None:
        _add(counts, ("action", side, unit, action, "offered"), self.offered)
        if self.chosen or self.uses:
            _add(counts, ("action", side, unit, action, "chosen"), self.chosen)
            _add(counts, ("action", side, unit, action, "preferred"), self.preferred)
            _add(counts, ("action", side, unit, action, "uses"), self.uses)
            _add(counts, ("action", side, unit, action, "worked"), self.worked)
            _add(counts, ("action", side, unit, action, "checks"), self.checks)
            _add(counts, ("action", side, unit, action, "misses"), self.misses)
            _add(counts, ("action", side, unit, action, "blows"), self.blows)
            _add(counts, ("action", side, unit, action, "criticals"), self.criticals)
            _add(counts, ("action", side, unit, action, "damage"), self.damage)
            _add(counts, ("action", side, unit, action, "healing"), self.healing)


class FighterRow:
    """`helps` is whether it did some good other than damage."""

    def __init__(self, side: int, unit: str, health: float, is_summoned: bool) -> None:
        self.side, self.unit, self.health, self.is_summoned = side, unit, health, is_summoned
        self.battles = self.wins = self.turns = self.contests = self.faints = self.carried = self.idled = 0
        self.damage = self.taken = self.attacked = self.hurt = 0
        self.helps = self.is_untouched = False  # the second, by the attack that is aimed at it
        self.actions: dict[str, ActionRow] = {}
        self.givers: dict[str, FighterRow] = {}  # of each of its statuses

    def action(self, name: str) -> ActionRow:
        row = self.actions.get(name)
        if row is None:
            row = self.actions[name] = ActionRow()
        return row

    def add_to(self, counts: Counts) -> None:
        side, unit = self.side, self.unit
        _add(counts, ("unit", side, unit, "battles"), self.battles)
        _add(counts, ("unit", side, unit, "wins"), self.wins)
        _add(counts, ("unit", side, unit, "turns"), self.turns)
        _add(counts, ("unit", side, unit, "contests"), self.contests)
        _add(counts, ("unit", side, unit, "faints"), self.faints)
        _add(counts, ("unit", side, unit, "carried"), self.carried)
        _add(counts, ("unit", side, unit, "idled"), self.idled)
        _add(counts, ("unit", side, unit, "damage"), self.damage)
        _add(counts, ("unit", side, unit, "taken"), self.taken)
        _add(counts, ("unit", side, unit, "attacked"), self.attacked)
        _add(counts, ("unit", side, unit, "hurt"), self.hurt)
        for name, row in self.actions.items():
            row.add_to(counts, side, unit, name)


class TraitRow:
    def __init__(self) -> None:
        self.applied = self.rounds = self.damage = self.last_seen = 0

    def see(self, round_number: int) -> None:
        if self.last_seen != round_number:
            self.rounds, self.last_seen = self.rounds + 1, round_number

    def add_to(self, counts: Counts, trait: str) -> None:
        _add(counts, ("trait", trait, "applied"), self.applied)
        _add(counts, ("trait", trait, "rounds"), self.rounds)
        _add(counts, ("trait", trait, "damage"), self.damage)
