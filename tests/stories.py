"""Small campaigns, and a way to walk through them."""

import json

from duelkit.agents import play_out, seat_agents
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, revive, store
from duelkit.campaign.story.interpreter import answers
from duelkit.campaign.tasks import CONCLUDE, Choice

BASE = """
[units.ogre]
stats = { hp = 500, speed = 9 }
actions = ["smash"]
[units.gnat]
stats = { hp = 2 }
actions = ["punch"]
[actions.smash]
power = 50
[actions.tonic]
item = true
target = "self"
effects = { heal = 5 }
[pools.gold]
[campaign]
currency = "gold"
start = "here"
"""


def campaign(more, party='["hero"]'):
    """`more` goes on in the table [campaign]."""
    return f"{BASE}party = {party}\n{more}"


def scene(script, more=""):
    return campaign(f"{more}\n[encounters.here]\nscene = '''\n{script}'''\n")


def said(run):
    return [notice.speech.say for notice in run.notices if notice.speech]


def reloaded(run):
    return revive(run.world, StoredRun.model_validate(json.loads(json.dumps(store(run)))))


class Walker:
    """Plays by the start of an answer's text or by an id, and goes on from the save after every choice."""

    def __init__(self, pack, seed=0, **more):
        self.run = Run.begin(pack.world, seed, **more)
        self.lines = said(self.run)

    def __getattr__(self, name):
        return getattr(self.run, name)

    def answers(self):
        return {step.more: refusal for step, refusal in answers(self.run, self.run.decision)}

    def offered(self, verb):
        return [choice.what for choice in self.run.options() if choice.verb == verb]

    def choose(self, *choice):
        self.run.choose(Choice(*choice))
        self.lines = said(self.run)
        self.run = self.run if self.run.result else reloaded(self.run)
        return self

    def answer(self, start):
        return self.choose(
            "answer", next(s.anchor for s, _ in answers(self.run, self.decision) if s.more.startswith(start))
        )

    def fight(self):
        play_out(self.run.battle, seat_agents(["greedy"] * 2, 0))
        return self.choose(*CONCLUDE)
