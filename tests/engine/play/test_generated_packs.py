"""No result depends on a cache, on a save or on a copy, whatever a pack's formulas read."""

import json
import random

import pytest
from generated import generated_pack

from duelkit import Battle
from duelkit.engine.base.memo import forgetting
from duelkit.engine.mechanics.appearance import describe
from duelkit.engine.mechanics.pools import pool_limit
from duelkit.engine.mechanics.positions import lineup_of
from duelkit.engine.play.forecast import forecast
from duelkit.engine.play.snapshot import snapshot
from duelkit.ui.narration.narrator import Narrator

PACKS, BATTLES, DECISIONS = 90, 2, 30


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
        with forgetting():
            expected = story(uncached, seed)
            assert story(uncached, seed, resumed) == expected
        assert story(cached, seed) == expected
        assert story(cached, seed, resumed) == expected
        assert story(cached, seed, Battle.copy) == expected


@pytest.mark.parametrize("number", range(PACKS))
def test_what_always_holds(number):
    pack = generated_pack(number)
    for seed in range(BATTLES):
        battle, chooser = pack.battle(seed=seed), random.Random(seed)
        narrator = Narrator(pack, battle.opening[0])
        narrator.narrate(battle.opening)
        while battle.outcome is None:
            assert battle.lineup == lineup_of(battle)
            for fighter, shown, real in zip(
                battle.fighters, narrator.board.fighters, describe(battle).fighters, strict=True
            ):
                assert 0 <= fighter.hp <= fighter.max_hp
                assert fighter.standing == (fighter.hp > 0)
                for name, count in (fighter.pools | battle.pools[fighter.side]).items():
                    assert 0 <= count <= pool_limit(battle, fighter, name)
                for part in ("hp", "max_hp", "traits", "pools", "slot", "zone"):
                    assert getattr(shown, part) == getattr(real, part), part
            narrator.narrate(battle.choose(chooser.choice(battle.request.options)))
