"""`compare`, `tune` and its sweep."""

import pytest
from support import BASIC_PACK, cli, cli_json, files_in, replace_in_file, write_pack

# An even duel with some luck in it. The comments are there to show that `--write` keeps them.
GAME = (
    BASIC_PACK.replace("power = 3", 'power = "roll(1, 9)"')
    .replace("hp = 10, speed", "hp = 40, speed")
    .replace("stats = { hp = 10 }", "# A note above.\nstats = { hp = 40 }  # and one beside")
)
SLIME_HP = "units.slime.stats.hp"


@pytest.fixture
def folder(tmp_path):
    return write_pack(tmp_path / "game", GAME)


def with_slime_hp(hp):
    """The text of the game, with another health for the slime."""
    return GAME.replace("{ hp = 40 }", f"{{ hp = {hp} }}")


def simulated_win_rate(folder, *options):
    """The win rate that `simulate` measures in a pack."""
    return cli_json("simulate", folder, *options)["win_rate"]["value"]


def test_a_pack_does_not_differ_from_itself(folder):
    result = cli_json("compare", folder, folder, "-n", 200)
    assert result["gained"] == 0
    assert result["lost"] == 0
    assert result["difference"]["value"] == 0
    assert result["significant"] is False
    assert result["before"]["wins"] == cli_json("simulate", folder, "-n", 200)["wins"]


def test_pairing_shows_a_change_that_separate_runs_would_hide(folder, tmp_path):
    harder = write_pack(tmp_path / "harder", with_slime_hp(41))
    result = cli_json("compare", folder, harder, "duel", "-n", 500)
    before = result["before"]["win_rate"]
    after = result["after"]["win_rate"]
    assert after["high"] > before["low"]  # the separate intervals overlap
    assert result["difference"]["high"] < 0
    assert result["difference"]["value"] == pytest.approx(after["value"] - before["value"])
    assert "wins less often" in cli("compare", folder, harder, "-n", 500).out


def test_compare_names_the_pack_that_lacks_the_scenario(folder):
    result = cli("compare", folder, "pokemon")
    assert result.code == 2
    assert "pokemon: unknown scenario 'duel'" in result.err


@pytest.mark.parametrize("target", [0.2, 0.9])
def test_tune_finds_the_value_and_writes_only_that(folder, target):
    original_files = files_in(folder)
    result = cli_json("tune", folder, "duel", SLIME_HP, "--target", target)
    assert files_in(folder) == original_files
    assert result["confirmed"] not in [point["win_rate"] for point in result["tried"]]  # it used fresh seeds

    assert cli("tune", folder, "duel", SLIME_HP, "--target", f"{target:.0%}", "--write").code == 0
    assert (folder / "pack.toml").read_text("utf-8") == with_slime_hp(result["value"])
    assert simulated_win_rate(folder, "-n", 2000, "--seed", 77) == pytest.approx(target, abs=0.04)


def test_tune_says_when_the_number_does_not_matter(folder):
    original_files = files_in(folder)
    result = cli("tune", folder, "duel", "units.hero.stats.speed", "--target", 0.2, "--write", "-n", 200)
    assert result.code == 1
    assert files_in(folder) == original_files
    assert "No value" in result.out
    assert "for every value from 0 to 505" in result.out


def test_tune_says_when_the_rate_jumps_over_the_target(tmp_path):
    without_luck = write_pack(tmp_path / "pack")
    result = cli_json("tune", without_luck, "duel", SLIME_HP, "--target", 0.5, "-n", 50, code=1)
    assert result["reason"].startswith("it goes from 100.0% at 12 to 0.0% at 13")


def test_tune_takes_fractions_list_items_and_stats_left_to_their_default(folder):
    replace_in_file(folder / "pack.toml", 'power = "roll(1, 9)"', 'power = "roll(1, 9) * user.attack * 3"')
    replace_in_file(folder / "pack.toml", '["slime"]', '[{ unit = "slime", hp = 40 }]')
    options_by_key = {"units.hero.stats.attack": ["--step", 0.01], "scenarios.duel.sides[1].team.0.hp": []}
    for key, options in options_by_key.items():
        target = simulated_win_rate(folder) + 0.12
        assert cli_json("tune", folder, "duel", key, "--target", target, "--write", *options)["written"]
        assert simulated_win_rate(folder) == pytest.approx(target, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("duel units.slim.stats.hp --target 0.5", f"did you mean '{SLIME_HP}'"),
        ("duel slime.hp --target 0.5", SLIME_HP),
        ("duel actions.punch.power --target 0.5", "a formula"),
        ("duel units.slime --target 0.5", "no single number"),
        (f"campaign {SLIME_HP} --target 0.5", "has no campaign"),
        (f"duel {SLIME_HP} --target 60", "write 60%"),
        (f"duel {SLIME_HP} --target 0.5 --step 0", "step"),
    ],
)
def test_tune_refuses_bad_input(folder, arguments, cause):
    result = cli("tune", folder, *arguments.split())
    assert result.code == 2
    assert cause in result.err


def test_a_bundled_pack_is_never_written():
    result = cli("tune", "monsters", "clearic", "units.fiteme.stats.hp", "--target", 0.5, "--write")
    assert result.code == 2
    assert "--from monsters" in result.err


def test_long_battles_get_a_full_confirmation(tmp_path):
    long_game = with_slime_hp(800).replace("hp = 40, speed", "hp = 800, speed")
    result = cli_json("tune", write_pack(tmp_path / "long", long_game), "duel", SLIME_HP, "-n", 200, "--target", 0.5)
    assert result["games"] == 600
    assert result["confirmed"]["high"] - result["confirmed"]["low"] < 0.081


@pytest.mark.parametrize("seed", range(4))
def test_tune_goes_on_when_only_its_confirmation_misses(folder, seed):
    """Five games a value are far too few, so some seeds lead the search astray."""
    result = cli("tune", folder, "duel", SLIME_HP, "--target", "50%", "-n", 5, "--workers", 1, "--seed", seed)
    assert result.code == 0


def test_a_sweep_draws_the_curve(folder, tmp_path):
    page_file = tmp_path / "curve.html"
    result = cli_json("tune", folder, "duel", SLIME_HP, "--sweep", "0:200", "--step", 50, "-n", 60, "--html", page_file)
    values = [point["value"] for point in result["tried"]]
    win_rates = [point["win_rate"]["value"] for point in result["tried"]]
    assert values[-4:] == [50, 100, 150, 200]
    assert win_rates == sorted(win_rates, reverse=True)
    assert win_rates[0] > win_rates[-1]
    assert "<svg" in page_file.read_text(encoding="utf-8")


@pytest.mark.parametrize("options", [[], ["--sweep", "9:1"], ["--sweep", "x"], ["--sweep", "1:9", "--write"]])
def test_a_bad_sweep_is_refused(folder, options):
    assert cli("tune", folder, "duel", SLIME_HP, *options).code == 2
