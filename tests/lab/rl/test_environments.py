"""The PettingZoo and Gymnasium environments."""

import runpy

import numpy as np
import pytest
from support import EXAMPLES, GAMES

import duelkit
from duelkit.lab import env, gym_env

# PettingZoo advises against the dict observations that its own board games use for masks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")

TIMED_ACTION = """
[traits.dazzled]
duration = 3

[actions.flash]
cooldown = 2
uses = 4
effects = { apply = "dazzled" }

[scenarios.test]
sides = [{ team = { unit = "hero", actions = ["flash", "punch"] } }, { team = "slime" }]
"""


def expected_reward(side, winner):
    """What a seat on this side should get at the end of a battle."""
    if winner is None:
        return 0
    return 1 if side == winner else -1


@pytest.mark.parametrize("name", [*GAMES, pytest.param(EXAMPLES / "spire", id="spire")])
def test_every_scenario_passes_pettingzoos_own_checks(name):
    from pettingzoo.test import api_test, seed_test

    pack = duelkit.load(name)
    for scenario in pack.scenarios:
        api_test(env(pack, scenario), num_cycles=200)
        seed_test(lambda scenario=scenario: env(pack, scenario))


@pytest.mark.parametrize("name", GAMES)
def test_every_game_passes_gymnasiums_own_checks(name):
    from gymnasium.utils.env_checker import check_env

    check_env(gym_env(name, opponent="random"), skip_render_check=True)


@pytest.mark.parametrize("name", GAMES)
def test_the_mask_is_the_request_and_the_reward_is_the_outcome(name):
    game = env(name)
    game.reset(seed=3)
    generator = np.random.default_rng(0)
    last_rewards = {}
    for agent in game.agent_iter():
        observation, reward, terminated, truncated, _ = game.last()
        last_rewards[agent] = reward
        legal_actions = np.flatnonzero(observation["action_mask"])
        if terminated or truncated:
            assert len(legal_actions) == 0
            game.step(None)
        else:
            assert {game.option(action) for action in legal_actions} == set(game.battle.request.options)
            game.step(generator.choice(legal_actions))

    winner = game.battle.outcome.winner
    seat_sides = enumerate(game.battle.roster.seat_sides)
    assert last_rewards == {f"seat_{seat}": expected_reward(side, winner) for seat, side in seat_sides}


def test_a_sealed_choice_is_not_observed_and_an_illegal_one_changes_nothing():
    game = env("pokemon", "benchmark")
    second_seats_views = set()
    for choice in range(3):
        game.reset(seed=0)
        mask = game.observe("seat_0")["action_mask"]
        illegal_actions = np.flatnonzero(mask == 0)
        with pytest.raises(duelkit.IllegalChoice):
            game.step(illegal_actions[0])
        game.step(np.flatnonzero(mask)[choice])
        second_seats_views.add(game.observe("seat_1")["observation"].tobytes())
    assert len(second_seats_views) == 1


@pytest.mark.slow
def test_the_example_learns_to_beat_random():
    learn = runpy.run_path(str(EXAMPLES / "learn.py"))["learn"]
    win_rate_before, win_rate_after = learn(800)
    assert win_rate_before < 0.55
    assert win_rate_after > 0.75


def test_cooldowns_uses_and_durations_are_observed(make_pack):
    game = env(make_pack(TIMED_ACTION), "test")
    game.reset(seed=0)
    game.step(game.encoding.action_numbers[duelkit.Option("flash", 1)])
    features = dict(zip(game.encoding.features, game.observe("seat_1")["observation"], strict=True))
    assert features["fighter_0.cooldown_flash"] == pytest.approx(0.6)
    assert features["fighter_0.uses_flash"] == pytest.approx(0.75)
    assert features["fighter_1.rounds_dazzled"] == pytest.approx(0.6)
    assert features["fighter_1.knows_flash"] == 0
