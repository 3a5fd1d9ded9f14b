"""Translation into the player's language.

Texts are written in English, and looked up in a gettext catalogue as they are shown. The catalogue's keys are
collected from the source, so a text must be a literal argument of `tr`, `trn` or `tr_noop`.
"""

from collections.abc import Iterable
from gettext import NullTranslations

from duelkit.support.wording import fill_blanks

_PLURAL_COUNT = 2  # gettext takes only whole numbers, so a fraction gets the form that this one does

_catalogue = NullTranslations()


def set_catalogue(catalogue: NullTranslations) -> None:
    """Make this the catalogue that all texts are looked up in. A bare `NullTranslations` gives English."""
    global _catalogue
    _catalogue = catalogue


def tr(text: str, /, **values: object) -> str:
    """Translate a text and fill its blanks, as in `tr("Needs {cost}.", cost="3 Mana")`."""
    if not text:
        return ""  # under the empty key, gettext keeps the catalogue's header
    translated = _catalogue.gettext(text)
    return fill_blanks(translated, values) if values else translated


def trn(singular: str, plural: str, number: float, /, **values: object) -> str:
    """Translate a text in the form that suits `number`, which fills the blank `{count}`."""
    is_whole = number % 1 == 0
    text = _catalogue.ngettext(singular, plural, abs(int(number)) if is_whole else _PLURAL_COUNT)
    # Only English gets a comma between thousands. In many languages it would read as a decimal point.
    separator = "," if text in (singular, plural) else ""
    count = f"{int(number):{separator}}" if is_whole else f"{number:{separator}g}"
    return fill_blanks(text, {"count": count, **values})


def tr_noop(text: str) -> str:
    """Mark a text for the catalogue without translating it, where it is written here and given to `tr` elsewhere."""
    return text


def join_with_and(words: Iterable[str]) -> str:
    """Join words with the player's word for "and", as in "Ada and Bob and Cy"."""
    return (" " + tr("and") + " ").join(words)
