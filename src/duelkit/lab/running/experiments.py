"""Inquiries that play, look, and play on. They take their steps together, so that the workers always have plenty."""

from collections.abc import Generator, Iterable
from typing import TypeVar

from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.batches import Job
from duelkit.lab.running.workers import Workers

T = TypeVar("T")
Work = tuple[Job, range]
Experiment = Generator[list[Work], list[Tally], T]  # yields what it wants played, and is sent the tallies


def played(job: Job, games: range) -> Experiment[Tally]:
    (tally,) = yield [(job, games)]
    return tally


def together(inquiries: Iterable[Experiment[T]]) -> Experiment[list[T]]:
    running = dict(enumerate(inquiries))
    answers: dict[int, list[Tally]] = {}
    results: dict[int, T] = {}
    while True:
        wishes: dict[int, list[Work]] = {}
        for index, inquiry in running.items():
            try:
                wishes[index] = inquiry.send(answers[index]) if index in answers else next(inquiry)
            except StopIteration as end:
                results[index] = end.value
        if not (running := {index: running[index] for index in wishes}):
            return [results[index] for index in sorted(results)]
        tallies = iter((yield [work for wish in wishes.values() for work in wish]))
        answers = {index: [next(tallies) for _ in wish] for index, wish in wishes.items()}


def carry_out(inquiry: Experiment[T], workers: Workers) -> T:
    """Nothing is played twice. After Ctrl-C every tally is empty, so an inquiry ends with what it knew."""
    known: dict[Work, Tally] = {}
    try:
        wish = next(inquiry)
        while True:
            new = [work for work in dict.fromkeys(wish) if work not in known]
            known.update(zip(new, workers.run(new), strict=True))
            wish = inquiry.send([known[work] for work in wish])
    except StopIteration as end:
        result: T = end.value
        return result
