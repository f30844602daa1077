"""Whether a nib touches the surface, from its switch and its pressure. Learns where a worn nib rests."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

# Fractions of the pressure range. The two thresholds count from the resting pressure.
DOWN_THRESHOLD = 0.05
UP_THRESHOLD = 0.01
HIGHEST_REST = 0.2
STEADY_SPREAD = 0.025

FEWEST_STEADY_READINGS = 5
MOST_HELD_READINGS = 200


class Reading(NamedTuple):
    x: int
    y: int
    pressure: float
    switch: bool | None
    """BTN_TOUCH, or None on a pen that has none."""
    time_ms: float


Verdict = tuple[Reading, float | None]
"""A reading and its writing pressure, or None for a hover."""


class Nib:
    """One end of a pen.

    A pen that arrives slightly pressed is either worn or already writing, and its switch cannot tell which, since
    drivers derive the switch from the pressure. Such readings pass as hover but are held. If the pressure then shows
    that they were writing, they are given out again as contact, so the doubt costs no ink.
    """

    def __init__(self) -> None:
        self._rest = 0.0
        self._idle_pressure = 0.0
        self._has_pressure = False
        self._down = False
        self._down_by_switch = False
        self._in_doubt = False
        self._held: list[Reading] = []

    def approach(self, reading: Reading, pressure_is_new: bool) -> None:
        """Note the first reading after the pen came near. It must be sensed too."""
        if reading.switch is False and not self._has_pressure:
            self._idle_pressure = reading.pressure  # A pen without a sensor may report any constant.
        if not self._rest + UP_THRESHOLD < reading.pressure <= HIGHEST_REST:
            return
        if reading.switch is not False:
            self._in_doubt = True
        elif pressure_is_new:  # Atmel pens keep their last writing pressure while they hover.
            self._rest = reading.pressure

    def sense(self, reading: Reading) -> Sequence[Verdict]:
        if not self._in_doubt:
            return (self._judge(reading),)
        if pressures := [held.pressure for held in self._held]:
            if reading.switch is False or reading.pressure <= max(UP_THRESHOLD, max(pressures) - DOWN_THRESHOLD):
                return *self._end_doubt(resting=False), self._judge(reading)
            if reading.pressure >= min(pressures) + DOWN_THRESHOLD:
                level = median(pressures) <= pressures[0] + UP_THRESHOLD
                return *self._end_doubt(resting=level), self._judge(reading)
            if len(pressures) == MOST_HELD_READINGS:
                return *self._end_doubt(resting=self._held_steady()), self._judge(reading)
        self._held.append(reading)
        return ((reading, None),)

    def withdraw(self) -> Sequence[Verdict]:
        """The readings stop here. Gives those held that count as writing."""
        writing = self._end_doubt(resting=self._held_steady())
        self._down = self._down_by_switch = False
        return writing

    def _held_steady(self) -> bool:
        pressures = [held.pressure for held in self._held]
        return len(pressures) >= FEWEST_STEADY_READINGS and max(pressures) - min(pressures) <= STEADY_SPREAD

    def _end_doubt(self, resting: bool) -> list[Verdict]:
        held, self._held, self._in_doubt = self._held, [], False
        if resting:
            self._rest = min(reading.pressure for reading in held)
        return [verdict for verdict in map(self._judge, held) if verdict[1] is not None]

    def _judge(self, reading: Reading) -> Verdict:
        self._rest = min(self._rest, reading.pressure)
        self._has_pressure |= reading.pressure != self._idle_pressure
        force = reading.pressure - self._rest
        if reading.switch is False:
            self._down = self._down_by_switch = False
        elif reading.switch and not self._has_pressure:
            self._down = self._down_by_switch = True
        elif force >= DOWN_THRESHOLD:
            self._down, self._down_by_switch = True, False
        elif force <= UP_THRESHOLD and not self._down_by_switch:
            self._down = False
        if not self._down:
            return reading, None
        return reading, force / (1 - self._rest) if self._has_pressure else 1.0
