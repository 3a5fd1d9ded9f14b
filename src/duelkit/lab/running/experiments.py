"""Experiments: generators that ask for games to be played, look at the results, and decide what to play next.

An experiment yields a list of work, is sent a tally for each item, and in the end returns its conclusion. One uses
another with `yield from`, much as a coroutine uses `await`:

    def screen_then_confirm(job: Job) -> Experiment[bool]:
        first = yield from play(job, range(10))
        if not looks_promising(first):
            return False
        second = yield from play(job, range(10, 200))
        return looks_promising(second)

`together` runs several in lockstep. So each reads as straight code, while the workers always have plenty to do.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import Job, Work
from duelkit.lab.running.workers import Workers

T = TypeVar("T")
Experiment = Generator[list[Work], list[Tally], T]


def play(job: Job, games: range) -> Experiment[Tally]:
    """Ask for some games of one job, and return their tally."""
    (tally,) = yield [Work(job, games)]
    return tally


def together(experiments: Iterable[Experiment[T]]) -> Experiment[list[T]]:
    """Run experiments in lockstep, and return their conclusions in the order given.

    Each step advances every unfinished experiment to its next request, and asks for all their games at once.
    """
    unfinished = dict(enumerate(experiments))
    replies: dict[int, list[Tally]] = {}
    conclusions: dict[int, T] = {}
    while True:
        requests: dict[int, list[Work]] = {}
        for index, experiment in list(unfinished.items()):
            try:
                requests[index] = experiment.send(replies[index]) if index in replies else next(experiment)
            except StopIteration as stop:
                conclusions[index] = stop.value
                del unfinished[index]
        if not unfinished:
            return [conclusions[index] for index in sorted(conclusions)]
        replies = yield from _request_all(requests)


def _request_all(requests: dict[int, list[Work]]) -> Experiment[dict[int, list[Tally]]]:
    """Merge several experiments' requests into one, and split the reply between them."""
    merged: list[Work] = []
    for request in requests.values():
        merged += request
    tallies = yield merged
    unclaimed = iter(tallies)
    return {index: [next(unclaimed) for _ in request] for index, request in requests.items()}


def run_experiment(experiment: Experiment[T], workers: Workers) -> T:
    """Play all that an experiment asks for, and return its conclusion. The same work is never played twice.

    After Ctrl-C every new tally is empty, so the experiment runs on to its end with what it already knew.
    """
    results: dict[Work, Tally] = {}
    try:
        request = next(experiment)
        while True:
            new_work = [work for work in dict.fromkeys(request) if work not in results]
            results.update(zip(new_work, workers.run(new_work), strict=True))
            request = experiment.send([results[work] for work in request])
    except StopIteration as stop:
        conclusion: T = stop.value
        return conclusion
