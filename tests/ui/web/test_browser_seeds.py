"""A seed plays the same in a browser as on the desktop."""

import json

# This is run both here and in the page. Its last line is what the page returns.
PLAY_MANY_SEEDS = """
import hashlib
import json

import duelkit
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run

def battle_digest(pack, scenario, seed):
    battle = pack.battle(scenario, seed)
    agent = duelkit.make_agent("random" if seed % 8 else "greedy", seed)
    events = list(battle.opening)
    while battle.request:
        events += battle.choose(agent.choose(battle.observe(battle.request.seat)))
    return hashlib.sha256(json.dumps([event.to_json() for event in events]).encode()).hexdigest()[:12]

def run_summary(pack, seed):
    run = Run.begin(pack.world, seed)
    return [play_through(run, "greedy").fight_results, run.dice.state]

results = []
for game in ("pokemon", "monsters", "fighter", "dash"):
    pack = duelkit.load(game)
    scenarios = list(pack.scenarios)
    results += [battle_digest(pack, scenarios[seed % len(scenarios)], seed) for seed in range(250)]
    if game in ("pokemon", "fighter"):
        results += [run_summary(pack, seed) for seed in range(3)]
report = json.dumps(results, default=repr)
report
"""


def test_a_thousand_battles_and_some_playthroughs_equal_the_desktops(sites, phone):
    namespace = {}
    exec(PLAY_MANY_SEEDS, namespace)
    on_desktop = json.loads(namespace["report"])
    in_browser = json.loads(phone.open(f"{sites.url}games/arcade/").python(PLAY_MANY_SEEDS))

    assert in_browser == on_desktop
    assert len(in_browser) == 1006
    distinct_results = {str(result) for result in in_browser}
    assert len(distinct_results) > len(in_browser) / 2  # short battles often go alike
