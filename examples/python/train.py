"""A policy of three numbers learns to bargain in haggle's environment. It needs `pip install openenv`.

    haggle env &
    python3 examples/python/train.py http://127.0.0.1:8000
"""

import random
import statistics
import sys
from typing import NamedTuple, Protocol, TypedDict

from openenv import GenericEnvClient  # type: ignore[import-not-found, import-untyped, unused-ignore]


class Heard(TypedDict):
    price: float


class Observation(TypedDict):
    limit: float  # This and the target come only with a reset.
    target: float
    heard: Heard


class Result(Protocol):
    observation: Observation
    reward: float
    done: bool


class Env(Protocol):
    def reset(self, *, seed: int, split: str) -> Result: ...
    def step(self, action: dict[str, str | float]) -> Result: ...


class Policy(NamedTuple):
    """Prices are on a scale from 0 at our limit to 1 at our target."""

    base: float
    of_their_offer: float
    concession: float

    def ask(self, offer: float, moves_made: int) -> float:
        return max(0, self.base + self.of_their_offer * offer - self.concession * moves_made)


def play(env: Env, policy: Policy, seed: int, split: str) -> float:
    result = env.reset(seed=seed, split=split)
    limit = result.observation["limit"]
    span = result.observation["target"] - limit
    moves_made = 0
    while not result.done:
        offer = (result.observation["heard"]["price"] - limit) / span
        ask = policy.ask(offer, moves_made)
        result = env.step({"act": "accept"} if offer >= ask else {"act": "offer", "price": round(limit + ask * span, 2)})
        moves_made += 1
    return result.reward


def score(env: Env, policy: Policy, seeds: range, split: str) -> float:
    return statistics.fmean(play(env, policy, seed, split) for seed in seeds)


def learn(env: Env, policy: Policy) -> Policy:
    """Try policies near this one on the same games, and move to the mean of the best."""
    rng = random.Random(1)
    for generation in range(10):
        spread, seeds = 0.3 * 0.8**generation, range(60 * generation, 60 * (generation + 1))
        tried = [Policy(*(rng.gauss(value, spread) for value in policy)) for _ in range(16)]
        best = sorted(tried, key=lambda candidate: -score(env, candidate, seeds, "train"))[:4]
        policy = Policy(*(statistics.fmean(values) for values in zip(*best)))
    return policy


if __name__ == "__main__":
    with GenericEnvClient(base_url=sys.argv[1]).sync() as client:
        stubborn = Policy(base=1, of_their_offer=0, concession=0)
        print(f"before, on 1,000 held-out games: {score(client, stubborn, range(1000), 'heldout'):.3f}")
        learnt = learn(client, stubborn)
        print(f"after, on 1,000 held-out games: {score(client, learnt, range(1000), 'heldout'):.3f}")
        print(learnt)
