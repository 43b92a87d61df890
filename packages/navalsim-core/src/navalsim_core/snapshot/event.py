"""The public form of a simulation event."""

from attrs import frozen


@frozen
class Event:
    """A timestamped simulation event. The meaning of `ship`, `other` and the position depends on `kind`.

    | `kind` | `ship` | `other` | position |
    |---|---|---|---|
    | `shot` | fired | was aimed at | the muzzle |
    | `splash` | fired | was aimed at | where the ball fell |
    | `hull-hit`, `rig-hit` | fired | was hit | where the ball entered the hitbox |
    | `contact` | collided | collided | between the hulls |
    | `strike` | struck | | the ship |
    | `answer` | answered | is the flagship | the ship |
    | `mast-down` | lost the mast | is the same ship | where the mast or topmast broke |
    | `grapple`, `cut-free` | threw or cut the grapnels | is the other ship | between the hulls |
    | `melee` | fought for a second | lost the `casualties` | between the hulls |
    | `prize` | is the captor | was captured | between the hulls |

    `casualties` always belong to `other`. Double shot gives two `shot` events with the same gun and time.
    """

    id: int
    """A sequence number that increases by one per event."""
    kind: str
    time_s: float
    x_m: float
    y_m: float
    z_m: float
    ship: int
    other: int | None
    gun: int | None
    """The row of `Snapshot.guns` that fired the ball."""
    range_m: float
    """The distance to the aim point (shot), flown (splash, hit) or to the flagship (answer)."""
    casualties: int
    penetrated: bool
    """True if a hull hit penetrated the ship's side."""
    bearing_deg: float
    """The direction of the ball's flight or the mast's fall, clockwise from north."""
    along_m: float
    """For a hit, the distance forward of amidships on `other`. `z_m` is the height above the water."""
    across_m: float
    """For a hit, the distance to starboard of the keel of `other`."""
    shot: int | None
    """The ID of the ball, shared by its `shot` event and its splash or hit."""
    broadside: int | None
    """The `id` of the ball's `Broadside`, or None if it was fired from a chase port."""
    raking: bool
    """True if a hull hit's direction was within 30° of the keel, from ahead or astern."""
    shot_kind: str | None
    """For a ball: `round`, `chain` or `double`."""
    mast: int | None
    """The index in `other`'s `masts` of the mast that fell, or that a rig hit damaged."""

    @property
    def from_chase_port(self) -> bool:
        """True if it is the shot, splash or hit of a ball that was fired from a chase port."""
        return self.shot is not None and self.broadside is None
