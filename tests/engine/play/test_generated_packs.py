"""No result depends on a cache, on a save or on a copy, whatever a pack's formulas read."""

import json
import random
from collections import Counter
from itertools import chain

import pytest
from generated import FIRST_ADVANCED_SEED, generated_pack

from duelkit import Battle, make_agent
from duelkit.engine.base.cache import caching_disabled
from duelkit.engine.mechanics.descriptions import describe_battle
from duelkit.engine.mechanics.pools import pool_limit
from duelkit.engine.mechanics.positions import lineup_mask, summons_of
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot
from duelkit.lab.measures.census import Census
from duelkit.lab.measures.tally import Tally
from duelkit.lab.rl.encoding import Encoding
from duelkit.storage.replays import Recorder, read_replay
from duelkit.ui.narration.narrator import Narrator

PACK_COUNT = 100
BATTLES_PER_PACK = 2
MAX_DECISIONS = 30
MAX_AGENT_DECISIONS = 14
# The attributes in which a fighter on the narrator's board must match the battle's own description of it.
SHOWN_ATTRIBUTES = ("unit", "hp", "max_hp", "traits", "pools", "slot", "zone", "back", "piles", "unseen", "secret")


def trace(pack, seed, rebuild=None):
    """Play at random, and list all that can be seen along the way.

    If `rebuild` is given, the battle is replaced by `rebuild(battle)` before every choice.
    """
    battle = pack.battle(seed=seed)
    chooser = random.Random(seed)
    seen = []
    while battle.outcome is None and battle.decisions < MAX_DECISIONS:
        if rebuild is not None:
            battle = rebuild(battle)
        request = battle.request
        option = chooser.choice(request.options)
        seen.append(request)
        seen.append([fighter.stats for fighter in battle.fighters])
        seen.append(forecast(battle, request.actor, option))
        seen += battle.choose(option)
    seen.append(snapshot(battle))
    return seen


def save_and_resume(battle):
    """The battle after a round trip through JSON."""
    saved = json.dumps(snapshot(battle))
    return Battle.resume(battle.roster, json.loads(saved))


@pytest.mark.parametrize("pack_seed", range(PACK_COUNT))
def test_caches_saves_and_copies_change_nothing(pack_seed):
    cached_pack = generated_pack(pack_seed)
    uncached_pack = generated_pack(pack_seed)
    for seed in range(BATTLES_PER_PACK):
        with caching_disabled():
            expected = trace(uncached_pack, seed)
            assert trace(uncached_pack, seed, rebuild=save_and_resume) == expected
        assert trace(cached_pack, seed) == expected
        assert trace(cached_pack, seed, rebuild=save_and_resume) == expected
        assert trace(cached_pack, seed, rebuild=Battle.copy) == expected


@pytest.mark.parametrize("pack_seed", range(PACK_COUNT))
def test_switching_off_unused_features_changes_nothing(pack_seed):
    pack = generated_pack(pack_seed)
    battle = pack.battle(seed=5)
    with_all_features = Battle.start(Roster(pack.rules, battle.roster.scenario), seed=5)
    assert with_all_features.features is pack.rules.features
    assert battle.opening == with_all_features.opening

    chooser = random.Random(5)
    while battle.outcome is None and battle.decisions < MAX_DECISIONS:
        assert battle.request == with_all_features.request
        option = chooser.choice(battle.request.options)
        assert battle.choose(option) == with_all_features.choose(option)


def count_cards(piles):
    """How many copies of each card there are in all these piles."""
    return Counter(chain.from_iterable(piles))


def deck_contents(battle):
    """The cards in each deck, by its owner: ("side", index) or ("fighter", index)."""
    decks = {}
    for side, piles in enumerate(battle.extras.piles):
        if piles is not None:
            decks["side", side] = count_cards(piles)
    for fighter in battle.fighters:
        if fighter.extras.piles is not None:
            decks["fighter", fighter.index] = count_cards(fighter.extras.piles)
    return decks


