"""Fixtures for the tests that play in a browser."""

import pytest
from browser import PHONE, Phone


@pytest.fixture
def context(browser):
    """A fresh browser profile, with the screen of a phone."""
    with browser.new_context(**PHONE) as opened:
        yield opened


@pytest.fixture
def phone(context):
    """A player with a blank page in that profile."""
    return Phone(context.new_page())
