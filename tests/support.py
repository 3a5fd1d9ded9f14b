"""Helpers that the tests share: for writing packs, scripting battles, running the command and reading the docs."""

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
DOCS = ROOT / "docs"
SAMPLES = ROOT / "tests" / "samples"
GAMES = ["pokemon", "monsters", "fighter", "dash"]
# The small pack that most tests add to: a hero and a slower slime, who punch each other.
BASIC_PACK = """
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


# Packs and files.


def write_pack(folder, base=BASIC_PACK, extra=""):
    """Write a pack into a folder, and return the folder. `base` goes in pack.toml, and `extra` in more.toml."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pack.toml").write_text(base, encoding="utf-8")
    (folder / "more.toml").write_text(extra, encoding="utf-8")
    return folder


def write_sample_pack(name, folder, extra=""):
    """Write one of the small packs in `samples/` into a new folder under this one, and return the new folder."""
    base = (SAMPLES / f"{name}.toml").read_text(encoding="utf-8")
    return write_pack(folder / name, base, extra)


def copy_bundled_pack(game, folder):
    """Copy a bundled game's pack, without its art, into a folder where it can be edited. Return the folder."""
    shutil.copytree(duelkit.load(game).source.path, folder, ignore=shutil.ignore_patterns("art"))
    return folder


def replace_in_file(path, old, new):
    """Replace the first occurrence of a text in a file. The test fails if there is none."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def files_in(folder):
    """The content of every file under a folder, by its relative path."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


# Battles.


def stage_battle(pack, ours, theirs, rolls=(), **scenario_keys):
    """Start a battle between two sides, with scripted dice. Unless `first=` says otherwise, ours moves first.

    `pack` is a pack or a bundled game's name. Each side is either its team or its whole table, as a pack would write
    it. `rolls` are the `(label, result)` pairs for all the draws that are made before the first request.
    """
    if isinstance(pack, str):
        pack = duelkit.load(pack)
    sides = [side if isinstance(side, dict) else {"team": side} for side in (ours, theirs)]
    scenario = Scenario.model_validate({"id": "test", "first": "first", "sides": sides, **scenario_keys})
    pack.rules.check(scenario)
    battle = Battle.start(Roster(pack.rules, scenario), dice=ScriptedDice(rolls))
    assert not battle.dice.script, "some scripted rolls were not used"
    return battle


def act(battle, action, target=None, **rolls):
    """Choose an action, by default on its first target, and return the events.

    The keywords script every draw that follows, in order and by label. A label that comes again takes a suffix:
    `hit=1, crit=0, hit_2=0` is a hit that is not critical, and then a miss.
    """
    script = [(keyword.rstrip("_0123456789"), result) for keyword, result in rolls.items()]
    battle.dice = ScriptedDice(script)
    if target is None:
        target = next((option.target for option in battle.request.options if option.action == action), None)
    events = battle.choose(Option(action, target))
    assert not battle.dice.script, "some scripted rolls were not used"
    return events


def play_first_options(battle, max_decisions=60):
    """Take the first option until the battle ends or has gone on for long enough. Return all of its events."""
    events = list(battle.opening)
    while battle.request is not None and battle.decisions < max_decisions:
        events += battle.choose(battle.request.options[0])
    return events


def events_of_kind(events, kind):
    """Those of the events that are of one kind, such as "damaged"."""
    return [event for event in events if event.kind == kind]


def offered_actions(battle):
    """The ids of the actions in the pending request, in order and without repeats."""
    return list(dict.fromkeys(option.action for option in battle.request.options))


def refusal_in_menu(battle, action):
    """The reason that the menu gives for not offering an action, or "" if it is offered."""
    return next(entry.refusal for entry in battle.menu() if entry.action == action)


def narrated_lines(game, battle, events):
    """The sentences in which a bundled game's narrator tells some of a battle's events."""
    narrator = Narrator(duelkit.load(game), battle.opening[0])
    return [beat.text for beat in narrator.narrate(events)]


# The command line.


class CommandResult(NamedTuple):
    """How a run of the command ended: its exit code, standard output and standard error."""

    code: int
    out: str
    err: str


def cli(*arguments, typed=""):
    """Run the `duelkit` command in this process. `typed` is its standard input, as a string or a stream."""
    argv = ["duelkit", *map(str, arguments)]
    stdin = io.StringIO(typed) if isinstance(typed, str) else typed
    stdout = io.StringIO()
    stderr = io.StringIO()
    code = 0
    with mock.patch.multiple(sys, argv=argv, stdin=stdin), redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            main()
        except SystemExit as system_exit:
            code = system_exit.code or 0
    return CommandResult(code, stdout.getvalue(), stderr.getvalue())


def cli_json(*arguments, code=0):
    """Run the command with `--json`, check its exit code, and return what it printed, parsed."""
    result = cli(*arguments, "--json")
    assert result.code == code, result.err
    return json.loads(result.out)


# The docs.


class CodeBlock(NamedTuple):
    """A fenced block of code in a Markdown page."""

    language: str
    text: str


def code_blocks_in(page):
    """The blocks of code in a Markdown file that are not indented and that name their language."""
    matches = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [CodeBlock(language, text) for language, text in matches]


def code_examples(page, language):
    """The text of each block of code in one language in a Markdown file."""
    return [block.text for block in code_blocks_in(page) if block.language == language]


def write_example_pack(folder, extra=""):
    """Write Pond Wars, the pack in docs/packs.md that the recipes add to, into a folder. Return the folder."""
    base = code_examples(DOCS / "packs.md", "toml")[0]
    return write_pack(folder, base, extra)


def write_recipe_pack(scenario, folder):
    """Write Pond Wars, with the recipe from docs/mechanics.md for a scenario, under a folder. Return its own folder."""
    recipes = code_examples(DOCS / "mechanics.md", "toml")
    wanted_recipe = next(text for text in recipes if f"[scenarios.{scenario}]" in text)
    return write_example_pack(folder / scenario, wanted_recipe)
