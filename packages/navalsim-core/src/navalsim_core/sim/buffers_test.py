import pytest

from navalsim_core.sim.buffers import append_event
from navalsim_core.sim.runtime.jit import to_recarray
from navalsim_core.sim.runtime.structs import allocate_structs
from navalsim_core.sim.state import Event, World


def test_append_to_full_buffer_raises():
    world, events = to_recarray(allocate_structs(World, 1))[0], to_recarray(allocate_structs(Event, 1))
    append_event(world, events, 0, 0, 0, 0.0, 0.0)
    with pytest.raises(IndexError, match="a buffer is full"):
        append_event(world, events, 0, 0, 0, 0.0, 0.0)
