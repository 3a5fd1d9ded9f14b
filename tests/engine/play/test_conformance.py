"""What must hold for every scenario of every pack."""

import json
import pickle
import random
from typing import NamedTuple

import pytest
from support import EXAMPLES, GAMES

import duelkit
from duelkit import Battle, IllegalChoice, Option
from duelkit.agents import play_out, seat_agents
from duelkit.agents.registry import BUILT_IN_AGENTS
from duelkit.engine.mechanics.descriptions import describe_battle
from duelkit.engine.mechanics.positions import lineup_mask
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.snapshot import snapshot
from duelkit.storage.replays import Recorder, read_replay
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.narrator import Narrator
from duelkit.workshop.copying import STARTER

AGENTS = ["search:12" if name == "search" else name for name in BUILT_IN_AGENTS]  # a short search, for speed


class Case(NamedTuple):
    """One scenario of one pack."""

    pack: duelkit.Pack
    scenario: str

    def battle(self, seed=0, events=True):
        """Start a battle of the scenario."""
        return self.pack.battle(self.scenario, seed, events=events)


def all_cases():
    """A test parameter for each scenario of the bundled games, the starter pack and two examples."""
    packs = {game: duelkit.load(game) for game in GAMES}
    for folder in (STARTER, EXAMPLES / "barrow", EXAMPLES / "spire"):
        packs[folder.name] = duelkit.load(folder)
    cases = []
    for name, pack in packs.items():
        for scenario in pack.scenarios:
            cases.append(pytest.param(Case(pack, scenario), id=f"{name}-{scenario}"))
    return cases


@pytest.fixture(params=all_cases())
def case(request):
    """Each `Case` in turn."""
    return request.param


def random_positions(case, battles=3):
    """Play a few battles at random, and yield the battle at each request."""
    for seed in range(battles):
        battle = case.battle(seed)
        chooser = random.Random(seed)
        while battle.outcome is None:
            yield battle
            battle.choose(chooser.choice(battle.request.options))


def play_to_end(battle, seed=0):
    """Choose at random until the battle is over, and return the events."""
    chooser = random.Random(seed)
    events = []
    while battle.outcome is None:
        events += battle.choose(chooser.choice(battle.request.options))
    return events


def pickled_copy(battle):
    """The battle after a round trip through pickle, which compiles its rules anew, with empty caches."""
    return pickle.loads(pickle.dumps(battle))


def assert_is_consistent(battle):
    """Check the invariants that hold between any two choices."""
    assert (battle.request is None) != (battle.outcome is None)
    assert battle.lineup == lineup_mask(battle)
    for fighter in battle.fighters:
        assert 0 <= fighter.hp <= fighter.max_hp
        assert fighter.standing == (fighter.hp > 0)


def test_every_offered_option_works(case):
    for battle in random_positions(case):
        options = battle.request.options
        assert len(options) > 0
        assert len(set(options)) == len(options)
        for option in options:
            trial = battle.copy()
            trial.choose(option)
            assert_is_consistent(trial)


def test_the_menu_holds_exactly_the_options(case):
    for battle in random_positions(case):
        listed = set()
        for entry in battle.menu():
            listed.update(entry.options)
            assert bool(entry.options) != bool(entry.refusal)
        assert listed == set(battle.request.options)


@pytest.mark.parametrize("agent", AGENTS)
def test_battles_end_well_before_the_cap(case, agent):
    battles = 1 if agent.startswith("search") else 10
    for seed in range(battles):
        battle = case.battle(seed, events=False)
        agents = seat_agents([agent] * len(battle.roster.seat_sides), seed)
        assert play_out(battle, agents).rounds < 300


def test_an_illegal_choice_changes_nothing(case):
    battle = case.battle()
    before = snapshot(battle)
    bad_target = Option(battle.request.options[0].action, 99)
    for choice in (Option("nonsense"), bad_target, None, "attack", 0):
        with pytest.raises(IllegalChoice, match="Choose from"):
            battle.choose(choice)
    assert snapshot(battle) == before

    play_to_end(battle)
    with pytest.raises(IllegalChoice, match="over"):
        battle.choose(Option("wait"))


def test_copies_are_exact_and_independent(case):
    for battle in random_positions(case, battles=1):
        before = snapshot(battle)
        first = battle.copy()
        second = battle.copy()
        assert snapshot(first) == before
        assert play_to_end(first) == play_to_end(second)
        assert snapshot(battle) == before


