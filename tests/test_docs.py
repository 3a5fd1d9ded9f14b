import re
from pathlib import Path

import pytest
from support import write_pack

import duelkit
from duelkit.agents import play_out, seat_agents

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "code", [code for page in PAGES for code in blocks(page, "python")], ids=lambda code: len(code)
)
def test_python_examples_run(code):
    exec(code, {"__name__": "example"})


def test_the_example_pack_plays(tmp_path):
    pack = duelkit.load(write_pack(tmp_path / "pond", blocks(ROOT / "docs" / "packs.md", "toml")[0]))
    assert play_out(pack.battle(), seat_agents(["greedy"] * 2, 0)).reason == "defeat"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists()
