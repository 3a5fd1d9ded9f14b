"""Works out which optional mechanics a battle can use, so that the loop skips the work for all the others.

While the rules are compiled, each definition gathers a set of *needs*. A need is one of three things:

- a mechanic, from the enum `Need`;
- a moment that some trigger waits for, such as "round_end";
- another definition that it can bring into a battle, by its *owner key*, such as "trait poison".

A battle's features are all that can be reached by following the needs of the definitions that it starts with.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.needs import Need

RULES_OWNER: Final = "rules"  # the owner key for what every battle uses, such as `[rules]` and `[attack]`

TRAIT_MOMENTS: Final = ("gained", "lost", "expired")  # those that concern a trait
_ROUND_MOMENTS: Final = ("round_start", "round_end")


def owner_key(kind: str, name: str) -> str:
    """The key under which a definition's needs are gathered, such as "action ember"."""
    return f"{kind} {name}"


class Features:
    """The switches for the optional mechanics, as plain attributes that the loop can test quickly.

    Most stand for one member of `Need`, which explains them.
    """

    def __init__(self, needs: frozenset[str]) -> None:
        self.has_answers = Need.ANSWERS in needs
        self.has_givers = Need.GIVERS in needs
        self.has_lapsing_traits = Need.LAPSING in needs
        self.has_live_stats = Need.LIVE_STATS in needs
        self.has_field_conditions = Need.FIELD_CONDITIONS in needs
        self.has_recharge = Need.RECHARGE in needs
        self.has_rows = Need.ROWS in needs
        self.has_shields = Need.SHIELDS in needs
        self.has_summons = Need.SUMMONS in needs
        self.has_memory = Need.MEMORY in needs

        self.has_auras = Need.AURAS in needs
        self.has_conditional_auras = Need.CONDITIONAL_AURAS in needs
        # Whether the reach of an aura can change even though nobody moves or falls.
        tags_can_change_reach = Need.TAGGED_AURAS in needs and Need.GIVEN_TAGS in needs
        self.has_variable_reach_auras = self.has_conditional_auras or tags_can_change_reach
        # Whether going between the field and the bench can change anyone's derived stats.
        self.zones_matter = self.has_auras or Need.ZONES in needs

        # Whether anything can block or redirect an action at the moment `targeted`.
        self.has_targeted_reactions = "targeted" in needs
        # Whether any trigger waits for a trait to be gained or lost, or to expire.
        self.has_trait_triggers = not needs.isdisjoint(TRAIT_MOMENTS)
        # Whether one fighter can react to another's moments.
        self.has_watchers = self.has_answers or Need.WATCHERS in needs
        # Whether anything happens as a round starts or ends. Field conditions and summons count down then.
        self.has_round_moments = not needs.isdisjoint(_ROUND_MOMENTS) or self.has_field_conditions or self.has_summons


class FeatureIndex:
    """The needs of every definition in a rulebook, from which the features of any one battle follow."""

    def __init__(self, needs_by_owner: dict[str, set[str]]) -> None:
        self._needs_by_owner = needs_by_owner
        every_need: set[str] = set()
        for needs in needs_by_owner.values():
            every_need |= needs
        self.all_features = Features(frozenset(every_need))  # for a battle in which any definition may appear
        self._reachable_cache: BoundedCache[frozenset[str]] = BoundedCache(5_000)
        self._features_cache: BoundedCache[Features] = BoundedCache(200)

    def features_for(self, owners: Iterable[str]) -> Features:
        """The features of a battle that starts with these definitions, given by their owner keys."""
        gathered: set[str] = set()
        for owner in [RULES_OWNER, *owners]:
            reachable = self._reachable_cache.get(owner)
            if reachable is None:
                reachable = self._reachable_cache.put(owner, self._reachable_needs(owner))
            gathered |= reachable
        if Need.EVERYTHING in gathered:
            return self.all_features
        needs = frozenset(gathered)
        return self._features_cache.get(needs) or self._features_cache.put(needs, Features(needs))

    def _reachable_needs(self, owner: str) -> frozenset[str]:
        """The mechanics and moments that a definition needs, directly or through others that it can bring in."""
        seen = {owner}
        to_visit = [owner]
        while to_visit:
            unseen = self._needs_by_owner.get(to_visit.pop(), set()) - seen
            seen |= unseen
            to_visit += unseen
        return frozenset([need for need in seen if need not in self._needs_by_owner])
