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

import pytest
from support import BASIC, ROOT, blocks_in, cli, cli_json, edit, write_pack

import duelkit
from duelkit.agents import play_out, seat_agents

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def blocks(page, language):
    return [text for kind, text in blocks_in(page) if kind == language]


def follow(page):
    """Do what the page says, and see what it shows. Gives each command with its exit code."""
    codes, output = [], ""
    for kind, text in blocks_in(page):
        first, *rest = text.splitlines()
        if kind == "sh":
            for line in text.splitlines():
                _, *arguments = shlex.split(line)
                result = cli(*arguments, *["--text"] * (arguments[0] in ("play", "battle")), typed="1\n" * 12)
                output = " ".join((result.out + result.err).split())
                codes.append((arguments[0], result.code))
        elif kind == "text":
            assert " ".join(text.split()) in output.replace(" - ", " ").replace("\\", "/")
        elif kind == "diff":
            old, new = ("\n".join(line[1:] for line in rest if line[0] == mark) for mark in "-+")
            edit(Path(first), old, new)
        elif kind == "toml" and first.endswith(".toml"):
            file = Path(first.removeprefix("# "))
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, encoding="utf-8")
    return codes


@pytest.mark.slow
def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [step for step in follow(DOCS / "tutorial.md") if step[1]] == [("check", 1), ("balance", 1)]
    assert duelkit.load("my_game.duelpack").units["heron"].stats["hp"] < 400


@pytest.mark.slow
def test_the_labs_walk_through_finds_watches_and_fixes_an_exploit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow(DOCS / "lab.md") == [(command, 0) for command in ("balance", "battle", "new", "compare", "balance")]


@pytest.mark.parametrize("code", [code for page in PAGES for code in blocks(page, "python")], ids=len)
def test_python_examples_run(code):
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize(
    "recipe",
    ["", *blocks(DOCS / "recipes.md", "toml"), *blocks(DOCS / "mechanics.md", "toml")],
    ids=lambda text: text.split("\n")[0],
)
def test_the_example_pack_plays_with_each_recipe(tmp_path, recipe):
    pack = duelkit.load(write_pack(tmp_path / "pond", blocks(DOCS / "packs.md", "toml")[0], recipe))
    assert len(pack.scenarios) == 1 + bool(recipe)
    for scenario in pack.scenarios:
        assert play_out(pack.battle(scenario), seat_agents(["greedy"] * 2, 0)).reason == "defeat"
    assert "warning" not in cli("check", tmp_path / "pond").out


def test_the_example_of_extending_loads(tmp_path):
    pack = duelkit.load(write_pack(tmp_path / "mod", blocks(DOCS / "packs.md", "toml")[1]))
    assert (pack.units["charmander"].stats["hp"], list(pack.scenarios)) == (60, ["classic", "mirror"])


def test_the_reference_is_complete_and_current():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["gaps"]() == []
    for name, text in script["pages"]().items():
        assert text == (DOCS / name).read_text(encoding="utf-8"), "run scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_steps_for_adding_an_effect(tmp_path):
    steps = (DOCS / "architecture.md").read_text(encoding="utf-8").split("### An effect")[1].split("\n###")[0]
    source, line, entry = map(textwrap.dedent, re.findall(r"```\w+\n(.*?) *```", steps, re.DOTALL))
    package = shutil.copytree(ROOT / "src/duelkit", tmp_path / "duelkit", ignore=shutil.ignore_patterns("art"))
    (package / "engine/effects/halve.py").write_text(source, encoding="utf-8")
    edit(package / "engine/effects/__init__.py", "\n)\n", f"\n{line})\n")
    with (package / "workshop/glossary.toml").open("a", encoding="utf-8") as glossary:
        glossary.write(entry)
    write_pack(tmp_path / "pack", BASIC.replace("power = 3", "effects = [{ halve = 4 }]"))

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True, env=environment)

    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert run(ROOT / "scripts/reference.py", "--gaps").strip() == ""
    assert json.loads(run("-m", "duelkit", "calc", "pack", "hero", "punch", "slime", "--json"))["damage"]["max"] == 4


@pytest.mark.parametrize("recipe", blocks(DOCS / "campaign-recipes.md", "toml"), ids=lambda text: text.split("\n")[0])
def test_each_campaign_recipe_is_clean_and_can_be_won(tmp_path, recipe):
    folder = write_pack(tmp_path / "pond", blocks(DOCS / "packs.md", "toml")[0], recipe)
    assert cli("check", folder).out.endswith("1 scenario.\n")
    result = cli_json("simulate", folder, "--campaign", "-n", 20, "--workers", 1)
    assert (result["wins"][0] > 0, result["draws"], 0 in result["story_endings"].values()) == (True, 0, False)
