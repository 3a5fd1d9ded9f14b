"""Small games for scoring `balance`: some fair, and some with one flaw planted in each.

`FAIR` and `FLAWED` hold them by a description. Each is the text of a pack, made by one of three builders.
"""

from collections.abc import Set
from typing import NamedTuple

# The start of every pack. It ends inside `[actions]`, so that more actions can follow.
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
# Five units that are about even. One-on-one games use only the first three.
EVEN_STATS = {
    "ash": "hp = 120",
    "elm": "hp = 100, attack = 11.8",
    "oak": "hp = 140, attack = 8.7",
    "fir": "hp = 110, attack = 10.8",
    "yew": "hp = 130, attack = 9.3",
}
ONE_ON_ONE_UNITS = ["ash", "elm", "oak"]
# `campaign_pack` fills in the words in capitals.
CAMPAIGN = """
[pools.gold]
[units]
hero = { stats = { hp = 120 }, actions = ["jab", "swing"HERO_ACTIONS] }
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
SHOP_KEYS
[scenarios.bout]
sides = [{ team = "hero", agents = "human" }, { team = "rat" }]
"""
# `card_pack` fills in the word in capitals.
CARDS = """
cut = { power = 9, cost = { energy = 1 } }
cleave = { power = 19, cost = { energy = 2 } }
[pools]
energy = { owner = "fighter", max = 3, start = 3, regen = 3 }
[units]
monk = { stats = { hp = 90 }, deck = { cut = 5, cleave = 2, EXTRA_CARD = 3 } }
ogre = { stats = { hp = 150, attack = 14 }, actions = ["jab", "swing"] }
[scenarios.bout]
sides = [{ team = "monk", agents = "human" }, { team = "ogre" }]
"""


def versus_pack(
    actions="", tables="", *, shared=(), own=None, stats=None, traits=None, team_size=1, turn_order="speed"
):
    """A game between random teams of even units, with more `actions` and other `tables` as TOML.

    Every unit knows the `shared` actions. `own`, `stats` and `traits` are by unit: its further actions, the stats that
    replace its even ones, and its traits.
    """
    unit_lines = []
    units = ONE_ON_ONE_UNITS if team_size == 1 else EVEN_STATS
    for unit in units:
        unit_stats = (stats or {}).get(unit, EVEN_STATS[unit])
        unit_actions = ["jab", "swing", "mend", *shared, *(own or {}).get(unit, [])]
        unit_traits = (traits or {}).get(unit, [])
        unit_lines.append(
            f"{unit} = {{ stats = {{ {unit_stats} }}, actions = {unit_actions}, traits = {unit_traits} }}"
        )
    rules = RULES.replace('"speed"', f'"{turn_order}"')
    team = ["random"] * team_size
    scenario = f"[scenarios.bout]\nsides = [{{ team = {team}, agents = 'human' }}, {{ team = {team} }}]"
    return "\n".join([rules, actions, "[units]", *unit_lines, scenario, tables])


def campaign_pack(actions="", tables="", *, hero_actions=(), wares=None, shop_keys=""):
    """A campaign of four fights, with more `actions` and other `tables` as TOML.

    The first encounter has a shop. `wares` adds prices to it, and `shop_keys` is more TOML for that encounter.
    """
    text = CAMPAIGN.replace("HERO_ACTIONS", "".join(f", {action!r}" for action in hero_actions))
    text = text.replace("WARES", "".join(f", {thing} = {price}" for thing, price in (wares or {}).items()))
    text = text.replace("SHOP_KEYS", shop_keys)
    return RULES + actions + text + tables


def card_pack(card_id, definition):
    """A card game whose deck also holds three copies of this card."""
    rules = RULES.replace("[rules]", "[rules]\ncards = { hand = 4, plays = 40 }")
    return f"{rules}{card_id} = {definition}{CARDS.replace('EXTRA_CARD', card_id)}"


def poison_trait(*, duration, damage):
    """The trait `itch`, which hurts its holder at the end of each turn."""
    return f"[traits.itch]\nduration = {duration}\ntriggers = {{ on = 'turn_end', effects = {{ damage = {damage} }} }}"


def stun_trait(*, duration):
    """The trait `dazed`, which stops its holder from acting."""
    return f"[traits.dazed]\nduration = {duration}\nblocks = 'all'"


def buff_trait(*, max_stacks, factor):
    """The trait `wild`, each stack of which multiplies its holder's attack."""
    return f"[traits.wild]\nmax_stacks = {max_stacks}\nmultiply = {{ attack = '{factor} ** stacks' }}"


BUFF_ACTION = "rouse = { target = 'self', effects = { apply = 'wild' } }"
MARK_TRAIT = "[traits.tint]\nduration = 3"
MARK_ACTION = "daub = { effects = { apply = 'tint' } }\n"
SUMMONED_UNIT = "[units.sprite]\nlevel = 2\nstats = { hp = 45 }\nactions = 'jab'"


