import pytest
from support import BASIC, cli, cli_json, edit, files_in, write_pack

GAME = BASIC.replace("power = 3", 'power = "roll(1, 9)"').replace("hp = 10, speed", "hp = 40, speed")
GAME = GAME.replace("stats = { hp = 10 }", "# A note above.\nstats = { hp = 40 }  # and one beside")
KEY = "units.slime.stats.hp"


@pytest.fixture
def folder(tmp_path):
    return write_pack(tmp_path / "game", GAME)


def test_a_pack_does_not_differ_from_itself(folder):
    result = cli_json("compare", folder, folder, "-n", 200)
    assert (result["gained"], result["lost"], result["difference"]["value"], result["significant"]) == (0, 0, 0, False)
    assert result["before"]["wins"] == cli_json("simulate", folder, "-n", 200)["wins"]


def test_pairing_shows_a_change_that_separate_runs_would_hide(folder, tmp_path):
    harder = write_pack(tmp_path / "harder", GAME.replace("{ hp = 40 }", "{ hp = 41 }"))
    result = cli_json("compare", folder, harder, "duel", "-n", 500)
    before, after = result["before"]["win_rate"], result["after"]["win_rate"]
    assert after["high"] > before["low"]
    assert result["difference"]["high"] < 0
    assert result["difference"]["value"] == pytest.approx(after["value"] - before["value"])
    assert "wins less often" in cli("compare", folder, harder, "-n", 500).out


def test_compare_names_the_pack_that_lacks_the_scenario(folder):
    result = cli("compare", folder, "pokemon")
    assert (result.code, "pokemon: unknown scenario 'duel'" in result.err) == (2, True)


@pytest.mark.parametrize("target", [0.2, 0.9])
def test_tune_finds_the_value_and_writes_only_that(folder, target):
    before = files_in(folder)
    result = cli_json("tune", folder, "duel", KEY, "--target", target)
    assert files_in(folder) == before
    assert cli("tune", folder, "duel", KEY, "--target", f"{target:.0%}", "--write").code == 0
    assert (folder / "pack.toml").read_text("utf-8") == GAME.replace("{ hp = 40 }", f"{{ hp = {result['value']} }}")
    rate = cli_json("simulate", folder, "-n", 2000, "--seed", 77)["win_rate"]["value"]
    assert rate == pytest.approx(target, abs=0.04)
    assert result["confirmed"] not in [row["win_rate"] for row in result["tried"]]


def test_tune_says_when_the_number_does_not_matter(folder):
    before, result = (
        files_in(folder),
        cli("tune", folder, "duel", "units.hero.stats.speed", "--target", 0.2, "--write", "-n", 200),
    )
    assert (result.code, files_in(folder)) == (1, before)
    assert "No value" in result.out
    assert "for every value from 0 to 505" in result.out


def test_tune_says_when_the_rate_jumps_over_the_target(tmp_path):
    result = cli_json("tune", write_pack(tmp_path / "p"), "duel", KEY, "--target", 0.5, "-n", 50, code=1)
    assert result["reason"].startswith("it goes from 100.0% at 12 to 0.0% at 13")


def test_tune_takes_fractions_list_items_and_stats_left_to_their_default(folder):
    edit(folder / "pack.toml", 'power = "roll(1, 9)"', 'power = "roll(1, 9) * user.attack * 3"')
    edit(folder / "pack.toml", '["slime"]', '[{ unit = "slime", hp = 40 }]')
    for key, more in (("units.hero.stats.attack", ["--step", 0.01]), ("scenarios.duel.sides[1].team.0.hp", [])):
        target = cli_json("simulate", folder)["win_rate"]["value"] + 0.12
        assert cli_json("tune", folder, "duel", key, "--target", target, "--write", *more)["written"]
        assert cli_json("simulate", folder)["win_rate"]["value"] == pytest.approx(target, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("duel units.slim.stats.hp --target 0.5", f"did you mean '{KEY}'"),
        ("duel slime.hp --target 0.5", KEY),
        ("duel actions.punch.power --target 0.5", "a formula"),
        ("duel units.slime --target 0.5", "no single number"),
        (f"campaign {KEY} --target 0.5", "has no campaign"),
        (f"duel {KEY} --target 60", "write 60%"),
        (f"duel {KEY} --target 0.5 --step 0", "step"),
    ],
)
def test_tune_refuses_bad_input(folder, arguments, cause):
    result = cli("tune", folder, *arguments.split())
    assert (result.code, cause in result.err) == (2, True)


def test_a_bundled_pack_is_never_written():
    result = cli("tune", "monsters", "clearic", "units.fiteme.stats.hp", "--target", 0.5, "--write")
    assert (result.code, "--from monsters" in result.err) == (2, True)


def test_long_battles_do_not_lower_the_bar(tmp_path):
    long = GAME.replace("hp = 40, speed", "hp = 800, speed").replace("{ hp = 40 }", "{ hp = 800 }")
    result = cli_json("tune", write_pack(tmp_path / "long", long), "duel", KEY, "-n", 200, "--target", 0.5)
    assert (result["games"], result["confirmed"]["high"] - result["confirmed"]["low"] < 0.081) == (600, True)


def test_tune_goes_on_when_only_its_confirmation_misses(folder):
    """Five games a value are far too few, so some seeds lead the search astray."""
    arguments = ("tune", folder, "duel", "units.slime.stats.hp", "--target", "50%", "-n", 5, "--workers", 1)
    assert [cli(*arguments, "--seed", seed).code for seed in range(4)] == [0] * 4


def test_a_sweep_draws_the_curve(folder, tmp_path):
    arguments = ("tune", folder, "duel", "units.slime.stats.hp", "--sweep", "0:200", "--step", 50, "-n", 60)
    result = cli_json(*arguments, "--html", tmp_path / "curve.html")
    rates = [row["win_rate"]["value"] for row in result["tried"]]
    assert ([row["value"] for row in result["tried"]][-4:], rates) == ([50, 100, 150, 200], sorted(rates, reverse=True))
    assert rates[0] > rates[-1]
    assert "<svg" in (tmp_path / "curve.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("more", [[], ["--sweep", "9:1"], ["--sweep", "x"], ["--sweep", "1:9", "--write"]])
def test_a_bad_sweep_is_refused(folder, more):
    assert cli("tune", folder, "duel", "units.slime.stats.hp", *more).code == 2
