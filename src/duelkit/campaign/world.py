"""A campaign checked and compiled against its rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from duelkit.agents import built_in_fault
from duelkit.campaign.definitions import Campaign, Encounter, Loot, Reward
from duelkit.campaign.matchups import Matchup
from duelkit.engine.base.errors import KeyPath, Problem
from duelkit.engine.base.formulas import Formula, Scope, Term
from duelkit.engine.base.memo import Memo
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.names import Names
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario, check_members

_SCOPE = Scope({name: Term(f"c.{name}") for name in ("level", "wins", "enemy_levels", "depth")})
_LEVEL_SCOPE = Scope({"level": Term("c.level")})


class World:
    """Mistakes are added to `problems`; with no such list, they raise `PackError`."""

    def __init__(
        self,
        rules: CompiledRules,
        campaign: Campaign,
        encounters: Mapping[str, Encounter],
        rewards: Mapping[str, Reward],
        problems: list[Problem] | None = None,
    ) -> None:
        self.rules, self.campaign, self.encounters, self.rewards = rules, campaign, encounters, rewards
        self._formulas: dict[str, Formula] = {}
        self.matchups: Memo[Matchup] = Memo(5_000)
        self.gear = {name: trait for name, trait in rules.book.traits.items() if trait.slot}
        drops = [drop for source in (*encounters.values(), campaign.endless) if source for drop in source.loot]
        given = {*campaign.inventory, *(name for drop in drops for name in drop.find)}
        given |= {name for encounter in encounters.values() for name in encounter.shop}
        given |= {name for reward in rewards.values() for name in reward.items}
        self.findable = [name for name in self.gear if name in given]  # a status may have a slot too
        side_pools = [name for name, pool in rules.pools.items() if pool.owner == "side"]
        self.names: Names = {
            **rules.names,
            "encounter": encounters,
            "reward": rewards,
            "item or gear": dict.fromkeys([*side_pools, *self.gear]),
        }
        check = rules.checker(problems, self.names)
        with check.at("campaign"):
            self._check_campaign(check)
        for name, encounter in encounters.items():
            with check.at("encounters", name):
                self._check_encounter(check, encounter)
        for name, reward in rewards.items():
            with check.at("rewards", name):
                check.checked("unit", reward.recruit, "recruit")
                check.checked("action", reward.teach, "teach")
                if reward.recruit and reward.teach:
                    check.report("a reward can recruit or teach, but not both", "teach")
                self._check_things(check, reward.items, "items")
                self._compile(check, reward.experience, "experience")
        if problems is None:
            check.raise_problems()

    @property
    def has_campaign(self) -> bool:
        return bool(self.campaign.start)

    def amount(self, source: float | str, **values: float) -> float:
        """The value of one of the campaign's numbers or formulas."""
        return float(self._formulas[source](SimpleNamespace(**values))) if isinstance(source, str) else source

    def experience_for(self, level: int) -> int | None:
        """The total needed for a level; None if it cannot be reached."""
        campaign = self.campaign
        if level > self.rules.ruleset.max_level:
            return None
        if campaign.level_formula:
            return int(self.amount(campaign.level_formula, level=level))
        return campaign.levels[level - 1] if level <= len(campaign.levels) else None

    def name_of(self, thing: str) -> str:
        return (self.gear.get(thing) or self.rules.pools[thing]).name

    def including(self, definitions: Iterable[Unit | Action | Trait | Scenario]) -> World:
        return World(CompiledRules(self.rules.book.including(definitions)), *self._parts())

    def _parts(self) -> tuple[Campaign, Mapping[str, Encounter], Mapping[str, Reward]]:
        return self.campaign, self.encounters, self.rewards

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self.rules, *self._parts())

    def __deepcopy__(self, memo: object) -> World:
        return self

    def _compile(self, check: Checker, source: float | str | None, *keys: str, scope: Scope = _SCOPE) -> None:
        if isinstance(source, str):
            self._formulas[source] = check.compiled(scope, source, *keys).run

    def _check_things(self, check: Checker, things: Iterable[str], *keys: str) -> None:
        for name in things:
            check.known("item or gear", name, *keys, name)

    def _check_loot(self, check: Checker, loot: Iterable[Loot], *keys: str) -> None:
        for index, drop in enumerate(loot):
            check.checked("item or gear", drop.find, *keys, index, "find")

    def _check_campaign(self, check: Checker) -> None:
        campaign = self.campaign
        check.checked("encounter", campaign.start, "start")
        check.checked("unit", campaign.starters, "starters")
        check.checked("reward", campaign.rewards, "rewards")
        check.level(campaign.level, "level")
        check_members(campaign.party, check, "party")
        for index, member in enumerate(campaign.party):
            for key in {"stats", "partners", "vital", "passives"} & member.model_fields_set:
                check.report("a campaign's party cannot keep this; give it a unit of its own", "party", index, key)
        self._check_things(check, campaign.inventory, "inventory")
        self._compile(check, campaign.experience, "experience")
        self._compile(check, campaign.level_formula, "level_formula", scope=_LEVEL_SCOPE)
        faults: list[tuple[bool, str, KeyPath]] = [
            (bool(self.encounters and not campaign.start), "name the first encounter in `start`", ()),
            (bool(campaign.start and not (campaign.party or campaign.starters)), "give a `party` or `starters`", ()),
            (list(campaign.levels) != sorted(set(campaign.levels)), "each total must be above the last", ("levels",)),
            (
                len(campaign.party) + bool(campaign.starters) > check.book.ruleset.max_team,
                "too many members",
                ("party",),
            ),
        ]
        for is_fault, message, path in faults:
            if is_fault:
                check.report(message, *path)
        if campaign.currency:
            check.known("pool", campaign.currency, "currency")
        if endless := campaign.endless:
            check.checked("encounter", endless.encounters, "endless", "encounters")
            self._compile(check, endless.level, "endless", "level")
            self._check_loot(check, endless.loot, "endless", "loot")
            for stat, bonus in endless.bonus.items():
                check.known("stat", stat, "endless", "bonus", stat)
                self._compile(check, bonus, "endless", "bonus", stat)

    def _check_encounter(self, check: Checker, encounter: Encounter) -> None:
        check_members(encounter.team, check, "team", may_be_random=True)
        check.checked("encounter", encounter.next, "next")
        check.checked("reward", encounter.rewards or (), "rewards")
        for pool in encounter.pools:
            check.known("pool", pool, "pools", pool)
        if fault := built_in_fault(encounter.agent):
            check.report(fault, "agent")
        if encounter.shop and not self.campaign.currency:
            check.report("a shop needs a `currency` in [campaign]", "shop")
        self._check_things(check, encounter.shop, "shop")
        self._check_loot(check, encounter.loot, "loot")
        self._compile(check, encounter.level, "level")
        self._compile(check, encounter.experience, "experience")
