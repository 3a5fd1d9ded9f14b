"""The docs are true: their examples run, their walk-throughs work, their links lead somewhere."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from support import (
    BASIC_PACK,
    DOCS,
    ROOT,
    cli,
    cli_json,
    code_blocks_in,
    code_examples,
    replace_in_file,
    write_example_pack,
    write_pack,
)

import duelkit
from duelkit.agents import play_out, seat_agents

PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
REFERENCE_SCRIPT = ROOT / "scripts" / "reference.py"
INTERACTIVE_COMMANDS = ("play", "battle")
ANSWERS_TO_MENUS = "1\n" * 12
LOCAL_LINK = re.compile(r"\]\((?!http)(?P<file>[^)#]*)#?(?P<anchor>[^)]*)\)")


class CommandRun(NamedTuple):
    """One command of a walk-through, such as `check`, and how it ended."""

    name: str
    exit_code: int


class Reader:
    """Follows a page as a reader would, in the current folder. What a block of code means depends on its language.

    - `sh` has commands to run.
    - `text` is part of what the last command printed.
    - `diff` is an edit to the file that its first line names.
    - `toml` is a file to write, if its first line is a comment with the file's path.
    """

    def __init__(self):
        self.commands_run = []
        self._last_output = ""

    def follow(self, page):
        """Do what each of the page's blocks says, in order."""
        for language, text in code_blocks_in(page):
            if language == "sh":
                for line in text.splitlines():
                    self._run_command(line)
            elif language == "text":
                self._check_last_output_has(text)
            elif language == "diff":
                apply_diff(text)
            elif language == "toml":
                write_file_if_named(text)

    def _run_command(self, line):
        _program, name, *arguments = shlex.split(line)
        if name in INTERACTIVE_COMMANDS:
            arguments.append("--text")
        result = cli(name, *arguments, typed=ANSWERS_TO_MENUS)
        self._last_output = result.out + result.err
        self.commands_run.append(CommandRun(name, result.code))

    def _check_last_output_has(self, text):
        """Compare without regard to line breaks, the dashes of a list, or Windows's backslashes."""
        output = collapse_spaces(self._last_output).replace(" - ", " ").replace("\\", "/")
        assert collapse_spaces(text) in output


def collapse_spaces(text):
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def apply_diff(diff):
    """In the file that a diff's first line names, replace its `-` lines with its `+` lines."""
    path, *changes = diff.splitlines()
    old_lines = [line.removeprefix("-") for line in changes if line.startswith("-")]
    new_lines = [line.removeprefix("+") for line in changes if line.startswith("+")]
    replace_in_file(Path(path), "\n".join(old_lines), "\n".join(new_lines))


def write_file_if_named(toml):
    """Write a block of TOML to a file, if it starts with a comment such as `# my_game/units.toml`."""
    heading = first_line(toml)
    if heading.endswith(".toml"):
        path = Path(heading.removeprefix("# "))
        path.parent.mkdir(exist_ok=True)
        path.write_text(toml, encoding="utf-8")


def first_line(text):
    """A text up to its first line break."""
    return text.split("\n")[0]


def all_python_examples():
    """The text of every block of Python in the docs."""
    examples = []
    for page in PAGES:
        examples += code_examples(page, "python")
    return examples


def anchors_in(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def add_effect_as_documented(package):
    """Follow the steps for adding an effect in docs/architecture.md, in a copy of the package."""
    page = (DOCS / "architecture.md").read_text(encoding="utf-8")
    steps = page.split("### An effect")[1].split("\n###")[0]
    indented_blocks = re.findall(r"```\w+\n(.*?) *```", steps, re.DOTALL)
    module_source, registry_line, glossary_entry = map(textwrap.dedent, indented_blocks)
    (package / "engine/effects/halve.py").write_text(module_source, encoding="utf-8")
    replace_in_file(package / "engine/effects/__init__.py", "\n)\n", f"\n{registry_line})\n")
    with (package / "workshop/glossary.toml").open("a", encoding="utf-8") as glossary:
        glossary.write(glossary_entry)


def run_python_in(folder, *arguments):
    """Run Python in a folder, with the copy of duelkit that is there, and return its output."""
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, text=True, env=environment)


