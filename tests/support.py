"""Helpers that the tests share."""

import io
import json
import re
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import duelkit
from duelkit import Battle, Option, Scenario
from duelkit.cli import main
from duelkit.engine.base.dice import ScriptedDice
from duelkit.engine.play.roster import Roster
from duelkit.ui.narration.narrator import Narrator

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
GAMES = ["pokemon", "monsters", "fighter", "dash"]
BASIC = """
[pack]
format = 1

[stats]
speed = { default = 1 }
attack = { default = 1 }

[units.hero]
stats = { hp = 10, speed = 5 }
actions = ["punch"]

[units.slime]
stats = { hp = 10 }
actions = ["punch"]

[actions.punch]
power = 3

[scenarios.duel]
sides = [{ team = ["hero"] }, { team = ["slime"] }]
"""


def write_pack(folder, base=BASIC, extra=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pack.toml").write_text(base, encoding="utf-8")
    (folder / "more.toml").write_text(extra, encoding="utf-8")
    return folder


def copy_of(game, folder):
    """A bundled pack's data in a folder, to edit."""
    shutil.copytree(duelkit.load(game).source.path, folder, ignore=shutil.ignore_patterns("art"))
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def stage(pack, ours, theirs, rolls=(), **settings):
    """A battle with scripted dice. A side is its team, or its whole table."""
    pack = duelkit.load(pack) if isinstance(pack, str) else pack
    sides = [side if isinstance(side, dict) else {"team": side} for side in (ours, theirs)]
    scenario = Scenario.model_validate({"id": "test", "first": "first", "sides": sides, **settings})
    pack.rules.check(scenario)
    battle = Battle.start(Roster(pack.rules, scenario), dice=ScriptedDice(rolls))
    assert not battle.dice.script
    return battle


def act(battle, action, target=None, **rolls):
    """Choose an action with exactly these draws, in this order. `hit_2=` is a second draw labelled `hit`."""
    battle.dice = ScriptedDice((label.rstrip("_0123456789"), result) for label, result in rolls.items())
    if target is None:
        target = next((option.target for option in battle.request.options if option.action == action), None)
    events = battle.choose(Option(action, target))
    assert not battle.dice.script, "some scripted rolls were not used"
    return events


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


def offered(battle):
    return list(dict.fromkeys(option.action for option in battle.request.options))


def refusal(battle, action):
    return next(entry.refusal for entry in battle.menu() if entry.action == action)


def lines(pack, battle, events):
    return [beat.text for beat in Narrator(duelkit.load(pack), battle.opening[0]).narrate(events)]


class Result(NamedTuple):
    code: int
    out: str
    err: str


def cli(*arguments, typed=""):
    """Run the command in this process, with `typed` as its standard input."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    argv = ["duelkit", *map(str, arguments)]
    stdin = io.StringIO(typed) if isinstance(typed, str) else typed
    with mock.patch.multiple(sys, argv=argv, stdin=stdin), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as exit:
            code = exit.code or 0
    return Result(code, out.getvalue(), err.getvalue())


def cli_json(*arguments, code=0):
    result = cli(*arguments, "--json")
    assert result.code == code, result.err
    return json.loads(result.out)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sample(name, folder, extra=""):
    """One of the small packs in `samples/`, as a folder."""
    return write_pack(folder / name, (ROOT / "tests" / "samples" / f"{name}.toml").read_text(encoding="utf-8"), extra)


def play_first(battle, most=60):
    """Take the first option for a while, and give all the events."""
    events = list(battle.opening)
    while battle.request is not None and battle.decisions < most:
        events += battle.choose(battle.request.options[0])
    return events


def blocks_in(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def recipe(scenario, folder):
    """Pond Wars with the recipe in docs/mechanics.md that has this scenario, as a folder."""
    base = next(text for kind, text in blocks_in(ROOT / "docs/packs.md") if kind == "toml")
    more = next(text for _, text in blocks_in(ROOT / "docs/mechanics.md") if f"[scenarios.{scenario}]" in text)
    return write_pack(folder / scenario, base, more)