class Flawed(NamedTuple):
    """A pack with one flaw."""

    text: str
    culprits: Set[str]  # the ids that `balance` must blame
    may_also_blame: Set[str] = frozenset()


FAIR = {
    "a poison that all know": versus_pack(
        "prick = { power = 3, accuracy = 85, cooldown = 3, effects = { apply = 'itch' } }",
        poison_trait(duration=3, damage=4),
        shared=["prick"],
    ),
    "a poisoner who must be played well": versus_pack(
        "prick = { power = 2, accuracy = 85, effects = { apply = 'itch' } }",
        poison_trait(duration=5, damage=7),
        stats={"ash": "hp = 110, attack = 6.5"},
        own={"ash": ["prick"]},
    ),
    "a modest combination": versus_pack(
        MARK_ACTION + "tap = { power = \"15 if 'tint' in target.traits else 5\", accuracy = 85 }",
        MARK_TRAIT,
        own={"ash": ["daub", "tap"]},
    ),
    "a buff with a cap": versus_pack(BUFF_ACTION, buff_trait(max_stacks=2, factor=1.15), shared=["rouse"]),
    "a stun that is rare": versus_pack(
        "bash = { power = 3, accuracy = 80, cooldown = 4, effects = { apply = 'dazed' } }",
        stun_trait(duration=1),
        shared=["bash"],
    ),
    "pairs with a healer": versus_pack(
        "aid = { target = 'ally', cooldown = 3, effects = { heal = 18 } }", team_size=2, own={"ash": ["aid"]}
    ),
    "a shop that buys back at a loss": campaign_pack(shop_keys="buys = 50"),
    "an honest deck": card_pack("sift", "{ power = 5, cost = { energy = 1 }, effects = { draw = 1, to = 'self' } }"),
}

