import contextlib

import pytest

from navalsim_core import warm_up
from navalsim_room import Client
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import SETUP, poll_until, start_server_process


@pytest.fixture(scope="session", autouse=True)
def compiled_core():
    """Fill the compile cache, so that no client times out while a server compiles."""
    warm_up()


@pytest.fixture(scope="session")
def address():
    """The address of a server subprocess that most tests share."""
    with start_server_process(time_scale=400, core_share=1, rooms_per_address=64) as server:
        yield server.address


@pytest.fixture
def auto_close():
    """A function that returns its argument, and closes it at the end of the test."""
    with contextlib.ExitStack() as stack:
        yield lambda resource: stack.enter_context(
            resource if hasattr(resource, "__enter__") else contextlib.closing(resource)
        )


@pytest.fixture
def proxy(address, auto_close):
    return auto_close(Proxy(address))


@pytest.fixture
def host_factory(address, auto_close):
    """A function that creates a room and returns its host's `Client`."""

    def create_host(setup=SETUP, rules=None, *, server_address=address, start=True, **options):
        host = auto_close(Client.host(server_address, "Host", setup, rules, **options))
        poll_until(lambda: host.status == "connected", host)
        if start:
            host.start()
            poll_until(lambda: host.lobby.started, host)
        return host

    return create_host


@pytest.fixture
def guest_factory(auto_close):
    """A function that joins a room, selects `ship` if it is given, and returns the `Client`."""

    def create_guest(invitation, ship=None, **options):
        guest = auto_close(Client.join(invitation, "Guest", **options))
        poll_until(lambda: guest.status == "connected", guest)
        if ship is not None:
            guest.take(ship)
            poll_until(lambda: guest.ship == ship, guest)
        return guest

    return create_guest
