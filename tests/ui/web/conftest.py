import pytest
from browser import PHONE, Phone


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE) as opened:
        yield opened


@pytest.fixture
def phone(context):
    return Phone(context.new_page())
