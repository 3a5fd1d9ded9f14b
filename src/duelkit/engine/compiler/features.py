"""What a battle must keep track of. The loop skips the work for whatever its own fighters can never bring about."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from duelkit.engine.base.cache import BoundedCache

EVERYTHING: Final = "everything"  # the need of what may bring anything about, such as Python or a random action
RULES: Final = "rules"


class Features:
    def __init__(self, needs: frozenset[str]) -> None:
        self.has_auras = "auras" in needs
        self.has_conditional_auras = "conditional auras" in needs
        self.has_steered_auras = self.has_conditional_auras or ("tagged auras" in needs and "given tags" in needs)
        self.has_answers = "answers" in needs
        self.has_defenders = "targeted" in needs
        self.has_givers = "givers" in needs
        self.has_places = "places" in needs
        self.has_recharge = "recharge" in needs
        self.has_rows = "rows" in needs
        self.has_shields = "shields" in needs
        self.has_summons = "summons" in needs
        self.remembers = "memory" in needs
        self.watches_traits = not needs.isdisjoint(["gained", "lost", "expired"])
        self.has_watchers = self.has_answers or "watchers" in needs
        self.has_live_stats = "live stats" in needs
        self.has_lapsing_traits = "lapsing" in needs
        self.has_round_moments = not needs.isdisjoint(["round_start", "round_end", "places", "summons"])
        self.zones_matter = self.has_auras or "zones" in needs


class Needs:
    """By owner, such as `action ember`. A need is a feature's word, or another owner whose needs then follow."""

    def __init__(self, by_owner: dict[str, set[str]]) -> None:
        self._by_owner = by_owner
        self.all = Features(frozenset([need for needs in by_owner.values() for need in needs]))
        self._closures: BoundedCache[frozenset[str]] = BoundedCache(5_000)
        self._features: BoundedCache[Features] = BoundedCache(200)

    def _closure(self, owner: str) -> frozenset[str]:
        found, seen = [owner], {owner}
        for name in found:
            new = self._by_owner.get(name, set()) - seen
            seen |= new
            found += new
        return frozenset([need for need in seen if need not in self._by_owner])

    def of(self, owners: Iterable[str]) -> Features:
        words: set[str] = set()
        for owner in [RULES, *owners]:
            known = self._closures.get(owner)
            words |= self._closures.put(owner, self._closure(owner)) if known is None else known
        key = frozenset(words)
        return self.all if EVERYTHING in key else self._features.get(key) or self._features.put(key, Features(key))
