"""`tournament`, and the Elo ratings behind it."""

import pytest
from support import cli, cli_json

from duelkit.lab.measures.ratings import elo_ratings


def test_the_better_agent_is_rated_higher_with_any_workers():
    arguments = ("tournament", "pokemon", "mirror", "--agents", "random,greedy,planner", "-n", 16)
    result = cli_json(*arguments, "--workers", 1)
    assert result["games"] == 96
    assert result == cli_json(*arguments, "--workers", 2)

    ratings = result["ratings"]
    assert [rating["agent"] for rating in ratings] == ["planner", "greedy", "random"]
    assert ratings[0]["low"] > ratings[-1]["high"]
    for rating in ratings:
        assert rating["low"] <= rating["value"] <= rating["high"]  # after a clean sweep, it lies at one end
        assert rating["high"] - rating["low"] > 50


def test_playing_both_sides_cancels_an_uneven_scenario():
    first, second = cli_json("tournament", "fighter", "--agents", "greedy,greedy+attack", "-n", 10)["ratings"]
    assert abs(first["value"]) < 40
    assert abs(second["value"]) < 40


def test_three_wins_in_four_are_190_points():
    better, worse = elo_ratings(2, {(0, 1): [1.0, 0.5] * 500})
    assert better["value"] - worse["value"] == pytest.approx(191, abs=1)
    assert 5 < better["high"] - better["low"] < 20


@pytest.mark.parametrize("agents", ["greedy", "greedy,greedy", "human,greedy", "greedy,gredy"])
def test_a_bad_list_of_agents_is_refused(agents):
    assert cli("tournament", "pokemon", "--agents", agents).code == 2
