import pytest
from support import cli, cli_json

from duelkit.lab.measures.ratings import elo


def test_the_better_agent_is_rated_higher_with_any_workers():
    arguments = ("tournament", "pokemon", "mirror", "--agents", "random,greedy,planner", "-n", 16)
    result = cli_json(*arguments, "--workers", 1)
    assert [row["agent"] for row in result["ratings"]] == ["planner", "greedy", "random"]
    for row in result["ratings"]:  # after a clean sweep, the interval lies all to one side
        assert row["low"] <= row["value"] <= row["high"] > row["low"] + 50
    assert result["ratings"][0]["low"] > result["ratings"][2]["high"]
    assert (result["games"], result) == (96, cli_json(*arguments, "--workers", 2))


def test_both_seats_cancel_an_uneven_scenario():
    result = cli_json("tournament", "fighter", "--agents", "greedy,greedy+attack", "-n", 10)
    assert [abs(row["value"]) < 40 for row in result["ratings"]] == [True, True]


def test_three_wins_in_four_are_190_points():
    better, worse = elo(2, {(0, 1): [1.0, 0.5] * 500})
    assert better["value"] - worse["value"] == pytest.approx(191, abs=1)
    assert 5 < better["high"] - better["low"] < 20


@pytest.mark.parametrize("agents", ["greedy", "greedy,greedy", "human,greedy", "greedy,gredy"])
def test_a_bad_field_is_refused(agents):
    assert cli("tournament", "pokemon", "--agents", agents).code == 2
