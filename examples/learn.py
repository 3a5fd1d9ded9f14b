"""Learns to beat `random` at Pokémon by policy gradient (REINFORCE), with NumPy alone. Needs the `rl` extra.

Run it with `python examples/learn.py`, or give it a number of training battles.

The policy is linear. Each action has a row of weights, which gives it a score for an observation, and a softmax turns
the scores of the legal actions into probabilities.
"""

import sys
from typing import NamedTuple

import numpy as np
from gymnasium import Env

from duelkit.lab import gym_env

TRAINING_BATTLES = 4000
TEST_BATTLES = 400
LEARNING_RATE = 0.01
BASELINE_RATE = 0.02  # how quickly the running average of the rewards follows new ones


class Episode(NamedTuple):
    """What is learnt from one battle."""

    reward: float  # above 0 for a win
    gradient: np.ndarray  # of the log probability of all its choices, with respect to the weights


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn scores into probabilities."""
    exponentials = np.exp(scores - scores.max())  # shifted so that they cannot overflow
    return exponentials / exponentials.sum()


def play_episode(env: Env, weights: np.ndarray, rng: np.random.Generator) -> Episode:
    """Play one battle by the policy that these weights give."""
    observation, info = env.reset()
    gradient = np.zeros_like(weights)
    while True:
        legal_actions = np.flatnonzero(info["action_mask"])
        probabilities = softmax(weights[legal_actions] @ observation)
        action = rng.choice(legal_actions, p=probabilities)
        chosen_one_hot = (legal_actions == action).astype(float)
        gradient[legal_actions] += np.outer(chosen_one_hot - probabilities, observation)
        observation, reward, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return Episode(float(reward), gradient)


def measure_win_rate(env: Env, weights: np.ndarray, rng: np.random.Generator) -> float:
    """The share of some test battles that the policy wins."""
    rewards = [play_episode(env, weights, rng).reward for _ in range(TEST_BATTLES)]
    wins = [reward for reward in rewards if reward > 0]
    return len(wins) / TEST_BATTLES


def learn(battles: int = TRAINING_BATTLES) -> tuple[float, float]:
    """Train a policy from nothing, and return its win rates before and after."""
    env = gym_env("pokemon", "mirror", opponent="random")
    env.reset(seed=0)
    rng = np.random.default_rng(0)
    weights = np.zeros((env.action_space.n, env.observation_space.shape[0]))
    win_rate_before = measure_win_rate(env, weights, rng)

    baseline = 0.0  # the average reward of late; only doing better or worse than this changes the policy
    for _ in range(battles):
        episode = play_episode(env, weights, rng)
        advantage = episode.reward - baseline
        weights += LEARNING_RATE * advantage * episode.gradient
        baseline += BASELINE_RATE * advantage
    return win_rate_before, measure_win_rate(env, weights, rng)


if __name__ == "__main__":
    training_battles = int(sys.argv[1]) if len(sys.argv) > 1 else TRAINING_BATTLES
    before, after = learn(training_battles)
    print(f"Against random, over {TEST_BATTLES} battles: {before:.0%} won before training, and {after:.0%} after.")
