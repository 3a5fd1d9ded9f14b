"""Applies a pack's traits, pools and actions to a team outside a battle."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.mechanics import acting, legality, pools, positions, turns
from duelkit.engine.mechanics.state import Context, Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster

_TEAM_SIDE: Final = 0


class Passive(NamedTuple):
    """One of the traits that a unit always has, and what it does where that unit stands."""

    trait_id: str
    is_live: bool  # whether it works in its holder's zone
    reached: list[Fighter]  # whom it applies to while it is live


class Sandbox:
    """A team under a pack's rules, with no turn order, no events and no outcome.

    It lets a menu or a minigame see the same stats as a battle would, and change them by the same rules. Nothing
    happens until the caller asks for it, and after making changes the caller calls `settle`:

        sandbox = Sandbox(pack.rules, Side(team=["hero"], pools={"mana": 5}), foes=["slime"])
        hero = sandbox.fighter_in(0)
        sandbox.adjust_pool(hero, "mana", -5)
        sandbox.settle()  # a trait that lasts only while there is mana ends here
    """

    def __init__(self, rules: CompiledRules, side: Side, foes: Sequence[Member]) -> None:
        """The rules always expect two sides, so `foes` stand opposite the team. They never act."""
        scenario = Scenario(id="sandbox", sides=(side, Side(team=tuple(foes))))
        self._battle = Battle.unstarted(Roster(rules, scenario))

    @property
    def fighters(self) -> list[Fighter]:
        """Everyone on the team's side, including reserves and supporters."""
        return [fighter for fighter in self._battle.fighters if fighter.side == _TEAM_SIDE]

    @property
    def side_pools(self) -> dict[str, float]:
        """The pools that the team shares. Change them only through `adjust_pool`."""
        return self._battle.pools[_TEAM_SIDE]

    def fighter_in(self, slot: int) -> Fighter:
        """The fighter that stands in one of the team's slots on the field."""
        return self._battle.fighters[self._battle.field[slot]]

    def reserves_for(self, fighter: Fighter) -> list[Fighter]:
        """Those on the bench who could take this fighter's slot."""
        return positions.reserves_for(self._battle, fighter)

    def passives_of(self, holder: Fighter) -> list[Passive]:
        """Each trait of the holder's unit, with whether it is live and whom it reaches."""
        rules = self._battle.rules
        context = Context(self._battle, holder, holder, rules.wait)
        passives = []
        for trait_id in holder.spec.base_stats.unit.traits:
            rule = rules.traits[trait_id]
            reached = rule.reach.candidates(context) if rule.reach else [holder]
            passives.append(Passive(trait_id, is_live=holder.zone in rule.zones, reached=reached))
        return passives

    def can_use(self, user: Fighter, action: ActionRule) -> bool:
        """Whether the user meets the action's costs and conditions."""
        return not legality.refusal_reason(self._battle, user, action)

    def use(self, user: Fighter, action: ActionRule) -> None:
        """Pay for and perform an action that needs no target to be chosen."""
        acting.attempt_action(self._battle, user, action, None)

    def adjust_pool(self, fighter: Fighter, pool: str, change: float) -> None:
        """Add to or take from a pool of the fighter or of its side, within the pool's bounds."""
        pools.adjust_pool(self._battle, fighter, pool, change)

    def switch(self, leaving: Fighter, entering: Fighter) -> None:
        """Send a fighter to the bench, and put a reserve in its slot."""
        positions.switch(self._battle, leaving, entering)

    def end_turn(self, fighters: list[Fighter]) -> None:
        """Run these fighters' end-of-turn triggers, and count down their traits' durations."""
        turns.run_moment(self._battle, fighters, "turn_end")

    def settle(self) -> None:
        """Run the triggers that earlier changes have set off, and drop the traits whose conditions have lapsed."""
        acting.settle(self._battle)