FLAWED = {
    "a set-up and a finisher": Flawed(
        versus_pack(
            MARK_ACTION + "tap = { power = \"220 if 'tint' in target.traits else 5\" }",
            MARK_TRAIT,
            own={"ash": ["daub", "tap"]},
        ),
        culprits={"daub", "tap"},
    ),
    "a combination of three": Flawed(
        versus_pack(
            MARK_ACTION + "etch = { effects = { apply = 'scored', if = \"'tint' in target.traits\" } }\n"
            "snap = { power = \"200 if 'scored' in target.traits else 4\" }",
            MARK_TRAIT + "\n[traits.scored]\nduration = 3",
            own={"elm": ["daub", "etch", "snap"]},
        ),
        culprits={"etch", "snap"},
        may_also_blame={"daub"},
    ),
    "a charge that all know": Flawed(
        versus_pack(
            "hum = { target = 'self', effects = { adjust = 'charge', by = 1 } }\n"
            "bolt = { power = 150, cost = { charge = 3 } }",
            "[pools.charge]\nowner = 'fighter'\nmax = 3\nstart = 0",
            shared=["hum", "bolt"],
        ),
        culprits={"bolt"},
        may_also_blame={"hum"},
    ),
    "a lock": Flawed(
        versus_pack(
            "bash = { power = 4, effects = { apply = 'dazed' } }", stun_trait(duration=1), own={"oak": ["bash"]}
        ),
        culprits={"bash"},
    ),
    "a lock that all know": Flawed(
        versus_pack("lull = { effects = { apply = 'dazed' } }", stun_trait(duration=3), shared=["lull"]),
        culprits={"lull"},
    ),
    "a speed lock": Flawed(
        versus_pack("trip = { power = 4, effects = { delay = 100 } }", turn_order="gauge", own={"elm": ["trip"]}),
        culprits={"trip"},
    ),
    "a buff with no bound": Flawed(
        versus_pack(BUFF_ACTION, buff_trait(max_stacks=99, factor=1.7), shared=["rouse"]),
        culprits={"rouse"},
    ),
    "a guard with no bound": Flawed(
        versus_pack(
            "harden = { target = 'self', effects = { apply = 'hard' } }",
            "[traits.hard]\nmax_stacks = 50\nmultiply = { damage_taken = '0.7 ** stacks' }",
            own={"oak": ["harden"]},
        ),
        culprits={"harden"},
    ),
    "endless summons": Flawed(
        # The teams are drawn by a tag, so that the summoned unit is never drawn itself.
        versus_pack("call = { target = 'self', effects = { summon = 'sprite' } }", SUMMONED_UNIT, own={"ash": ["call"]})
        .replace("['random']", "[{ tag = 'tree' }]")
        .replace("traits = []", "tags = 'tree'"),
        culprits={"call"},
    ),
    "a card loop": Flawed(
        card_pack("spark", "{ power = 3, effects = { add_card = 'spark', into = 'hand', to = 'self' } }"),
        culprits={"spark"},
    ),
    "a pair by its actions": Flawed(
        versus_pack(
            "daub = { target = 'all_enemies', effects = { apply = 'tint' } }\n"
            "tap = { power = \"90 if 'tint' in target.traits else 9\" }",
            MARK_TRAIT,
            team_size=2,
            own={"ash": ["daub"], "fir": ["tap"]},
        ),
        culprits={"ash", "fir"},
        may_also_blame={"daub", "tap"},
    ),
    "a pair by its traits": Flawed(
        versus_pack(
            tables="[traits.sun]\nreach = 'all_allies'\n"
            "modifiers = { of = 'attack', if = \"'leaf' in holder.traits\", multiply = 3 }\n[traits.leaf]",
            team_size=2,
            traits={"elm": ["sun"], "yew": ["leaf"]},
        ),
        culprits={"elm", "yew"},
    ),
    "too strong behind a cooldown": Flawed(
        versus_pack("arc = { power = 55, accuracy = 95, cooldown = 3 }", shared=["arc"]),
        culprits={"arc"},
    ),
    "too strong, and one unit's": Flawed(
        versus_pack("blast = { power = 26 }", own={"elm": ["blast"]}),
        culprits={"blast"},
    ),
    "too strong, and free for all": Flawed(versus_pack("blast = { power = 30 }", shared=["blast"]), culprits={"blast"}),
    "a trait too strong": Flawed(
        versus_pack(tables="[traits.hide]\nmultiply = { damage_taken = 0.5 }", traits={"oak": ["hide"]}),
        culprits={"hide"},
    ),
    "a unit too strong": Flawed(versus_pack(stats={"elm": "hp = 170, attack = 11.8"}), culprits={"elm"}),
    "a unit too weak": Flawed(versus_pack(stats={"oak": "hp = 70, attack = 8.7"}), culprits={"oak"}),
    "an outclassed blow": Flawed(
        versus_pack("poke = { power = 4, accuracy = 80 }", shared=["poke"]),
        culprits={"poke"},
    ),
    "a buff too small to matter": Flawed(
        versus_pack(BUFF_ACTION, buff_trait(max_stacks=1, factor=1.01), shared=["rouse"]),
        culprits={"rouse"},
    ),
    "a trap that tempts": Flawed(
        versus_pack(
            "lunge = { power = 18, effects = { apply = 'dazed', to = 'self' } }",
            stun_trait(duration=3),
            shared=["lunge"],
        ),
        culprits={"lunge"},
    ),
    "a trap that greedy sees": Flawed(
        versus_pack("ram = { power = 12, effects = { damage = 35, to = 'self' } }", shared=["ram"]),
        culprits={"ram"},
    ),
    "a stall by healing": Flawed(
        versus_pack("sip = { target = 'self', effects = { heal = 40 } }", shared=["sip"]),
        culprits={"sip"},
    ),
    "a stall by a trait": Flawed(
        versus_pack(
            tables="[traits.sap]\ntriggers = { on = 'turn_end', effects = { heal = 14 } }",
            traits={unit: ["sap"] for unit in ONE_ON_ONE_UNITS},
        ),
        culprits={"sap"},
    ),
    "the first move": Flawed(
        versus_pack(turn_order="alternating").replace("power * ", "12 * power * "),
        culprits={"bout"},
    ),
    "gear that decides the run": Flawed(
        campaign_pack(tables="[traits.ring]\nslot = 'charm'\nmultiply = { attack = 4 }", wares={"ring": 40}),
        culprits={"ring"},
    ),
    "an item that decides the run": Flawed(
        campaign_pack("bomb = { item = true, power = 500 }", wares={"bomb": 10}),
        culprits={"bomb"},
    ),
    "an item that makes money": Flawed(
        campaign_pack(
            "token = { item = true, quick = true, target = 'self', effects = { adjust = 'gold', by = 30 } }",
            wares={"token": 20},
        ),
        culprits={"token"},
    ),
    "a shop that pays too much": Flawed(campaign_pack(shop_keys="pays = { salve = 25 }"), culprits={"salve"}),
    "a well that never runs dry": Flawed(
        campaign_pack(tables="[encounters.well]\nloot = { find = 'gold', count = 5 }", shop_keys="spots = 'well'"),
        culprits={"well"},
    ),
    "an exploit on the road": Flawed(
        campaign_pack(BUFF_ACTION, buff_trait(max_stacks=99, factor=2.5), hero_actions=["rouse"]),
        culprits={"rouse"},
    ),
    "a wall": Flawed(
        campaign_pack().replace("hp = 90, attack = 9", "hp = 400, attack = 15"),
        culprits={"three"},
        may_also_blame={"wolf"},
    ),
}
