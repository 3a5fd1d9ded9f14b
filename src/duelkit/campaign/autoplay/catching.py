"""How a simulated player catches foes: it tries for those that its book lacks, and wastes no net on the rest.

A *net* is any action with a `capture` effect, and a *throw* is an option that aims one at a foe.
"""

from duelkit.agents import Agent
from duelkit.agents.base import ask_agent
from duelkit.agents.scoring import score_option
from duelkit.campaign.state.run_state import RunState
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.effect import walk_effects
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.observation import Observation, known_battle_of

_GOOD_CATCH_CHANCE = 0.5  # from here up, it throws at once
_HIGH_KNOCKOUT_CHANCE = 0.3  # from here up, even a poor throw is better than another attack


class Catcher(Agent):
    """Decides when to throw a net, and leaves every other choice to `base_agent`. It throws none that is `banned`."""

    def __init__(self, base_agent: Agent, run: RunState, banned: frozenset[str]) -> None:
        super().__init__()  # it draws nothing, and a user's agent may have no `seed` to pass on
        self._base_agent = base_agent
        self._caught_units = run.story.caught
        self._banned = banned
        self._nets = {action.id for action in run.world.rules.book.actions.values() if _can_capture(action)}

    def choose(self, observation: Observation) -> Option:
        choice = ask_agent(self._base_agent, observation)
        request = observation.request
        assert request is not None
        battle = known_battle_of(observation)
        throws = [option for option in request.options if option.action in self._nets and option.target is not None]
        wanted_throws = [throw for throw in throws if self._is_wanted(battle, throw)]
        if choice in wanted_throws:
            return choice

        other_options = [option for option in request.options if option not in throws]
        if choice in throws and other_options:
            actor = battle.fighters[request.actor]
            choice = max(other_options, key=lambda option: score_option(battle, actor, option))
        if not wanted_throws:
            return choice
        return _throw_or(choice, wanted_throws, battle, request.actor)

    def _is_wanted(self, battle: Battle, throw: Option) -> bool:
        """Whether a throw is at a unit that has not been caught yet, with a net that is not banned."""
        return _target_of(battle, throw).unit not in self._caught_units and throw.action not in self._banned


def _can_capture(action: Action) -> bool:
    return any(effect.verb == "capture" for effect in walk_effects(action.effects))


def _target_of(battle: Battle, throw: Option) -> Fighter:
    assert throw.target is not None
    return battle.fighters[throw.target]


def _throw_or(alternative: Option, throws: list[Option], battle: Battle, actor: int) -> Option:
    """Return the best throw if it is likely to work, or if the alternative might fell its target.

    Otherwise return the alternative.
    """
    catch_chance, best_throw = max((forecast(battle, actor, throw).catch_chance, throw) for throw in throws)
    target = _target_of(battle, best_throw)
    changes = [change for change in forecast(battle, actor, alternative).changes if change.fighter == target.index]
    knockout_chance = sum(change.odds for change in changes if change.damage >= target.hp)
    is_last_chance = catch_chance > 0 and knockout_chance >= _HIGH_KNOCKOUT_CHANCE
    return best_throw if catch_chance >= _GOOD_CATCH_CHANCE or is_last_chance else alternative
