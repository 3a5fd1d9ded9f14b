"""Lets an agent think while the window goes on drawing frames."""

from dataclasses import replace

from duelkit.agents.base import Agent, ask_agent
from duelkit.agents.lookahead import LookaheadAgent
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation
from duelkit.ui.shell.screens import Flow, Screen
from duelkit.ui.shell.session import Session


def think(session: Session, agent: Agent, observation: Observation, waiting_screen: Screen) -> Flow[Option]:
    """Return what `agent.choose` would. If that may take long, show `waiting_screen` and think between its frames."""
    if session.text_only or not isinstance(agent, LookaheadAgent):
        return ask_agent(agent, observation)
    search = agent.begin(observation)
    has_more_to_do = search.step()
    if has_more_to_do:
        error = yield replace(waiting_screen, job_step=search.step, auto_advances=True)
        if error:
            raise error
    while search.step():  # whatever is left, if the screen was skipped
        pass
    return search.best()