def test_a_saved_battle_continues_the_same(case):
    for battle in random_positions(case, battles=2):
        saved = json.dumps(snapshot(battle))
        resumed = Battle.resume(battle.roster, json.loads(saved))
        assert resumed.request == battle.request
        assert play_to_end(resumed) == play_to_end(battle.copy())


def test_a_battle_can_be_pickled(case):
    battle = case.battle(seed=3)
    battle.choose(battle.request.options[0])
    assert play_to_end(pickled_copy(battle)) == play_to_end(battle)


def test_events_do_not_change_the_battle(case):
    for seed in range(10):
        with_events = case.battle(seed)
        without_events = case.battle(seed, events=False)
        assert play_to_end(with_events, seed) != []
        assert play_to_end(without_events, seed) == []
        assert snapshot(with_events) == snapshot(without_events)


def test_a_replay_gives_the_same_events(case, tmp_path):
    recorder = Recorder(case.battle(seed=5))
    chooser = random.Random(5)
    while recorder.battle.outcome is None:
        recorder.choose(chooser.choice(recorder.battle.request.options))
    recorder.save(tmp_path / "replay.json", case.pack.id, case.pack.digest)

    replay = read_replay(tmp_path / "replay.json")
    assert replay.events == recorder.events
    assert replay.first_difference(case.pack.rules) is None


def assert_boards_match(shown: Board, actual: Board):
    """Check a board that was built up from events against one that was made from the battle itself."""
    assert shown.pools == actual.pools
    for shown_fighter, actual_fighter in zip(shown.fighters, actual.fighters, strict=True):
        assert shown_fighter.hp == actual_fighter.hp
        assert shown_fighter.traits == actual_fighter.traits
        assert shown_fighter.slot == actual_fighter.slot
        assert shown_fighter.name == actual_fighter.name
        assert shown_fighter.plan == actual_fighter.plan


def test_events_alone_rebuild_the_board(case):
    for seed in range(10):
        battle = case.battle(seed)
        chooser = random.Random(seed)
        narrator = Narrator(case.pack, battle.opening[0])
        narrator.narrate(battle.opening)
        while battle.outcome is None:
            events = battle.choose(chooser.choice(battle.request.options))
            for beat in narrator.narrate(events):
                assert "{" not in beat.text + beat.detail  # no blank was left unfilled
            assert_boards_match(narrator.board, Board.from_event(case.pack, describe_battle(battle)))


def test_looking_at_a_battle_changes_nothing(case):
    for battle in random_positions(case, battles=1):
        before = snapshot(battle)
        request = battle.request
        battle.menu()
        for option in request.options:
            forecast(battle, request.actor, option)
        play_to_end(battle.observe(request.seat).sample(seed=1))
        for agent in seat_agents(AGENTS, 0):
            assert agent.choose(battle.observe(request.seat)) in request.options
        assert snapshot(battle) == before


def test_an_observation_hides_the_dice(case):
    for battle in random_positions(case, battles=1):
        with_other_dice = battle.copy()
        with_other_dice.dice.state = battle.dice.state + 1
        with_other_dice.seed = 99
        seat = battle.request.seat
        sample = battle.observe(seat).sample(seed=4)
        assert snapshot(sample) == snapshot(with_other_dice.observe(seat).sample(seed=4))
        assert sample.dice.state != battle.observe(seat).sample(seed=5).dice.state
        assert sample.request == battle.request


def test_an_observation_hides_a_sealed_choice():
    start = duelkit.load("pokemon").battle("benchmark")
    enemy_samples_by_choice = []
    for option in start.request.options:
        battle = start.copy()
        assert battle.choose(option) == []
        assert battle.observe(0).sample(seed=1).fighters[0].plan == option
        assert battle.observe(0).request is None
        assert battle.observe(1).fighters[0].plan is None
        enemy_samples_by_choice.append([snapshot(battle.observe(1).sample(seed)) for seed in range(40)])

    first_samples = enemy_samples_by_choice[0]
    for samples in enemy_samples_by_choice:
        assert samples == first_samples
    guessed_plans = {Option(*sample["fighters"][0]["plan"]) for sample in first_samples}
    assert guessed_plans == set(start.request.options)


def test_forecasts_do_not_depend_on_earlier_battles(case):
    def all_forecasts(battle):
        return [forecast(battle, battle.request.actor, option) for option in battle.request.options]

    for battle in random_positions(case, battles=2):
        with_warm_caches = all_forecasts(battle)  # made at every position, to fill the caches
        if battle.decisions % 12 == 5:  # only now and then, as compiling the rules again is slow
            assert all_forecasts(pickled_copy(battle)) == with_warm_caches
