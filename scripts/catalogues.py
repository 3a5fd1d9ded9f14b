"""Brings the translations of our own interface up to date with the code. A new language is given as an argument."""

import sys

from duelkit.packs import installed_games
from duelkit.packs.assets.locales import OURS, catalogue_files
from duelkit.workshop.translating import interface_texts, update

for language in dict.fromkeys([*catalogue_files(OURS), *sys.argv[1:]]):
    path, catalogue = update(OURS, language, interface_texts(installed_games()))
    catalogue[:] = [entry for entry in catalogue if not entry.obsolete]
    catalogue.save(str(path))
    print(f"{path.name}: {len(catalogue.untranslated_entries())} of {len(catalogue)} left to translate")
