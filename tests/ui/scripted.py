"""A motion source that says whatever a test tells it to."""

from dataclasses import replace

from kinesuit.sources.source import MotionSource, Update


class Scripted(MotionSource):
    label, simulated = "Simulated wearer", True

    def __init__(self, **state):
        self.next = Update(**state)
        self.requests = []

    def read(self, now):
        update, self.next = self.next, replace(self.next, poses=())
        return update

    def calibrate(self):
        self.requests.append("calibrate")

    def recentre(self):
        self.requests.append("recentre")
