"""The language that the player reads. Texts are written in English, and looked up with gettext as they are shown."""

from collections.abc import Iterable
from gettext import NullTranslations

from duelkit.support.wording import fill

_catalogue = NullTranslations()


def speak(catalogue: NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


def tr(text: str, /, **values: object) -> str:
    """The text in the player's language, with its {blanks} filled."""
    text = _catalogue.gettext(text) if text else ""
    return fill(text, values) if values else text


def trn(one: str, many: str, number: float, /, **values: object) -> str:
    """The form that suits the number, which fills {count}."""
    text = _catalogue.ngettext(one, many, abs(int(number)) if number % 1 == 0 else 2)
    comma = "," if text in (one, many) else ""  # in many languages it would read as a decimal point
    return fill(text, {"count": f"{number:{comma}g}" if number % 1 else f"{int(number):{comma}}", **values})


def later(text: str) -> str:
    """Marks a text for the catalogue, where it is written in one place and given to `tr` in another."""
    return text


def and_list(words: Iterable[str]) -> str:
    return (" " + tr("and") + " ").join(words)
