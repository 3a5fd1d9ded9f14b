"""The English texts of the page's own buttons and messages, listed so that they are translated with the game's.

The page is handed the translations once the game has started, and looks them up in `page/words.js`.
"""

from duelkit.support.language import tr, tr_noop

PAGE_WORDS = (
    tr_noop("The battle"),
    tr_noop("Page"),
    tr_noop("Continue"),
    tr_noop("Pause, or go back"),
    tr_noop("OK"),
    tr_noop("Hint"),
    tr_noop("Download or load a save"),
    tr_noop("Full screen"),
    tr_noop("Your save"),
    tr_noop("Download"),
    tr_noop("Load a file"),
    tr_noop("Close"),
    tr_noop("Turn your phone on its side to play."),
    tr_noop("Try again"),
    tr_noop("Copy a link to this run"),
    tr_noop("Copied"),
    tr_noop("Open the link"),
    tr_noop("It is the same file as on a computer. Loading one takes the place of the save here."),
    tr_noop("Open a game that keeps a save first."),
    tr_noop("This file is too large to be a save."),
    tr_noop("The game cannot go on. Its save is as it was at your last choice."),
    tr_noop("The seed in this link is no whole number."),
    tr_noop("A new one is used instead."),
    tr_noop("This browser does not let the page keep anything."),
    tr_noop("You can play on, and download your save before you leave."),
    tr_noop("This game is open in another tab."),
    tr_noop("Nothing is saved here until you close that one."),
)


def translate_page_words() -> dict[str, str]:
    """Return the page's texts in the current language, by their English. Those that stay the same are left out."""
    return {text: tr(text) for text in PAGE_WORDS if tr(text) != text}
