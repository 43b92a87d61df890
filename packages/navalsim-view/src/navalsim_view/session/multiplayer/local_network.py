"""Finds this machine's address on its local network."""

import socket
from ipaddress import IPv4Address, IPv4Network

import psutil

from navalsim_core import NavalsimError

_PRIVATE_NETWORKS = [*map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10"))]
"""In order of preference. Home routers use the first, and containers and VPNs often use the last two."""


def find_local_address() -> str:
    """Return a private IPv4 address of an active interface. A public one would admit the whole internet."""
    active_names = {name for name, status in psutil.net_if_stats().items() if status.isup}
    addresses = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in active_names and entry.family == socket.AF_INET
    ]
    for network in _PRIVATE_NETWORKS:
        for address in addresses:
            if address in network:
                return str(address)
    raise NavalsimError("this machine is on no local network; connect to one, or start with --listen ADDRESS")
