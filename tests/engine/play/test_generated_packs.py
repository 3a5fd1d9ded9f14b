"""No result depends on a cache, on a save or on a copy, whatever a pack's formulas read."""

import json
import random
from collections import Counter

import pytest
from generated import MIXED, generated_pack

from duelkit import Battle, make_agent
from duelkit.engine.base.cache import caching_disabled
from duelkit.engine.mechanics.appearance import describe
from duelkit.engine.mechanics.pools import pool_limit
from duelkit.engine.mechanics.positions import lineup_of, summons_of
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot
from duelkit.lab.measures.census import Census
from duelkit.lab.measures.tally import Tally
from duelkit.lab.rl.encoding import Encoding
from duelkit.storage.replays import Recorder, read_replay
from duelkit.ui.narration.narrator import Narrator

PACKS, BATTLES, DECISIONS = 100, 2, 30


def story(pack, seed, between=lambda battle: battle):
    """All that can be seen at each request. `between` may put another battle in its place."""
    battle, chooser, seen = pack.battle(seed=seed), random.Random(seed), []
    while battle.outcome is None and battle.decisions < DECISIONS:
        battle = between(battle)
        request = battle.request
        option = chooser.choice(request.options)
        seen += [request, [fighter.stats for fighter in battle.fighters], forecast(battle, request.actor, option)]
        seen += battle.choose(option)
    return [*seen, snapshot(battle)]


def resumed(battle):
    return Battle.resume(battle.roster, json.loads(json.dumps(snapshot(battle))))


@pytest.mark.parametrize("number", range(PACKS))
def test_caches_saves_and_copies_change_nothing(number):
    cached, uncached = generated_pack(number), generated_pack(number)
    for seed in range(BATTLES):
        with caching_disabled():
            expected = story(uncached, seed)
            assert story(uncached, seed, resumed) == expected
        assert story(cached, seed) == expected
        assert story(cached, seed, resumed) == expected
        assert story(cached, seed, Battle.copy) == expected


@pytest.mark.parametrize("number", range(PACKS))
def test_a_battle_needs_no_feature_that_its_fighters_cannot_reach(number):
    pack = generated_pack(number)
    lean = pack.battle(seed=5)
    full, chooser = Battle.start(Roster(pack.rules, lean.roster.scenario), seed=5), random.Random(5)
    assert (full.features is pack.rules.features, lean.opening) == (True, full.opening)
    while lean.outcome is None and lean.decisions < DECISIONS:
        assert lean.request == full.request
        option = chooser.choice(lean.request.options)
        assert lean.choose(option) == full.choose(option)


def cards_in(battle):
    """How many each deck holds, by the index of its fighter or, below 0, of its side."""
    decks = {-1 - side: piles for side, piles in enumerate(battle.commons.piles)}
    decks |= {fighter.index: fighter.notes.piles for fighter in battle.fighters}
    return {owner: Counter(card for pile in piles for card in pile) for owner, piles in decks.items() if piles}


def check_state(battle, board):
    real, ruleset = describe(battle), battle.rules.ruleset
    assert battle.lineup == lineup_of(battle)
    assert sorted(board.places, key=str) == sorted(real.places, key=str)
    assert list(board.piles) == (real.piles or [{}, {}])
    for fighter, shown, state in zip(battle.fighters, board.fighters, real.fighters, strict=True):
        assert 0 <= fighter.hp <= fighter.max_hp
        assert fighter.standing == (fighter.hp > 0)
        assert battle.cards_in_hand(fighter) <= ruleset.cards.max_hand
        for name, count in (fighter.pools | battle.pools[fighter.side]).items():
            assert 0 <= count <= pool_limit(battle, fighter, name)
        for part in ("unit", "hp", "max_hp", "traits", "pools", "slot", "zone", "back", "piles", "unseen", "secret"):
            assert getattr(shown, part) == getattr(state, part), part
    for side in (0, 1):
        assert len(summons_of(battle, side)) <= ruleset.max_summons


@pytest.mark.parametrize("number", range(PACKS))
def test_what_always_holds(number):
    pack = generated_pack(number)
    for seed in range(BATTLES):
        battle, chooser = pack.battle(seed=seed), random.Random(seed)
        narrator = Narrator(pack, battle.opening[0])
        narrator.narrate(battle.opening)
        while battle.outcome is None:
            check_state(battle, narrator.board)
            expected = cards_in(battle)
            happened = battle.choose(chooser.choice(battle.request.options))
            narrator.narrate(happened)
            for event in happened:
                if event.kind == "joined":
                    expected[event.target] = Counter(card for pile in event.state.piles.values() for card in pile)
                elif event.kind == "cards_moved" and not event.source:
                    expected[-1 - battle.fighters[event.target].side if event.shared else event.target].update(
                        event.cards
                    )
            assert cards_in(battle) == {owner: cards for owner, cards in expected.items() if cards}


@pytest.mark.parametrize("number", range(MIXED, PACKS, 2))
def test_agents_replays_and_the_lab_take_any_of_them(number, tmp_path):
    pack = generated_pack(number)
    recorder, encoding = Recorder(pack.battle(seed=1)), Encoding(pack, "mixed")
    battle, agents = recorder.battle, [make_agent("planner" if number % 4 else "greedy"), make_agent("search:4")]
    while (request := battle.request) and battle.decisions < 14:
        seen = encoding.observation(battle, request.seat)
        assert (len(seen), abs(seen).max() <= 1) == (len(encoding.features), True)
        assert encoding.mask(battle, request.seat).sum() == len(set(request.options))
        assert battle.observe(1 - request.seat).sample(3).copy().advance() == []
        recorder.choose(agents[request.seat].choose(battle.observe(request.seat)))
    recorder.save(tmp_path / "replay.json", pack.id, pack.digest)
    replay = read_replay(tmp_path / "replay.json")
    replay.check_ids(pack.rules)
    assert replay.first_difference(pack.rules) is None
    census, chooser = Census(pack.battle(seed=2)), random.Random(2)
    while census.battle.request:
        census.choose(chooser.choice(census.battle.request.options))
    census.close((tally := Tally()).counts)
    assert any(key[-1] == "battles" for key in tally.counts)
