"""Small campaigns for tests, and a way to walk through them."""

import json

from duelkit.agents import play_out, seat_agents
from duelkit.campaign.run import Run
from duelkit.campaign.save import StoredRun, dump_run, restore_run
from duelkit.campaign.systems.interpreter import shown_answers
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
    """Return the TOML of a campaign that starts at the place `here`. `more` goes on in the table [campaign]."""
    return f"{BASE}party = {party}\n{more}"


def scene(script, more=""):
    """Return the TOML of a campaign whose first place plays this script."""
    return campaign(f"{more}\n[encounters.here]\nscene = '''\n{script}'''\n")


def spoken_lines(run: Run):
    """Return the text of each line that has been spoken since the last choice."""
    return [notice.speech.say for notice in run.notices if notice.speech]


def reloaded(run: Run) -> Run:
    """Save a run as JSON text, and return the run that continues from that save."""
    saved_text = json.dumps(dump_run(run))
    return restore_run(run.world, StoredRun.model_validate(json.loads(saved_text)))


class Walker:
    """Plays a run, and goes on from its save after every choice, so that each test also shows what a save keeps.

    The methods that play return the walker, so that they can be chained.
    """

    def __init__(self, pack, seed=0):
        self.run = Run.begin(pack.world, seed)
        self.lines = spoken_lines(self.run)  # since the last choice

    @property
    def party(self):
        """The run's party."""
        return self.run.party

    @property
    def leader(self):
        """The first member of the team."""
        return self.run.party.team[0]

    @property
    def battle(self):
        """The battle under way."""
        return self.run.battle

    def refusals(self):
        """Return why each listed answer cannot be given, by its text. That is empty for an answer that can."""
        return {step.answer_text: refusal for step, refusal in shown_answers(self.run, self.run.decision)}

    def offered(self, verb):
        """Return the ids in the options that have this verb."""
        return [choice.what for choice in self.run.options() if choice.verb == verb]

    def choose(self, verb, what="", who=-1):
        """Make a choice."""
        self.run.choose(Choice(verb, what, who))
        self.lines = spoken_lines(self.run)
        if self.run.result is None:
            self.run = reloaded(self.run)
        return self

    def answer(self, first_words):
        """Give the answer whose text starts with these words."""
        steps = [answer.step for answer in shown_answers(self.run, self.run.decision)]
        step = next(step for step in steps if step.answer_text.startswith(first_words))
        return self.choose("answer", step.anchor)

    def fight(self):
        """Have `greedy` play both sides of the battle to its end, and conclude it."""
        play_out(self.run.battle, seat_agents(["greedy", "greedy"], 0))
        return self.choose(CONCLUDE.verb)
