"""Small games, each fair or with one flaw planted in it. `FLAWED` says who is to blame, and who may be named beside."""

from typing import NamedTuple

RULES = """
[pack]
format = 1
[rules]
turn_order = "speed"
round_cap = 200
[balance]
battles = 200
playthroughs = 80
[stats]
attack = { default = 10 }
speed = { default = 10 }
[attack]
damage = "power * user.attack / 10 * roll(70, 130) / 100"
[actions]
jab = { power = 11, accuracy = 85 }
swing = { power = 20, accuracy = 70, cooldown = 2 }
mend = { target = "self", uses = 1, effects = { heal = 22 } }
"""
BODIES = {
    "ash": "hp = 120",
    "elm": "hp = 100, attack = 11.8",
    "oak": "hp = 140, attack = 8.7",
    "fir": "hp = 110, attack = 10.8",
    "yew": "hp = 130, attack = 9.3",
}
ROAD = """
[pools.gold]
[units]
hero = { stats = { hp = 120 }, actions = ["jab", "swing"HERO] }
rat = { stats = { hp = 50, attack = 7 }, actions = ["jab", "swing"] }
boar = { stats = { hp = 80, attack = 8.5 }, actions = ["jab", "swing"] }
wolf = { stats = { hp = 90, attack = 9 }, actions = ["jab", "swing"] }
bear = { stats = { hp = 115, attack = 10.5 }, actions = ["jab", "swing"] }
[traits.band]
slot = "charm"
multiply = { attack = 1.15 }
[traits.pin]
slot = "charm"
multiply = { damage_taken = 0.87 }
[actions.salve]
item = true
target = "ally"
effects = { heal = 30 }
[campaign]
start = "one"
party = "hero"
currency = "gold"
inventory = { gold = 20 }
recover = 35
[encounters]
two = { team = "boar", loot = { find = "gold", count = 20 }, shop = { salve = 20 }, next = "three" }
three = { team = "wolf", next = "four" }
four = { team = "bear" }
[encounters.one]
team = "rat"
loot = { find = "gold", count = 20 }
shop = { salve = 20, band = 40, pin = 40WARES }
next = "two"
SHOP
[scenarios.bout]
sides = [{ team = "hero", agents = "human" }, { team = "rat" }]
"""


def duel(actions, more="", *, everyone=(), size=1, bodies=None, traits=None, order="speed", **own):
    """`own` gives each unit's extra actions."""
    lines = []
    for unit, stats in ({**BODIES, **(bodies or {})}).items():
        known = ["jab", "swing", "mend", *everyone, *own.get(unit, "").split()]
        gifts = (traits or {}).get(unit, [])
        lines.append(f"{unit} = {{ stats = {{ {stats} }}, actions = {known}, traits = {gifts} }}")
    team = ["random"] * size
    scenario = f"[scenarios.bout]\nsides = [{{ team = {team}, agents = 'human' }}, {{ team = {team} }}]"
    units = ["[units]", *lines[: 3 if size == 1 else 5]]
    return "\n".join([RULES.replace('"speed"', f'"{order}"'), actions, *units, scenario, more])


def road(actions="", more="", wares="", shop="", hero=""):
    return RULES + actions + ROAD.replace("WARES", wares).replace("SHOP", shop).replace("HERO", hero) + more


CARDS = """
cut = { power = 9, cost = { energy = 1 } }
cleave = { power = 19, cost = { energy = 2 } }
[pools]
energy = { owner = "fighter", max = 3, start = 3, regen = 3 }
[units]
monk = { stats = { hp = 90 }, deck = { cut = 5, cleave = 2, EXTRA = 3 } }
ogre = { stats = { hp = 150, attack = 14 }, actions = ["jab", "swing"] }
[scenarios.bout]
sides = [{ team = "monk", agents = "human" }, { team = "ogre" }]
"""


def cards(name, card):
    rules = RULES.replace("[rules]", "[rules]\ncards = { hand = 4, plays = 40 }")
    return f"{rules}{name} = {card}{CARDS.replace('EXTRA', name)}"


class Flawed(NamedTuple):
    text: str
    culprits: str
    beside: str = ""


