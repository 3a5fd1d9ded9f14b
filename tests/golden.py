"""Golden playthroughs: seeded games, written out as text, that a change of structure must leave identical.

Each recording has a name, which is also its file in `playthroughs/`. After a change that is meant to alter play,
run `scripts/test --record-golden tests/test_golden.py` and read the difference before you commit it.
"""

import hashlib
import io
import json
import random
import re
from functools import partial

from support import EXAMPLES, GAMES

import duelkit
from duelkit.lab import simulate
from duelkit.ui import Controller, run
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Entered, Quit, Skip
from duelkit.ui.shell.session import Session
from duelkit.ui.terminal import TerminalView
from duelkit.workshop.copying import TEMPLATES

PACKS = {
    **{game: game for game in GAMES},
    **TEMPLATES,
    **{name: EXAMPLES / name for name in ("barrow", "spire", "inquest")},
}
WAYS_OUT = ("Quit", "Yes, quit", "Rematch", "Menu", "RUN", "Run", "Settings", "Daily run")
WAYS_INTO_A_RUN = ("Gauntlet", "Journey", "New run", "Story", "New story", "Dive", "Take the case", "The last day")
CURIOSITY = 0.2  # the share of answers that are picked from the whole menu at random
ANSWERS_PER_SITTING = 160
BATTLE_SEEDS = range(2)
CAMPAIGN_RUNS = 3


class ScriptedPlayer(Controller):
    """Types answers as a curious player would: mostly the hardest hit, and otherwise anything but a way out."""

    def __init__(self, screen_log, seed, answers):
        self.screen_log = screen_log
        self.random = random.Random(seed)
        self.answers_left = answers

    def poll(self, snapshot):
        screen = snapshot.screen
        if not (screen.menu or screen.entry or screen.waits_in_terminal):
            return [Skip()]
        if self.answers_left == 0:
            return [Quit()]
        self.answers_left -= 1
        line = self.answer(screen)
        self.screen_log.write(line)
        return [Entered(line)]

    def answer(self, screen):
        if screen.entry:
            return "Ada"
        if screen.menu:
            return str(self.pick(screen.menu.items) + 1)
        return ""

    def pick(self, items):
        """The index of the menu item to choose."""
        allowed = [index for index, item in enumerate(items) if not item.refusal]
        staying = [index for index in allowed if items[index].label not in WAYS_OUT] or allowed
        if self.random.random() < CURIOSITY:
            return self.any_of(staying)
        for index in staying:
            if items[index].label in WAYS_INTO_A_RUN:
                return index
        hardest = max(staying, key=lambda index: expected_damage(items[index]))
        if expected_damage(items[hardest]):
            return hardest
        return self.any_of(staying[:2])

    def any_of(self, indexes):
        # Only `random()` is promised to give the same numbers in every version of Python.
        return indexes[int(self.random.random() * len(indexes))]


def expected_damage(item):
    found = re.search(r"about (\d+)", " ".join(item.detail))
    return int(found[1]) if found else 0


def sitting(pack, seed=1, answers=ANSWERS_PER_SITTING):
    """All that the terminal shows while a scripted player plays from the title screen."""
    screen_log = io.StringIO()
    model = game_for(duelkit.load(pack), seed, Session(text_only=True))
    view = TerminalView(screen_log)
    view.console.width = 120
    run(model, view, ScriptedPlayer(screen_log, seed, answers))
    return "".join(f"{line.rstrip()}\n" for line in screen_log.getvalue().splitlines())


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]


def battle_line(pack, scenario, agent_name, seed):
    """One battle's outcome, with a digest of every event in it."""
    battle = pack.battle(scenario, seed)
    agent = duelkit.make_agent(agent_name, seed)
    events = list(battle.opening)
    while battle.outcome is None:
        events += battle.choose(agent.choose(battle.observe(battle.request.seat)))
    outcome = battle.outcome
    return (
        f"{scenario}, {agent_name}, seed {seed}: winner {outcome.winner} by {outcome.reason} "
        f"in {outcome.rounds} rounds, {len(events)} events, {digest([event.to_json() for event in events])}"
    )


def battles(pack_name):
    """Every scenario of a pack, played by `random` and by `greedy`; then whole runs of its campaign, if it has one."""
    pack = duelkit.load(pack_name)
    lines = [
        battle_line(pack, scenario, agent_name, seed)
        for scenario in pack.scenarios
        for agent_name in ("random", "greedy")
        for seed in BATTLE_SEEDS
    ]
    if pack.has_campaign:
        result = simulate(pack, games=CAMPAIGN_RUNS, campaign=True, workers=1)
        lines.append(f"campaign: {result['wins'][0]} of {CAMPAIGN_RUNS} runs finished, {digest(result)}")
    return "".join(f"{line}\n" for line in lines)


RECORDINGS = {
    **{f"{name}.sitting.txt": partial(sitting, pack) for name, pack in PACKS.items()},
    **{f"{name}.battles.txt": partial(battles, pack) for name, pack in PACKS.items()},
}