@pytest.mark.slow
def test_the_tutorial_fails_only_where_it_says_and_ends_with_a_bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader()
    reader.follow(DOCS / "tutorial.md")
    failures = [command for command in reader.commands_run if command.exit_code != 0]
    assert failures == [CommandRun("check", 1), CommandRun("balance", 1)]
    assert duelkit.load("my_game.duelpack").units["heron"].stats["hp"] < 400


@pytest.mark.slow
def test_the_labs_walk_through_finds_watches_and_fixes_an_exploit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader()
    reader.follow(DOCS / "lab.md")
    assert reader.commands_run == [CommandRun(name, 0) for name in ("balance", "battle", "new", "compare", "balance")]


@pytest.mark.parametrize("code", all_python_examples(), ids=len)
def test_python_examples_run(code):
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize(
    "recipe_toml",
    ["", *code_examples(DOCS / "recipes.md", "toml"), *code_examples(DOCS / "mechanics.md", "toml")],
    ids=first_line,
)
def test_the_example_pack_plays_with_each_recipe(tmp_path, recipe_toml):
    folder = write_example_pack(tmp_path / "pond", recipe_toml)
    pack = duelkit.load(folder)
    expected_scenarios = 2 if recipe_toml else 1  # each recipe brings one of its own
    assert len(pack.scenarios) == expected_scenarios
    for scenario in pack.scenarios:
        outcome = play_out(pack.battle(scenario), seat_agents(["greedy", "greedy"], seed=0))
        assert outcome.reason == "defeat"
    assert "warning" not in cli("check", folder).out


@pytest.mark.parametrize("recipe_toml", code_examples(DOCS / "campaign-recipes.md", "toml"), ids=first_line)
def test_each_campaign_recipe_is_clean_and_can_be_won(tmp_path, recipe_toml):
    folder = write_example_pack(tmp_path / "pond", recipe_toml)
    assert cli("check", folder).out.endswith("1 scenario.\n")  # so no warning follows
    result = cli_json("simulate", folder, "--campaign", "-n", 20, "--workers", 1)
    assert result["wins"][0] > 0
    assert result["draws"] == 0
    assert 0 not in result["story_endings"].values()


def test_the_example_of_extending_a_pack_loads(tmp_path):
    extension = code_examples(DOCS / "packs.md", "toml")[1]
    pack = duelkit.load(write_pack(tmp_path / "mod", extension))
    assert pack.units["charmander"].stats["hp"] == 60
    assert list(pack.scenarios) == ["classic", "mirror"]


def test_the_reference_is_complete_and_current():
    script = runpy.run_path(str(REFERENCE_SCRIPT))
    assert script["find_gaps"]() == []
    for path, text in script["reference_pages"]().items():
        assert text == (DOCS / path).read_text(encoding="utf-8"), "run scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in LOCAL_LINK.finditer(page.read_text(encoding="utf-8")):
        target = page.parent / link["file"] if link["file"] else page
        assert target.exists()
        if link["anchor"]:
            assert link["anchor"] in anchors_in(target)


def test_the_documented_steps_add_an_effect_that_works(tmp_path):
    package = shutil.copytree(ROOT / "src/duelkit", tmp_path / "duelkit", ignore=shutil.ignore_patterns("art"))
    add_effect_as_documented(package)
    write_pack(tmp_path / "pack", BASIC_PACK.replace("power = 3", "effects = [{ halve = 4 }]"))

    assert run_python_in(tmp_path, REFERENCE_SCRIPT, "--gaps").strip() == ""
    output = run_python_in(tmp_path, "-m", "duelkit", "calc", "pack", "hero", "punch", "slime", "--json")
    assert json.loads(output)["damage"]["max"] == 4
