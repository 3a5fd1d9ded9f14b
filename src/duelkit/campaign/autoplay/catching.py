"""A simulated player's way with nets: it wants what its book lacks, and wastes none on the rest."""

from duelkit.agents import Agent
from duelkit.agents.base import ask
from duelkit.agents.policies import score
from duelkit.campaign.state.run_state import RunState
from duelkit.engine.base.requests import Option
from duelkit.engine.effects.effect import every_effect
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.observation import Observation, world_of

GOOD_ODDS = 0.5
RISK = 0.3  # of knocking it out


class Catcher(Agent):
    """`fighter` makes every other choice."""

    def __init__(self, fighter: Agent, run: RunState, shunned: frozenset[str]) -> None:
        super().__init__()  # it draws nothing, and a user's agent may have no `seed` to pass on
        self.fighter, self.owned, self.shunned = fighter, run.story.caught, shunned
        actions = run.world.rules.book.actions.values()
        self.nets = {a.id for a in actions if any(effect.verb == "capture" for effect in every_effect(a.effects))}

    def choose(self, observation: Observation) -> Option:
        choice, request, battle = ask(self.fighter, observation), observation.request, world_of(observation)
        assert request is not None
        throws = [option for option in request.options if option.action in self.nets and option.target is not None]
        wanted = [option for option in throws if battle.fighters[option.target or 0].unit not in self.owned]
        wanted = [option for option in wanted if option.action not in self.shunned]
        if choice in throws and choice not in wanted and len(throws) < len(request.options):
            others = [option for option in request.options if option not in throws]
            choice = max(others, key=lambda option: score(battle, battle.fighters[request.actor], option))
        if not wanted or choice in wanted:
            return choice
        odds, throw = max((forecast(battle, request.actor, option).catch_chance, option) for option in wanted)
        quarry, changes = battle.fighters[throw.target or 0], forecast(battle, request.actor, choice).changes
        risk = sum(change.odds for change in changes if change.fighter == quarry.index and change.damage >= quarry.hp)
        return throw if odds >= GOOD_ODDS or (odds and risk >= RISK) else choice
