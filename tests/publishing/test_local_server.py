"""The server of `duelkit web --serve` never shares a port."""

import socket
import sys

import pytest

from duelkit.publishing import delivery


@pytest.fixture(autouse=True)
def _prefer_a_free_port(monkeypatch):
    monkeypatch.setattr(delivery, "_PREFERRED_PORT", 0)


def test_a_second_server_takes_another_port(monkeypatch):
    with delivery.make_local_server({}) as first:
        monkeypatch.setattr(delivery, "_PREFERRED_PORT", first.server_port)
        with delivery.make_local_server({}) as second:
            assert second.server_port != first.server_port


def test_on_windows_it_does_not_ask_to_reuse_an_address(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with delivery.make_local_server({}) as server:
        assert not server.socket.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)
