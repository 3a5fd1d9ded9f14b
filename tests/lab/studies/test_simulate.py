import json
import re
from html.parser import HTMLParser

import pytest
from support import BASIC, cli, cli_json, write_pack

import duelkit
from duelkit.lab import simulate
from duelkit.lab.measures.statistics import mean, median, paired_difference, wilson

POISONER = """
[units.adder]
stats = { hp = 100 }
actions = "fang"

[actions.fang]
power = 1
effects = { apply = "venom" }

[traits.venom]
triggers = { on = "turn_end", effects = { damage = 2 } }

[scenarios.bite]
sides = [{ team = "adder" }, { team = "slime" }]
"""


def test_the_intervals_match_worked_values():
    assert wilson(612, 1000) == pytest.approx({"value": 0.612, "low": 0.581, "high": 0.642}, abs=5e-4)
    assert paired_difference(30, 10, 200) == pytest.approx({"value": 0.1, "low": 0.0376, "high": 0.1604}, abs=1e-4)
    assert mean({2: 50, 4: 50}) == pytest.approx({"value": 3, "low": 2.803, "high": 3.197}, abs=1e-3)
    assert median(dict.fromkeys(range(1, 101), 1)) == {"value": 50, "low": 41, "high": 61}


def test_a_battle_with_no_luck_is_counted_exactly(make_pack):
    result = simulate(make_pack(POISONER), "bite", 7, workers=1)
    assert result["rounds"]["histogram"] == [[4, 7]]
    adder, slime = result["units"]
    assert (adder["damage"], adder["damage_taken"], adder["turns"], slime["faints"]) == (70, 63, 28, 7)
    assert [(row["id"], row["uses"], row["damage"]) for row in result["actions"]] == [
        ("fang", 28, 28),
        ("punch", 21, 63),
    ]
    assert result["statuses"] == [{"id": "venom", "name": "Venom", "applied": 7, "uptime": 1, "damage": 42}]


def test_misses_and_criticals_match_their_odds(make_pack):
    pack = make_pack("[attack]\ncrit_chance = 20", BASIC.replace("power = 3", "power = 3\naccuracy = 70"))
    for row in simulate(pack, games=800, workers=1)["actions"]:
        assert (row["miss_rate"], row["critical_rate"]) == pytest.approx((0.3, 0.2), abs=0.03)


def test_the_notable_battles_can_be_watched():
    text, result = cli("simulate", "pokemon", "-n", 40).out, cli_json("simulate", "pokemon", "-n", 40)
    commands = re.findall(r"^  duelkit (battle .*)$", text, re.MULTILINE)
    assert len(commands) == 3
    for command, battle in zip(commands, result["seeds"].values(), strict=True):
        ended = json.loads(cli(*command.split(), "--json").out.splitlines()[-1])
        assert (ended["rounds"], ended["winner"]) == (battle["rounds"], battle.get("winner", ended["winner"]))
    assert [result["seeds"][name]["rounds"] for name in ("shortest", "longest")] == [
        result["rounds"][k] for k in ("min", "max")
    ]


def test_precision_plays_until_the_interval_is_narrow():
    runs = [
        cli_json("simulate", "monsters", "--precision", text, "--workers", n) for text, n in (("4%", 1), ("0.04", 2))
    ]
    assert runs[0] == runs[1]
    rate = runs[0]["win_rate"]
    assert 0.035 < max(rate["high"] - rate["value"], rate["value"] - rate["low"]) <= 0.04
    assert cli_json("simulate", "monsters", "--precision", "1%", "-n", 150)["games"] == 150


@pytest.mark.parametrize(
    ("text", "cause"), [("0", "from 0.1%"), ("5", "write 5%"), ("a bit", "such as"), ("0.7", "2%")]
)
def test_a_bad_precision_is_refused(text, cause):
    result = cli("simulate", "monsters", "--precision", text)
    assert (result.code, cause in result.err) == (2, True)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.words = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.words += data


@pytest.mark.parametrize(("command", "charts"), [(["simulate", "-n", 5], 2), (["balance"], 4)])
def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path, command, charts):
    name = "<script>alert(1)</script> $x^$"
    base = BASIC.replace("[units.hero]", f'[units.hero]\nname = "{name}"').replace("power", f'name = "{name}"\npower')
    folder = write_pack(tmp_path / "p", base.replace("format = 1", f'format = 1\nname = "{name}"'))
    assert cli(*command, folder, "--workers", 1, "--html", tmp_path / "page.html").code == 0
    page = Page((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert (page.tags.count("svg"), "script" in page.tags, name in page.words) == (charts, False, True)
    assert all(link.startswith("#") for link in page.links)
    assert page.words.index("What to fix") < page.words.index("Battle lengths")


def test_a_campaigns_page_has_its_difficulty_curve(tmp_path):
    cli("simulate", "fighter", "--campaign", "-n", 4, "--workers", 1, "--html", tmp_path / "page.html")
    words = Page((tmp_path / "page.html").read_text(encoding="utf-8")).words
    assert "Difficulty curve" in words
    assert duelkit.load("fighter").world.encounters["tavern_door"].name in words


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("simulate dash --html x.html", "report"),
        ("simulate dash --cluster 127.0.0.1:1", "cluster"),
        ("export dash x --xlsx", "sheets"),
    ],
)
def test_a_missing_extra_gets_one_line(monkeypatch, tmp_path, arguments, extra):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("duelkit.support.extras.find_spec", lambda name: None)
    result = cli(*arguments.split())
    assert (result.code, result.err.count("\n"), f'pip install "duelkit[{extra}]"' in result.err) == (2, 1, True)
    assert not list(tmp_path.iterdir())
