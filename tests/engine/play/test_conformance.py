"""What must hold for every scenario of every pack."""

import json
import pickle
import random

import pytest
from support import EXAMPLES, GAMES

import duelkit
from duelkit import Battle, IllegalChoice, Option
from duelkit.agents import play_out, seat_agents
from duelkit.agents.registry import BUILT_IN
from duelkit.engine.mechanics.appearance import describe
from duelkit.engine.mechanics.positions import lineup_of
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.snapshot import snapshot
from duelkit.storage.replays import Recorder, read_replay
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.narrator import Narrator
from duelkit.workshop.copying import STARTER

AGENTS = ["search:12" if name == "search" else name for name in BUILT_IN]
PACKS = {game: duelkit.load(game) for game in GAMES}
PACKS |= {folder.name: duelkit.load(folder) for folder in (STARTER, EXAMPLES / "barrow", EXAMPLES / "spire")}
CASES = [(game, scenario) for game, pack in PACKS.items() for scenario in pack.scenarios]


@pytest.fixture(params=CASES, ids="-".join)
def case(request):
    game, scenario = request.param
    return PACKS[game], scenario


def positions(case, seeds=3):
    """Every position of a few random battles."""
    for seed in range(seeds):
        battle, chooser = case[0].battle(case[1], seed), random.Random(seed)
        while battle.outcome is None:
            yield battle
            battle.choose(chooser.choice(battle.request.options))


def finish(battle, seed=0):
    chooser, events = random.Random(seed), []
    while battle.outcome is None:
        events += battle.choose(chooser.choice(battle.request.options))
    return events


def test_every_offered_option_works(case):
    for battle in positions(case):
        assert len(set(battle.request.options)) == len(battle.request.options) > 0
        for option in battle.request.options:
            trial = battle.copy()
            trial.choose(option)
            assert (trial.request is None) != (trial.outcome is None)
            assert all(0 <= f.hp <= f.max_hp and f.standing == (f.hp > 0) for f in trial.fighters)
            assert trial.lineup == lineup_of(trial)


def test_the_menu_holds_exactly_the_options(case):
    for battle in positions(case):
        menu = battle.menu()
        assert {option for entry in menu for option in entry.options} == set(battle.request.options)
        assert all(bool(entry.options) != bool(entry.refusal) for entry in menu)


@pytest.mark.parametrize("agent", AGENTS)
def test_battles_end_well_before_the_cap(case, agent):
    for seed in range(1 if agent.startswith("search") else 10):
        battle = case[0].battle(case[1], seed, events=False)
        assert play_out(battle, seat_agents([agent] * len(battle.roster.seat_sides), seed)).rounds < 300


def test_an_illegal_choice_changes_nothing(case):
    battle = case[0].battle(case[1])
    before = snapshot(battle)
    for choice in (Option("nonsense"), Option(battle.request.options[0].action, 99), None, "attack", 0):
        with pytest.raises(IllegalChoice, match="Choose from"):
            battle.choose(choice)
    assert snapshot(battle) == before
    finish(battle)
    with pytest.raises(IllegalChoice, match="over"):
        battle.choose(Option("wait"))


def test_copies_are_exact_and_independent(case):
    for battle in positions(case, seeds=1):
        before, first, second = snapshot(battle), battle.copy(), battle.copy()
        assert snapshot(first) == before
        assert finish(first) == finish(second)
        assert snapshot(battle) == before


def test_a_saved_battle_continues_the_same(case):
    for battle in positions(case, seeds=2):
        resumed = Battle.resume(battle.roster, json.loads(json.dumps(snapshot(battle))))
        assert resumed.request == battle.request
        assert finish(resumed) == finish(battle.copy())


def test_a_battle_can_be_pickled(case):
    battle = case[0].battle(case[1], 3)
    battle.choose(battle.request.options[0])
    assert finish(pickle.loads(pickle.dumps(battle))) == finish(battle)


def test_events_do_not_change_the_battle(case):
    for seed in range(10):
        loud, quiet = case[0].battle(case[1], seed), case[0].battle(case[1], seed, events=False)
        assert finish(loud, seed)
        assert finish(quiet, seed) == []
        assert snapshot(loud) == snapshot(quiet)


def test_a_replay_gives_the_same_events(case, tmp_path):
    pack, recorder, chooser = case[0], Recorder(case[0].battle(case[1], 5)), random.Random(5)
    while recorder.battle.outcome is None:
        recorder.choose(chooser.choice(recorder.battle.request.options))
    recorder.save(tmp_path / "r.json", pack.id, pack.digest)
    replay = read_replay(tmp_path / "r.json")
    assert replay.events == recorder.events
    assert replay.first_difference(pack.rules) is None


def test_events_alone_rebuild_the_board(case):
    for seed in range(10):
        battle, chooser = case[0].battle(case[1], seed), random.Random(seed)
        narrator = Narrator(case[0], battle.opening[0])
        narrator.narrate(battle.opening)
        while battle.outcome is None:
            for beat in narrator.narrate(battle.choose(chooser.choice(battle.request.options))):
                assert "{" not in beat.text + beat.detail
            real = Board.of(case[0], describe(battle))
            assert narrator.board.pools == real.pools
            for shown, actual in zip(narrator.board.fighters, real.fighters, strict=True):
                assert (shown.hp, shown.traits, shown.slot, shown.name, shown.plan) == (
                    actual.hp, actual.traits, actual.slot, actual.name, actual.plan
                )  # fmt: skip


def test_looking_draws_nothing(case):
    for battle in positions(case, seeds=1):
        before, request = snapshot(battle), battle.request
        battle.menu()
        for option in request.options:
            forecast(battle, request.actor, option)
        finish(battle.observe(request.seat).sample(seed=1))
        for agent in seat_agents(AGENTS, 0):
            assert agent.choose(battle.observe(request.seat)) in request.options
        assert snapshot(battle) == before


def test_an_observation_hides_the_dice(case):
    for battle in positions(case, seeds=1):
        other = battle.copy()
        other.dice.state, other.seed = battle.dice.state + 1, 99
        seat = battle.request.seat
        assert snapshot(battle.observe(seat).sample(4)) == snapshot(other.observe(seat).sample(4))
        assert battle.observe(seat).sample(4).dice.state != battle.observe(seat).sample(5).dice.state
        assert battle.observe(seat).sample(4).request == battle.request


def test_an_observation_hides_a_sealed_choice():
    start = duelkit.load("pokemon").battle("benchmark")
    views = []
    for option in start.request.options:
        battle = start.copy()
        assert battle.choose(option) == []
        assert battle.observe(0).sample(1).fighters[0].plan == option
        assert battle.observe(1).fighters[0].plan is None
        assert battle.observe(0).request is None
        views.append([snapshot(battle.observe(1).sample(seed)) for seed in range(40)])
    assert all(view == views[0] for view in views)
    assert {tuple(view["fighters"][0]["plan"]) for view in views[0]} == set(start.request.options)


def test_forecasts_do_not_depend_on_earlier_battles(case):
    for battle in positions(case, seeds=2):
        cold = pickle.loads(pickle.dumps(battle)) if battle.decisions % 12 == 5 else None  # its rules are compiled anew
        for option in battle.request.options:
            warm = forecast(battle, battle.request.actor, option)
            assert cold is None or warm == forecast(cold, battle.request.actor, option)
