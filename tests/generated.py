"""Random packs that mix the whole vocabulary, with formulas that read everything that they are allowed to.

A seed always gives the same pack. That depends on the order of every draw here, including draws whose results go
unused, such as those in the arguments of `maybe` and in the kinds that are not picked.
"""

import random
from pathlib import Path

from duelkit.engine.turn_orders import TURN_ORDERS
from duelkit.packs.loader import build_pack
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import Folder

FIRST_ADVANCED_SEED = 60  # the packs from this seed on also use the mechanics that few real packs do

TRAITS = [f"t{number}" for number in range(7)]
ACTIONS = [f"a{number}" for number in range(9)]
UNITS = [f"u{number}" for number in range(4)]
FIELD_CONDITIONS = ["w0", "w1"]
GEAR = ("blade", "buckler")
MOMENTS = [
    "battle_start",
    "round_start",
    "round_end",
    "turn_start",
    "turn_end",
    "after_action",
    "hit",
    "miss",
    "struck",
    "damaged",
    "healed",
    "fainted",
    "entered",
]
# What the modifiers of a stat must not mention, so that no stat depends on itself. `hp` caps health and `wit` caps
# `mana`, so they read no pool or stat; and `might` may read `guard`, so `guard` never reads `might`.
FORBIDDEN_READS = {
    "hp": (".hp", "mana", "might", "guard"),
    "wit": ("mana", "might", "guard"),
    "guard": ("might",),
}


def generated_pack(seed):
    """The pack with this seed. Its one scenario is `mixed`."""
    generator = AdvancedPackGenerator(seed) if seed >= FIRST_ADVANCED_SEED else PackGenerator(seed)
    return build_pack(Documents(Folder(Path()), f"generated_{seed}", tables=generator.tables()))


def mentions_any(formula, words):
    """Whether any of the words occurs in the formula's text."""
    return any(word in formula for word in words)


