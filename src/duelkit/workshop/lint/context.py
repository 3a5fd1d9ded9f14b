"""What every checker is given to look at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from duelkit.campaign.reachability import Reachability
from duelkit.campaign.story.steps import EFFECT_VERBS
from duelkit.engine.base.errors import KeyPath
from duelkit.packs import Pack
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.key_paths import TomlValue, definition_path, leaves
from duelkit.workshop.lint.mentions import mentioned_words

# Is given the name and the content of a PNG, a sound or a font, and raises `ValueError` if it cannot decode it.
Decoder = Callable[[str, bytes], None]


@dataclass
class LintContext:
    """A pack that has loaded, in both of its forms, and the analyses of it that several checkers share."""

    pack: Pack  # compiled
    documents: Documents  # as it is written
    decode: Decoder | None = None  # with none, media files are judged by their headers alone

    @cached_property
    def reachability(self) -> Reachability:
        """The encounters, scenes and endings that the campaign can come to."""
        return Reachability(self.pack.world, self._ids_gained_in_battle())

    def own_values(self) -> Iterator[tuple[KeyPath, TomlValue]]:
        """Yield each plain value after its path, except in the definitions that are only inherited from a base pack."""
        for path, value in leaves(self.documents.tables):
            if definition_path(path) in self.documents.defining_files:
                yield path, value

    def _ids_gained_in_battle(self) -> Iterator[str]:
        """Yield the ids of what the party might gain in a battle, or from a scene's effects.

        It errs on the generous side: whatever a fighter or an effect so much as names may come to the party that way.
        """
        tables = self.documents.tables
        for table in ("units", "actions", "traits"):
            for definition in tables.get(table, {}).values():
                yield from mentioned_words(definition)
        yield from mentioned_words(tables.get("campaign", {}).get("party"))
        for encounter in tables.get("encounters", {}).values():
            yield from mentioned_words(encounter.get("team"))
        for pool_id, pool in self.pack.rules.pools.items():
            if pool.start or pool.regen:
                yield pool_id
        for step in self.pack.world.script_steps(*EFFECT_VERBS):
            effect_source = step.what
            yield from mentioned_words(effect_source)
