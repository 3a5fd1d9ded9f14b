"""Brings the translations of duelkit's own interface up to date with the texts in the code.

python scripts/catalogues.py [NEW_LANGUAGE...]
"""

import sys

from duelkit.packs import installed_games
from duelkit.packs.assets.locales import BUILT_IN_CATALOGUES, catalogue_files
from duelkit.workshop.translating import interface_messages, update_catalogue


def refresh_catalogue(language: str) -> None:
    """Add new texts to a language's catalogue, drop those that are no longer used, and say how many are left to do."""
    path, catalogue = update_catalogue(BUILT_IN_CATALOGUES, language, interface_messages(installed_games()))
    catalogue[:] = [entry for entry in catalogue if not entry.obsolete]
    catalogue.save(str(path))
    print(f"{path.name}: {len(catalogue.untranslated_entries())} of {len(catalogue)} left to translate")


def main(requested_languages: list[str]) -> None:
    """Refresh every catalogue that exists, and start one for each requested language that has none."""
    for language in dict.fromkeys([*catalogue_files(BUILT_IN_CATALOGUES), *requested_languages]):
        refresh_catalogue(language)


if __name__ == "__main__":
    main(sys.argv[1:])
