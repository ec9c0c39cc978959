"""Times contenders, and prints figures beside their targets as Markdown tables."""

import math
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

WIDTHS = (44, 12, 13, 7, 16, 24)
SLOW_ROUNDS = 3  # at most

Result = TypeVar("Result")


class Headline(NamedTuple):
    """A ratio for the chart."""

    label: str
    peer: str
    ratio: float


def figure(value: float) -> str:
    """Three significant digits, or the whole number where it has more."""
    places = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{places}f}"


def clock(contender: Callable[[], object]) -> float:
    """The seconds that a call takes. What it returns is freed after the clock has stopped."""
    started = time.perf_counter()
    result = contender()
    seconds = time.perf_counter() - started
    del result
    return seconds


class Report:
    def __init__(self, rounds: int, seconds: float) -> None:
        self.rounds = rounds
        self.seconds = seconds  # for a suite that runs by the clock
        self.targets: Counter[bool] = Counter()
        self.checks: Counter[bool] = Counter()
        self.headlines: list[Headline] = []
        self._peer = ""

    def turns(self, *contenders: Callable[[], Result], slow: bool = False) -> list[list[Result]]:
        """What each contender returns in each round. `slow` is for those that take seconds."""
        rounds = min(self.rounds, SLOW_ROUNDS) if slow else self.rounds
        results = [[contender() for contender in contenders] for _ in range(rounds)]
        return [list(column) for column in zip(*results)]

    def race(self, *contenders: Callable[[], object], slow: bool = False) -> list[float]:
        """Each contender's best seconds. They take turns, after one untimed turn each."""
        for contender in contenders:
            contender()
        return [min(times) for times in self.turns(*(partial(clock, one) for one in contenders), slow=slow)]

    def table(self, title: str, peer: str) -> None:
        self._peer = peer
        print()
        self._row(title, "Trigon", peer, "ratio", "target", "notes")
        self._row(*("-" * width for width in WIDTHS))

    def versus(
        self, name: str, ours: float, peer: float, unit: str, at_least: float | None = None, note: str = ""
    ) -> None:
        """A cost beside the peer's. The ratio is the peer's over Trigon's, so more is better."""
        target = "" if at_least is None else self._target(f">= {at_least:g}x", peer / ours >= at_least)
        cells = f"{figure(ours)} {unit}", f"{figure(peer)} {unit}", f"{figure(peer / ours)}x"
        self._row(name, *cells, target, note)

    def headline(self, label: str, ours: float, peer: float) -> None:
        """Keeps the ratio of two costs for the chart, with the name of the current table's peer."""
        self.headlines.append(Headline(label, self._peer, peer / ours))

    def amount(self, name: str, ours: float, unit: str, at_most: float | None = None, note: str = "") -> None:
        """A cost that has no peer."""
        target = "" if at_most is None else self._target(f"<= {at_most:g}", ours <= at_most)
        self._row(name, f"{figure(ours)} {unit}", "", "", target, note)

    def at_least(self, name: str, ours: float, unit: str, least: float, note: str = "") -> None:
        """A capacity that has no peer."""
        self._row(name, f"{figure(ours)} {unit}", "", "", self._target(f">= {least:g}", ours >= least), note)

    def check(self, name: str, differences: int, quiet: bool = False) -> None:
        """Records a comparison with an oracle. Any difference fails the run."""
        self.checks[differences == 0] += 1
        if differences or not quiet:
            print(f"{'FAILED' if differences else 'passed'}  {name}: {differences:,} differences", flush=True)

    def summary(self) -> str:
        checks = f"Checks: {self.checks[True]} passed, {self.checks[False]} failed."
        targets = f" Targets: {self.targets[True]} met, {self.targets[False]} missed."
        return checks + (targets if self.targets else "")

    def _target(self, text: str, met: bool) -> str:
        self.targets[met] += 1
        return f"{text} {'met' if met else 'MISSED'}"

    @staticmethod
    def _row(*cells: str) -> None:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(cells, WIDTHS)), "|", flush=True)