def add_new_cards(decks, battle, events):
    """Update `deck_contents` for the only two ways in which a deck may change: a summon, and cards that are added."""
    for event in events:
        if event.kind == "joined":
            decks.pop(("fighter", event.target), None)  # it may reuse the index of a summon that had a deck
            if event.state.piles:
                decks["fighter", event.target] = count_cards(event.state.piles.values())
        elif event.kind == "cards_moved" and not event.source:
            owner = ("side", battle.fighters[event.target].side) if event.shared else ("fighter", event.target)
            decks[owner].update(event.cards)


def assert_within_limits(battle):
    """Check health, hands, pools and summons against their bounds."""
    ruleset = battle.rules.ruleset
    assert battle.lineup == lineup_mask(battle)
    for fighter in battle.fighters:
        assert 0 <= fighter.hp <= fighter.max_hp
        assert fighter.standing == (fighter.hp > 0)
        assert battle.cards_in_hand(fighter) <= ruleset.cards.max_hand
        for pool, value in (fighter.pools | battle.pools[fighter.side]).items():
            assert 0 <= value <= pool_limit(battle, fighter, pool)
    for side in range(2):
        assert len(summons_of(battle, side)) <= ruleset.max_summons


def assert_board_shows(battle, narrator: Narrator):
    """Check the board that the narrator has built up from events against the battle itself."""
    board = narrator.board
    actual = describe_battle(battle)
    assert sorted(board.conditions, key=str) == sorted(actual.places, key=str)
    assert list(board.piles) == (actual.piles or [{}, {}])
    for shown_fighter, actual_fighter in zip(board.fighters, actual.fighters, strict=True):
        for attribute in SHOWN_ATTRIBUTES:
            assert getattr(shown_fighter, attribute) == getattr(actual_fighter, attribute), attribute


@pytest.mark.parametrize("pack_seed", range(PACK_COUNT))
def test_limits_hold_the_board_keeps_up_and_no_card_is_lost(pack_seed):
    pack = generated_pack(pack_seed)
    for seed in range(BATTLES_PER_PACK):
        battle = pack.battle(seed=seed)
        chooser = random.Random(seed)
        narrator = Narrator(pack, battle.opening[0])
        narrator.narrate(battle.opening)
        while battle.outcome is None:
            assert_within_limits(battle)
            assert_board_shows(battle, narrator)
            expected_decks = deck_contents(battle)
            events = battle.choose(chooser.choice(battle.request.options))
            narrator.narrate(events)
            add_new_cards(expected_decks, battle, events)
            assert deck_contents(battle) == expected_decks


@pytest.mark.parametrize("pack_seed", range(FIRST_ADVANCED_SEED, PACK_COUNT, 2))
def test_agents_encodings_and_replays_handle_any_pack(pack_seed, tmp_path):
    pack = generated_pack(pack_seed)
    encoding = Encoding(pack, "mixed")
    recorder = Recorder(pack.battle(seed=1))
    battle = recorder.battle
    first_agent = "greedy" if pack_seed % 4 == 0 else "planner"
    agents = [make_agent(first_agent), make_agent("search:4")]
    while battle.request is not None and battle.decisions < MAX_AGENT_DECISIONS:
        request = battle.request
        encoded = encoding.observation(battle, request.seat)
        assert len(encoded) == len(encoding.features)
        assert abs(encoded).max() <= 1
        assert encoding.mask(battle, request.seat).sum() == len(set(request.options))
        other_seats_sample = battle.observe(1 - request.seat).sample(seed=3)
        assert other_seats_sample.copy().advance() == []
        recorder.choose(agents[request.seat].choose(battle.observe(request.seat)))

    recorder.save(tmp_path / "replay.json", pack.id, pack.digest)
    replay = read_replay(tmp_path / "replay.json")
    replay.check_ids(pack.rules)
    assert replay.first_difference(pack.rules) is None


@pytest.mark.parametrize("pack_seed", range(FIRST_ADVANCED_SEED, PACK_COUNT, 2))
def test_the_census_handles_any_pack(pack_seed):
    census = Census(generated_pack(pack_seed).battle(seed=2))
    chooser = random.Random(2)
    while census.battle.request is not None:
        census.choose(chooser.choice(census.battle.request.options))
    tally = Tally()
    census.close(tally.counts)
    assert any(key[-1] == "battles" for key in tally.counts)
