"""`simulate`: its counts, its intervals, and its page."""

import json
import re
from html.parser import HTMLParser

import pytest
from support import BASIC_PACK, cli, cli_json, write_pack

import duelkit
from duelkit.lab import simulate
from duelkit.lab.measures.statistics import mean, median, paired_difference, wilson_interval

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


class Page(HTMLParser):
    """The tags, links and text of an HTML file."""

    def __init__(self, path):
        super().__init__()
        self.tags = []
        self.links = []
        self.text = ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_the_intervals_match_worked_values():
    assert wilson_interval(612, 1000) == pytest.approx({"value": 0.612, "low": 0.581, "high": 0.642}, abs=5e-4)
    assert paired_difference(30, 10, 200) == pytest.approx({"value": 0.1, "low": 0.0376, "high": 0.1604}, abs=1e-4)
    assert mean({2: 50, 4: 50}) == pytest.approx({"value": 3, "low": 2.803, "high": 3.197}, abs=1e-3)
    assert median(dict.fromkeys(range(1, 101), 1)) == {"value": 50, "low": 41, "high": 61}


def test_a_battle_with_no_luck_is_counted_exactly(make_pack):
    result = simulate(make_pack(POISONER), "bite", games=7, workers=1)
    assert result["rounds"]["histogram"] == [[4, 7]]

    adder, slime = result["units"]
    assert adder["damage"] == 70  # its venom's damage counts for it
    assert adder["damage_taken"] == 63
    assert adder["turns"] == 28
    assert slime["faints"] == 7

    actions = result["actions"]
    assert [action["id"] for action in actions] == ["fang", "punch"]
    assert [action["uses"] for action in actions] == [28, 21]
    assert [action["damage"] for action in actions] == [28, 63]
    assert result["statuses"] == [{"id": "venom", "name": "Venom", "applied": 7, "uptime": 1, "damage": 42}]


def test_misses_and_criticals_match_their_odds(make_pack):
    pack = make_pack("[attack]\ncrit_chance = 20", BASIC_PACK.replace("power = 3", "power = 3\naccuracy = 70"))
    for action in simulate(pack, games=800, workers=1)["actions"]:
        assert action["miss_rate"] == pytest.approx(0.3, abs=0.03)
        assert action["critical_rate"] == pytest.approx(0.2, abs=0.03)


def test_the_notable_battles_can_be_watched():
    text = cli("simulate", "pokemon", "-n", 40).out
    commands = re.findall(r"^  duelkit (battle .*)$", text, re.MULTILINE)
    assert len(commands) == 3

    notable_battles = cli_json("simulate", "pokemon", "-n", 40)["seeds"].values()
    for command, battle in zip(commands, notable_battles, strict=True):
        last_event = json.loads(cli(*command.split(), "--json").out.splitlines()[-1])
        assert last_event["rounds"] == battle["rounds"]
        if "winner" in battle:
            assert last_event["winner"] == battle["winner"]


def test_the_shortest_and_longest_battles_are_the_extremes():
    result = cli_json("simulate", "pokemon", "-n", 40)
    assert result["seeds"]["shortest"]["rounds"] == result["rounds"]["min"]
    assert result["seeds"]["longest"]["rounds"] == result["rounds"]["max"]


def test_precision_plays_until_the_interval_is_narrow():
    result = cli_json("simulate", "monsters", "--precision", "4%", "--workers", 1)
    assert result == cli_json("simulate", "monsters", "--precision", "0.04", "--workers", 2)
    win_rate = result["win_rate"]
    half_width = max(win_rate["high"] - win_rate["value"], win_rate["value"] - win_rate["low"])
    assert 0.035 < half_width <= 0.04


def test_with_a_precision_the_number_of_games_is_a_cap():
    assert cli_json("simulate", "monsters", "--precision", "1%", "-n", 150)["games"] == 150


@pytest.mark.parametrize(
    ("precision", "cause"), [("0", "from 0.1%"), ("5", "write 5%"), ("a bit", "such as"), ("0.7", "2%")]
)
def test_a_bad_precision_is_refused(precision, cause):
    result = cli("simulate", "monsters", "--precision", precision)
    assert result.code == 2
    assert cause in result.err


@pytest.mark.parametrize(("command", "chart_count"), [(["simulate", "-n", 5], 2), (["balance"], 4)])
def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path, command, chart_count):
    awkward_name = "<script>alert(1)</script> $x^$"  # markup for a browser, and broken maths for Matplotlib
    pack_text = BASIC_PACK
    for table in ("[pack]", "[units.hero]", "[actions.punch]"):
        pack_text = pack_text.replace(table, f'{table}\nname = "{awkward_name}"')
    folder = write_pack(tmp_path / "pack", pack_text)
    assert cli(*command, folder, "--workers", 1, "--html", tmp_path / "page.html").code == 0

    page = Page(tmp_path / "page.html")
    assert page.tags.count("svg") == chart_count
    assert "script" not in page.tags
    assert awkward_name in page.text
    assert all(link.startswith("#") for link in page.links)
    assert page.text.index("What to fix") < page.text.index("Battle lengths")


def test_a_campaigns_page_has_its_difficulty_curve(tmp_path):
    cli("simulate", "fighter", "--campaign", "-n", 4, "--workers", 1, "--html", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert "Difficulty curve" in page.text
    assert duelkit.load("fighter").world.encounters["tavern_door"].name in page.text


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
    assert result.code == 2
    assert result.err.count("\n") == 1
    assert f'pip install "duelkit[{extra}]"' in result.err
    assert list(tmp_path.iterdir()) == []
