"""Lets an agent think while the window goes on moving."""

from dataclasses import replace

from duelkit.agents.base import Agent, ask
from duelkit.agents.search import Thinker
from duelkit.engine.base.requests import Option
from duelkit.engine.play.observation import Observation
from duelkit.ui.shell.screens import Flow, Screen
from duelkit.ui.shell.session import Session


def think(session: Session, agent: Agent, observation: Observation, waiting: Screen) -> Flow[Option]:
    """What `agent.choose` would give. `waiting` is shown meanwhile, if that may take long."""
    if session.text_only or not isinstance(agent, Thinker):
        return ask(agent, observation)
    search = agent.begin(observation)
    if search.step() and (error := (yield replace(waiting, work=search.step, brief=True))):
        raise error
    while search.step():  # whatever is left, if the screen was skipped
        pass
    return search.best()