POISON = "[traits.itch]\nduration = {}\ntriggers = {{ on = 'turn_end', effects = {{ damage = {} }} }}"
STUN = "[traits.dazed]\nduration = {}\nblocks = 'all'"
MARK = "[traits.tint]\nduration = 3"
DAUB = "daub = { effects = { apply = 'tint' } }\n"
SPRITE = "[units.sprite]\nlevel = 2\nstats = { hp = 45 }\nactions = 'jab'"
WILD = "[traits.wild]\nmax_stacks = {}\nmultiply = {{ attack = '{} ** stacks' }}"
ROUSE = "rouse = { target = 'self', effects = { apply = 'wild' } }"

FAIR = {
    "a poison that all know": duel(
        "prick = { power = 3, accuracy = 85, cooldown = 3, effects = { apply = 'itch' } }",
        POISON.format(3, 4),
        everyone=["prick"],
    ),
    "a poisoner who must be played well": duel(
        "prick = { power = 2, accuracy = 85, effects = { apply = 'itch' } }",
        POISON.format(5, 7),
        bodies={"ash": "hp = 110, attack = 6.5"},
        ash="prick",
    ),
    "a modest combination": duel(
        DAUB + "tap = { power = \"15 if 'tint' in target.traits else 5\", accuracy = 85 }", MARK, ash="daub tap"
    ),
    "a buff with a cap": duel(ROUSE, WILD.format(2, 1.15), everyone=["rouse"]),
    "a stun that is rare": duel(
        "bash = { power = 3, accuracy = 80, cooldown = 4, effects = { apply = 'dazed' } }",
        STUN.format(1),
        everyone=["bash"],
    ),
    "pairs with a healer": duel(
        "aid = { target = 'ally', cooldown = 3, effects = { heal = 18 } }", size=2, everyone=[], ash="aid"
    ),
    "a shop that buys back at a loss": road(shop="buys = 50"),
    "an honest deck": cards("sift", "{ power = 5, cost = { energy = 1 }, effects = { draw = 1, to = 'self' } }"),
}
FLAWED = {
    "a set-up and a finisher": Flawed(
        duel(DAUB + "tap = { power = \"220 if 'tint' in target.traits else 5\" }", MARK, ash="daub tap"), "daub tap"
    ),
    "a combination of three": Flawed(
        duel(
            DAUB + "etch = { effects = { apply = 'scored', if = \"'tint' in target.traits\" } }\n"
            "snap = { power = \"200 if 'scored' in target.traits else 4\" }",
            MARK + "\n[traits.scored]\nduration = 3",
            elm="daub etch snap",
        ),
        "etch snap",
        "daub",
    ),
    "a charge that all know": Flawed(
        duel(
            "hum = { target = 'self', effects = { adjust = 'charge', by = 1 } }\n"
            "bolt = { power = 150, cost = { charge = 3 } }",
            "[pools.charge]\nowner = 'fighter'\nmax = 3\nstart = 0",
            everyone=["hum", "bolt"],
        ),
        "bolt",
        "hum",
    ),
    "a lock": Flawed(duel("bash = { power = 4, effects = { apply = 'dazed' } }", STUN.format(1), oak="bash"), "bash"),
    "a lock that all know": Flawed(
        duel("lull = { effects = { apply = 'dazed' } }", STUN.format(3), everyone=["lull"]), "lull"
    ),
    "a speed lock": Flawed(duel("trip = { power = 4, effects = { delay = 100 } }", order="gauge", elm="trip"), "trip"),
    "a buff with no bound": Flawed(duel(ROUSE, WILD.format(99, 1.7), everyone=["rouse"]), "rouse"),
    "a guard with no bound": Flawed(
        duel(
            "harden = { target = 'self', effects = { apply = 'hard' } }",
            "[traits.hard]\nmax_stacks = 50\nmultiply = { damage_taken = '0.7 ** stacks' }",
            oak="harden",
        ),
        "harden",
    ),
    "endless summons": Flawed(
        duel("call = { target = 'self', effects = { summon = 'sprite' } }", SPRITE, ash="call")
        .replace("['random']", "[{ tag = 'tree' }]")
        .replace("traits = []", "tags = 'tree'"),
        "call",
    ),
    "a card loop": Flawed(
        cards("spark", "{ power = 3, effects = { add_card = 'spark', into = 'hand', to = 'self' } }"), "spark"
    ),
    "a pair by its actions": Flawed(
        duel(
            "daub = { target = 'all_enemies', effects = { apply = 'tint' } }\n"
            "tap = { power = \"90 if 'tint' in target.traits else 9\" }",
            MARK,
            size=2,
            ash="daub",
            fir="tap",
        ),
        "ash fir",
        "daub tap",
    ),
    "a pair by its traits": Flawed(
        duel(
            "",
            "[traits.sun]\nreach = 'all_allies'\n"
            "modifiers = { of = 'attack', if = \"'leaf' in holder.traits\", multiply = 3 }\n[traits.leaf]",
            size=2,
            traits={"elm": ["sun"], "yew": ["leaf"]},
        ),
        "elm yew",
    ),
    "too strong behind a cooldown": Flawed(
        duel("arc = { power = 55, accuracy = 95, cooldown = 3 }", everyone=["arc"]), "arc"
    ),
    "too strong, and one unit's": Flawed(duel("blast = { power = 26 }", elm="blast"), "blast"),
    "too strong, and free for all": Flawed(duel("blast = { power = 30 }", everyone=["blast"]), "blast"),
    "a trait too strong": Flawed(
        duel("", "[traits.hide]\nmultiply = { damage_taken = 0.5 }", traits={"oak": ["hide"]}), "hide"
    ),
    "a unit too strong": Flawed(duel("", bodies={"elm": "hp = 170, attack = 11.8"}), "elm"),
    "a unit too weak": Flawed(duel("", bodies={"oak": "hp = 70, attack = 8.7"}), "oak"),
    "an outclassed blow": Flawed(duel("poke = { power = 4, accuracy = 80 }", everyone=["poke"]), "poke"),
    "a buff too small to matter": Flawed(duel(ROUSE, WILD.format(1, 1.01), everyone=["rouse"]), "rouse"),
    "a trap that tempts": Flawed(
        duel("lunge = { power = 18, effects = { apply = 'dazed', to = 'self' } }", STUN.format(3), everyone=["lunge"]),
        "lunge",
    ),
    "a trap that greedy sees": Flawed(
        duel("ram = { power = 12, effects = { damage = 35, to = 'self' } }", everyone=["ram"]), "ram"
    ),
    "a stall by healing": Flawed(duel("sip = { target = 'self', effects = { heal = 40 } }", everyone=["sip"]), "sip"),
    "a stall by a trait": Flawed(
        duel(
            "",
            "[traits.sap]\ntriggers = { on = 'turn_end', effects = { heal = 14 } }",
            traits={unit: ["sap"] for unit in BODIES},
        ),
        "sap",
    ),
    "the first move": Flawed(duel("", order="alternating").replace("power * ", "12 * power * "), "bout"),
    "gear that decides the run": Flawed(
        road(more="[traits.ring]\nslot = 'charm'\nmultiply = { attack = 4 }", wares=", ring = 40"), "ring"
    ),
    "an item that decides the run": Flawed(road("bomb = { item = true, power = 500 }", wares=", bomb = 10"), "bomb"),
    "an item that makes money": Flawed(
        road(
            "token = { item = true, quick = true, target = 'self', effects = { adjust = 'gold', by = 30 } }",
            wares=", token = 20",
        ),
        "token",
    ),
    "a shop that pays too much": Flawed(road(shop="pays = { salve = 25 }"), "salve"),
    "a well that never runs dry": Flawed(
        road(more="[encounters.well]\nloot = { find = 'gold', count = 5 }", shop="spots = 'well'"), "well"
    ),
    "an exploit on the road": Flawed(road(ROUSE, WILD.format(99, 2.5), hero=", 'rouse'"), "rouse"),
    "a wall": Flawed(road().replace("hp = 90, attack = 9", "hp = 400, attack = 15"), "three", "wolf"),
}