class PackGenerator:
    """Makes the tables of a pack that uses the common mechanics. Most methods return one random TOML table."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.reads_little = seed % 3 == 0  # in a third of the packs, so that their caches are hit

    def chance(self, percent):
        """True this many times in a hundred."""
        return self.random.random() * 100 < percent

    def maybe(self, percent, **keys):
        """The keys, this many times in a hundred, and otherwise none."""
        return keys if self.chance(percent) else {}

    def maybe_if(self, percent, condition):
        """`maybe` for the key `if`, which cannot be written as a keyword."""
        return self.maybe(percent, **{"if": condition})

    def some(self, things, at_least, at_most):
        """A random number of different things."""
        return self.random.sample(things, self.random.randint(at_least, at_most))

    def formula(self, *fighters, also=(), without=()):
        """A formula for a number, about one of the fighters named.

        `also` are more formulas to pick from, and `without` are words that it must not contain.
        """
        who = self.pick(fighters)
        choices = ["2", "3", f"{who}.might", f"{who}.guard / 2", f"stacks_of({who}, '{self.pick(TRAITS)}')", *also]
        if not self.reads_little:
            choices += [
                "round % 4",
                f"{who}.hp / 9",
                f"{who}.mana",
                f"{who}.gold % 5",
                f"{who}.allies",
                f"{who}.spent % 3",
                f"{who}.enemies",
                "(turn_order == 'speed')",
            ]
        return self.pick([formula for formula in choices if not mentions_any(formula, without)])

    def condition(self, *fighters, also=(), without=()):
        """A comparison of a random formula with a small number."""
        formula = self.formula(*fighters, also=also, without=without)
        return f"{formula} {self.pick('<>')} {self.pick((1, 2, 3))}"

    def effect(self, is_nested=False):
        """An effect, which may have a `to`, an `if` and a `chance`. One that is not nested may be a saving throw."""
        amount = self.formula("user", "target", also=("amount / 2", "roll(1, 3)"))
        kinds = [
            {"damage": amount},
            {"heal": amount},
            {"attack": amount, "accuracy": 80, **self.maybe(30, times=2)},
            {"apply": self.pick(TRAITS), **self.maybe(30, stacks=self.pick((-1, 2)))},
            {"apply": self.pick(TRAITS)},
            {"remove": self.pick(TRAITS)},
            {"adjust": self.pick(("mana", "gold", "potion")), "by": self.pick((-1, 1, 2))},
            self.pick(({"restore": 1}, {"switch": True}, {"transform": self.pick(TRAITS)})),
        ]
        effect = self.pick(kinds)
        if not is_nested and self.chance(10):
            effect = {"save": 1, "against": 11, "on_fail": [self.effect(is_nested=True)]}
        return {
            **effect,
            **self.maybe(30, to=self.pick(("self", "self", "all_allies", "random_enemy"))),
            **self.maybe_if(20, self.condition("user", "target")),
            **self.maybe(15, chance=50),
        }

    def modifier(self):
        """A modifier of a stat or of damage."""
        quantity = self.pick(("might", "guard", "speed", "hp", "wit", "damage_dealt", "damage_taken"))
        fighters = ("user", "target") if quantity.startswith("damage") else ("holder",)
        trait_names = ("stacks", "turns_left")
        forbidden = FORBIDDEN_READS.get(quantity, ())
        if self.chance(30):
            operation = {"multiply": self.pick((0.5, 1.5))}
        else:
            operation = {"add": self.formula(*fighters, also=trait_names, without=forbidden)}
        condition = self.condition(*fighters, also=trait_names, without=forbidden)
        return {"of": quantity, **operation, **self.maybe_if(25, condition)}

    def trigger(self):
        """A trigger that other triggers do not set off, so that no chain is endless."""
        whose = self.maybe(20, whose=self.pick(("ally", "enemy")))
        return {"on": self.pick(MOMENTS), "if": "not reaction", "effects": [self.effect()], **whose}

    def reach(self):
        """The selector of an aura."""
        where = self.maybe(30, where=self.pick(("target.allies > 1", "'t0' in target.traits", "round % 2")))
        return {"who": self.pick(("ally", "enemy")), "pick": "all", **self.maybe(30, tags="big"), **where}

    def trait(self):
        """A trait with up to two modifiers, up to one trigger, and a few other keys."""
        reach = self.reach()
        taunt_or_shield = [{}] * 5 + [{"taunts": True}, {"absorbs": True, "min_stacks": 0}]
        return {
            "modifiers": [self.modifier() for _ in range(self.random.randint(0, 2))],
            "triggers": [self.trigger() for _ in range(self.random.randint(0, 1))],
            **self.maybe(40, duration=self.pick((1, 2, 3)), ticks=self.pick(("turn_start", "turn_end", "round_end"))),
            **self.maybe(30, max_stacks=3, min_stacks=self.pick((0, -2))),
            **self.maybe(15, reach=reach),
            **self.maybe(10, **{"while": self.condition("holder")}),
            **self.maybe(15, form={"tags": ["big"]}),
            **self.maybe(15, grants=self.pick(ACTIONS)),
            **self.maybe(10, blocks=self.pick(ACTIONS)),
            **self.maybe(20, slot="status"),
            **self.maybe(20, lasts="switch"),
            **self.pick(taunt_or_shield),
        }

    def action(self):
        """An action with one or two effects, which may have a power and limits on its use."""
        return {
            "target": self.pick(("enemy", "enemy", "enemy", "all_enemies", "ally", "self", "random_enemy")),
            "effects": [self.effect() for _ in range(self.random.randint(1, 2))],
            **self.maybe(60, power=f"3 + {self.formula('user', 'target')}", accuracy=90),
            **self.maybe(20, cost={self.pick(("mana", "gold")): 1}),
            **self.maybe(20, uses=2),
            **self.maybe(15, cooldown=1),
            **self.maybe(15, requires=self.condition("user")),
            **self.maybe(8, quick=True),
        }

    def unit(self):
        """A unit that can always attack, switch and revive, besides its random actions."""
        return {
            "stats": {"hp": self.random.randint(12, 30), "speed": self.random.randint(1, 9)},
            "actions": [*self.some(ACTIONS, 2, 3), "hit", "swap", "lift"],
            "traits": self.some(TRAITS, 0, 2),
            "tags": self.pick(("big", "wee")),
        }

    def side(self):
        """A side of up to three members."""
        team = [self.pick(UNITS) for _ in range(self.random.randint(1, 3))]
        return {"team": team, "slots": self.pick((1, 2)), "pools": {"gold": 3}, **self.maybe(15, telegraph=True)}

    def tables(self):
        """The whole pack."""
        fixed_actions = {
            "hit": {"power": "2 + user.might"},
            "swap": {"target": "reserve", "effects": [{"switch": True}]},
            "lift": {"target": "fallen_ally", "uses": 1, "effects": [{"revive": 5}]},
            "potion": {"item": True, "target": "ally", "effects": [{"heal": 6}]},
            "flail": {"power": 2, "requires": "round % 3"},
        }
        fixed_units = {"giant": {"tags": "big"}}  # so that the tag exists, whatever is drawn
        return {
            "pack": {"format": 1},
            "rules": {"turn_order": self.pick(list(TURN_ORDERS)), "round_cap": 12, **self.maybe(30, fallback="flail")},
            "attack": {"damage": "max(0, power - target.guard / 2)", "crit_chance": 10},
            "stats": {"might": {"default": 2}, "guard": {"default": 1}, "speed": {}, "wit": {"default": 3}},
            "pools": {"mana": {"owner": "fighter", "max": "wit", "regen": 1}, "gold": {"max": 9}},
            "traits": {name: self.trait() for name in TRAITS},
            "actions": {name: self.action() for name in ACTIONS} | fixed_actions,
            "units": {name: self.unit() for name in UNITS} | fixed_units,
            "scenarios": {"mixed": {"sides": [self.side(), self.side()]}},
        }


class AdvancedPackGenerator(PackGenerator):
    """Adds summons, gauges, cards, field conditions, defences, memory, rows, answers, leaving and secrets."""

    def formula(self, *fighters, also=(), without=()):
        who = self.pick(fighters)
        advanced = [
            f"{who}.streak",
            f"{who}.wound / 4",
            f"({who}.row == 'back')",
            f"{who}.hand",
            f"{who}.last_action.area",
            "('t1' in field.traits)",
            f"({who}.hit_by.id == 'hit')",
            f"1.5 ** {who}.side",
            f"{who}.summoned",
            f"givings({who}, 't2')",
            f"uses_left({who}, {who}.last_action)",
        ]
        if who != "holder":  # the modifier of a stat cannot read another fighter
            advanced.append(f"{who}.attacker.might")
        extra = self.some(advanced, at_least=0, at_most=0 if self.reads_little else 3)
        return super().formula(*fighters, also=(*also, *extra), without=without)

    def effect(self, is_nested=False):
        if self.chance(50):
            return super().effect(is_nested)
        holder = self.pick(("field", "own_side", "enemy_side"))
        trait = self.pick(TRAITS)
        action = self.pick(("target.last_action", "user.hit_by", "random_action('all')", "random_action_of(target)"))
        card_pick = self.pick(("random", "chosen"))
        kinds = [
            {"summon": self.pick(UNITS), **self.maybe(40, rounds=2), **self.maybe(30, count=2, fights_on=True)},
            {"apply": self.pick(FIELD_CONDITIONS), "to": holder},
            {"apply": self.pick(FIELD_CONDITIONS), "to": holder},
            {"remove": self.pick(FIELD_CONDITIONS), "to": holder},
            {"delay": self.pick((-60, 50))},
            {"extra_turn": True, "to": "self", "chance": 30},
            {"move": "across"},
            self.pick(({"capture": 20}, {"leave": True, "chance": 20})),
            {self.pick(("copy", "swap", "give", "steal", "revert")): self.pick((trait, "hand"))},
            {"steal": self.pick(("gold", "mana"))},
            {"use": action},
            {"apply": "bound", "action": action},
            {self.pick(("draw", "discard", "exhaust", "keep")): 1, "pick": card_pick},
            {"add_card": self.pick(ACTIONS), "into": self.pick(("hand", "draw"))},
            {"damage": "once(roll(1, 4))", "type": "hot", **self.maybe(30, to="attacker")},
            {"attack": 9, "times": 3, "retargets": True},
        ]
        return self.pick(kinds)

    def modifier(self):
        kinds = [
            {"of": "health_lost", "if": "holder.hp > 5", "max": "holder.hp - 1"},
            {"of": "health_lost", "if": "direct and damage_type != 'hot'", "add": "-giver.guard / 2", "min": 0},
            {"of": self.pick(("effectiveness", "healing", "effect_chance", "effect_chance_taken")), "multiply": 0.5},
            {"of": self.pick(("stacks_gained", "duration", "save_edge", "hit_chance_taken")), "add": 1},
        ]
        return self.pick(kinds) if self.chance(30) else super().modifier()

    def trigger(self):
        whose = self.pick(("own", "ally"))
        defence = self.pick(({"redirect": True}, {"redirect": True, "to": "actor"}, {"cancel": True, "chance": 40}))
        kinds = [
            {"on": "targeted", "whose": whose, "effects": [defence]},
            {"on": self.pick(("left", "gained", "lost", "expired")), "if": "not reaction", "effects": [self.effect()]},
            {"on": "turn_end", "effects": [{"heal": 1, "to": "giver"}]},
        ]
        return self.pick(kinds) if self.chance(40) else super().trigger()

    def trait(self):
        resistance = self.maybe(20, resists={"hot": self.pick((0, 0.5, -1))})
        immunity = self.maybe(15, immune=self.pick(TRAITS + FIELD_CONDITIONS))
        return {**super().trait(), **resistance, **immunity, **self.maybe(15, ends_with_giver=True)}

    def action(self):
        delay = self.maybe(20, delay=50)
        damage_type = self.maybe(30, type="hot")
        as_card = self.maybe(15, as_card=self.pick(("keep", "exhaust")))
        return {
            **super().action(),
            **delay,
            **damage_type,
            **as_card,
            **self.maybe(15, recharge=50),
            **self.maybe(10, target="front_enemy"),
        }

    def answer(self):
        """An action that is used out of turn."""
        kinds = [
            {"answers": "targeted", "target": "self", "effects": [{"cancel": True}]},
            {"answers": {"on": "targeted", "whose": "ally"}, "target": "self", "effects": [{"redirect": True}]},
            {
                "answers": {"on": "before_action", "whose": "enemy"},
                "target": "other",
                "power": 3,
                "effects": [{"cancel": True, "chance": 50}],
            },
            {"answers": self.pick(("struck", "entered", "turn_start")), "target": "other", "effects": [self.effect()]},
            {"answers": {"on": self.pick(("turn_end", "round_end")), "whose": "enemy"}, "effects": [self.effect()]},
        ]
        return {**self.pick(kinds), "cooldown": 1}

    def deck(self):
        """Two copies each of a few cards."""
        return dict.fromkeys(self.some([*ACTIONS, "retort"], 2, 4), 2)

    def unit(self):
        unit = {**super().unit(), **self.maybe(30, row="back"), **self.maybe(25, deck=self.deck())}
        unit["actions"] += self.some(["parry", "retort"], 0, 1)
        return {**unit, **self.maybe(40, gear=self.pick(GEAR))}

    def side(self):
        return {
            **super().side(),
            **self.maybe(20, deck=self.deck()),
            **self.maybe(15, traits=self.pick(FIELD_CONDITIONS)),
        }

    def tables(self):
        tables = super().tables()
        tables["types"] = {"hot": {}}

        traits = tables["traits"]
        for name in FIELD_CONDITIONS:
            traits[name] = {**self.trait(), "absorbs": False}  # only a fighter can have a shield
        for name in GEAR:
            traits[name] = {"slot": "hand", "add": {"might": 2}, "triggers": [self.trigger()]}
        traits["bound"] = {"duration": 2, "its_action": self.pick(("blocked", "forced", "granted"))}
        tables["actions"]["parry"] = self.answer()
        tables["actions"]["retort"] = self.answer()

        rules = tables["rules"]
        rules.update(self.maybe(25, turn_order="gauge"))
        rules.update(max_summons=2, round_cap=8)
        rules["cards"] = {
            "hand": 3,
            "max_hand": 4,
            "plays": self.pick((1, 2)),
            **self.maybe(30, discards=False, draw=1),
        }
        rules.update(self.maybe(40, secrets=self.some(["bench", "actions", "gear", "hand"], 1, 4)))
        return tables
