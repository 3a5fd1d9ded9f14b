"""Learns to beat `random` at Pokémon by policy gradient (REINFORCE), with NumPy alone. Needs the `rl` extra.

Run it with `python examples/learn.py`, or give it a number of training battles.
"""

import sys

import numpy as np

from duelkit.lab import gym_env

TRAINING_BATTLES, TEST_BATTLES = 4000, 400
LEARNING_RATE = 0.01


def play(env, weights, dice):
    """One battle under a softmax policy. Gives its reward, and the gradient of the log chance of its choices."""
    observation, info = env.reset()
    gradient, over = np.zeros_like(weights), False
    while not over:
        legal = np.flatnonzero(info["action_mask"])
        scores = weights[legal] @ observation
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        action = dice.choice(legal, p=chances)
        gradient[legal] += np.outer((legal == action) - chances, observation)
        observation, reward, ended, cut_short, info = env.step(action)
        over = ended or cut_short
    return reward, gradient


def win_rate(env, weights, dice):
    return np.mean([play(env, weights, dice)[0] > 0 for _ in range(TEST_BATTLES)])


def learn(battles=TRAINING_BATTLES):
    """Gives the win rates before and after."""
    env, dice = gym_env("pokemon", "mirror", opponent="random"), np.random.default_rng(0)
    env.reset(seed=0)
    weights, usual_reward = np.zeros((env.action_space.n, env.observation_space.shape[0])), 0.0
    before = win_rate(env, weights, dice)
    for _ in range(battles):
        reward, gradient = play(env, weights, dice)
        weights += LEARNING_RATE * (reward - usual_reward) * gradient
        usual_reward += 0.02 * (reward - usual_reward)
    return before, win_rate(env, weights, dice)


if __name__ == "__main__":
    before, after = learn(*map(int, sys.argv[1:2]))
    print(f"Against random, over {TEST_BATTLES} battles: {before:.0%} won before training, and {after:.0%} after.")
