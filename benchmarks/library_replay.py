"""The resume baseline: the eventsourcing library replaying one aggregate from SQLite."""

from time import perf_counter

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Ledger(Aggregate):
    @event("Opened")
    def __init__(self):
        self.total = 0

    @event("Thrown")
    def throw(self, name, dice, faces):
        self.total += faces[0]


def replay_seconds(events, folder):
    store = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "es.db")}
    application, ledger = Application(env=store), Ledger()
    for count in range(events - 1):
        ledger.throw("hit", "d20", [count % 20 + 1])
    application.save(ledger)
    times = []
    for _ in range(3):
        start = perf_counter()
        application.repository.get(ledger.id)
        times.append(perf_counter() - start)
    return min(times)
