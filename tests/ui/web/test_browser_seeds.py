import json

SEEDED = """
import hashlib, json, duelkit
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run

def battle(pack, scenario, seed):
    battle, agent = pack.battle(scenario, seed), duelkit.make_agent("random" if seed % 8 else "greedy", seed)
    events = list(battle.opening)
    while battle.request:
        events += battle.choose(agent.choose(battle.observe(battle.request.seat)))
    return hashlib.sha256(json.dumps([event.to_json() for event in events]).encode()).hexdigest()[:12]

results = []
for pack in map(duelkit.load, ("pokemon", "monsters", "fighter", "dash")):
    scenarios = list(pack.scenarios)
    results += [battle(pack, scenarios[seed % len(scenarios)], seed) for seed in range(250)]
    if pack.id in ("pokemon", "fighter"):
        runs = [Run.begin(pack.world, seed) for seed in range(3)]
        results += [[play_through(run, "greedy").visits, run.dice.state] for run in runs]
report = json.dumps(results, default=repr)
report
"""


def test_a_thousand_battles_and_some_playthroughs_equal_the_desktops(sites, phone):
    here = {}
    exec(SEEDED, here)
    there = json.loads(phone.open(f"{sites.url}games/arcade/").python(SEEDED))
    assert there == json.loads(here["report"])
    assert len(there) == 1006
    assert len(set(map(str, there))) > len(there) / 2  # short battles often go alike
