import runpy

import numpy as np
import pytest
from support import EXAMPLES, GAMES

import duelkit
from duelkit.lab import env, gym_env

# PettingZoo advises against the dict observations that its own board games use for masks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")


@pytest.mark.parametrize("pack", [*GAMES, EXAMPLES / "spire"], ids=lambda game: getattr(game, "name", game))
def test_pettingzoos_own_checks(pack):
    from pettingzoo.test import api_test, seed_test

    for scenario in (loaded := duelkit.load(pack)).scenarios:
        api_test(env(loaded, scenario), num_cycles=200)
        seed_test(lambda scenario=scenario: env(loaded, scenario))


@pytest.mark.parametrize("pack", GAMES)
def test_gymnasiums_own_checks(pack):
    from gymnasium.utils.env_checker import check_env

    check_env(gym_env(pack, opponent="random"), skip_render_check=True)


@pytest.mark.parametrize("pack", GAMES)
def test_the_mask_is_the_request_and_the_reward_is_the_outcome(pack):
    game, dice, rewards = env(pack), np.random.default_rng(0), {}
    game.reset(seed=3)
    for agent in game.agent_iter():
        seen, rewards[agent], ended, cut_short, _ = game.last()
        legal = np.flatnonzero(seen["action_mask"])
        assert {game.option(number) for number in legal} == set(
            () if ended or cut_short else game.battle.request.options
        )
        game.step(dice.choice(legal) if len(legal) else None)
    winner, sides = game.battle.outcome.winner, game.battle.roster.seat_sides
    assert rewards == {
        f"seat_{n}": 0 if winner is None else 1 if side == winner else -1 for n, side in enumerate(sides)
    }


def test_a_sealed_choice_is_not_observed_and_an_illegal_one_changes_nothing():
    game, views = env("pokemon", "benchmark"), set()
    for index in range(3):
        game.reset(seed=0)
        mask = game.observe("seat_0")["action_mask"]
        with pytest.raises(duelkit.IllegalChoice):
            game.step(np.flatnonzero(mask == 0)[0])
        game.step(np.flatnonzero(mask)[index])
        views.add(game.observe("seat_1")["observation"].tobytes())
    assert len(views) == 1


@pytest.mark.slow
def test_the_example_learns_to_beat_random():
    before, after = runpy.run_path(str(EXAMPLES / "learn.py"))["learn"](800)
    assert before < 0.55 < 0.75 < after


def test_cooldowns_uses_and_durations_are_observed(make_pack):
    more = """
    [traits.dazzled]
    duration = 3
    [actions.flash]
    cooldown = 2
    uses = 4
    effects = { apply = "dazzled" }
    [scenarios.test]
    sides = [{ team = { unit = "hero", actions = ["flash", "punch"] } }, { team = "slime" }]
    """
    game = env(make_pack(more), "test")
    game.reset(seed=0)
    game.step(game.encoding.numbers[duelkit.Option("flash", 1)])
    seen = dict(zip(game.encoding.features, game.observe("seat_1")["observation"], strict=True))
    names = ("fighter_0.cooldown_flash", "fighter_0.uses_flash", "fighter_1.rounds_dazzled", "fighter_1.knows_flash")
    assert [seen[name] for name in names] == pytest.approx([0.6, 0.75, 0.6, 0])
