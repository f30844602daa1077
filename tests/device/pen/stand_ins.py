"""A kernel whose devices and clock a test controls."""

import errno
import os
import socket
from pathlib import Path

from nibmath.device.pen.description import State
from nibmath.device.pen.kernel import Candidate


class StandInDevice:
    def __init__(self, description):
        self.description = description
        self.state = State()
        self.claimed = self.unplugged = False
        self.open_errno = self.claim_errno = None
        self.opened = 0
        self._waiting = []
        self._bell, self._ear = socket.socketpair()

    def send(self, take):
        self._waiting.extend(take.events)
        take.events = []
        self._bell.send(b".")

    def fileno(self):
        return self._ear.fileno()

    def claim(self):
        fail(errno.EBUSY if self.claimed else self.claim_errno)
        self.claimed = True

    def read_events(self):
        if not self._waiting:
            fail(errno.ENODEV if self.unplugged else None)
            return []
        self._ear.recv(4096)
        events, self._waiting = self._waiting, []
        return events

    def read_state(self):
        return self.state

    def close(self):
        self.claimed = False


class StandInKernel:
    def __init__(self):
        self.devices = {}
        self.ms = self.slept = 0

    def plug(self, number, description):
        self.devices[node(number)] = StandInDevice(description)
        return self.devices[node(number)]

    def unplug(self, number):
        self.devices.pop(node(number)).unplugged = True

    def find(self):
        return [Candidate(path, d.description.name) for path, d in self.devices.copy().items() if d.description.tools]

    def open(self, path):
        fail(self.devices[path].open_errno if path in self.devices else errno.ENOENT)
        self.devices[path].opened += 1
        return self.devices[path]

    def now_ms(self):
        return self.ms

    def slept_ms(self):
        return self.slept


def node(number):
    return Path(f"/stand-in/event{number}")


def fail(number):
    if number is not None:
        raise OSError(number, os.strerror(number))
