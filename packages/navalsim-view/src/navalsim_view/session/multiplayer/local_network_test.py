import socket
from types import SimpleNamespace

import psutil
import pytest

from navalsim_core import NavalsimError
from navalsim_view.session.multiplayer.local_network import find_local_address


def patch_interfaces(monkeypatch, active, inactive=()):
    addresses = {
        address: [
            SimpleNamespace(family=socket.AF_INET6 if ":" in address else socket.AF_INET, address=address)
        ]
        for address in (*inactive, *active)
    }
    statuses = {name: SimpleNamespace(isup=name in active) for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)


def test_active_home_network_is_preferred(monkeypatch):
    patch_interfaces(monkeypatch, ["127.0.0.1", "fe80::1", "172.17.0.1", "192.168.1.20"], ["192.168.56.1"])
    assert find_local_address() == "192.168.1.20"


def test_loopback_and_public_addresses_are_never_selected(monkeypatch):
    patch_interfaces(monkeypatch, ["127.0.0.1", "203.0.113.5"])
    with pytest.raises(NavalsimError, match="no local network"):
        find_local_address()
