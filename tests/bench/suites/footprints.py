"""ten million footprints with --max-memory 1G: upload, disk, queries and restarts; on request"""

import tempfile
from pathlib import Path

from .. import BUILD, baseline
from ..points import MILLION
from ..report import Report, figure
from ..restarts import StoredFootprints

ON_REQUEST = True
USUAL, LARGE = MILLION, 10 * MILLION
BUDGET_MEBIBYTES = 1024
# A million must restart in a tenth of the first release's time, and ten million in twice that.
RESTARTING = 5


def sizes(report: Report, count: int, stored: StoredFootprints) -> None:
    upload = stored.upload
    report.table(f"{count:,} footprints in SQLite", "")
    report.amount("upload", upload.seconds, "s", note=f"{stored.file_bytes / 1e6:,.0f} MB, once")
    report.amount(
        "peak anonymous memory, queries included", upload.anonymous_bytes / 2**20, "MiB", BUDGET_MEBIBYTES
    )
    for name, size in zip(("the store", "segment files"), stored.disk_bytes()):
        report.amount(name, size / 1e6, "MB", note=f"{upload.summary['vertices']:,} vertices")
    times, idle = stored.locate(MILLION)
    report.amount("anonymous memory after a restart", idle / 2**20, "MiB")
    for name, seconds in zip(("binary", "JSON"), times):
        report.amount(f"a million points all over it, {name}", seconds * 1e3, "ms")
    report.amount("a new replica, to the first answer", stored.start_new_replica(), "s", note="once")


def run(report: Report) -> None:
    if not baseline.prepare():
        return
    flags = "--max-memory", f"{BUDGET_MEBIBYTES}M"
    with tempfile.TemporaryDirectory() as name:
        large = StoredFootprints(report, Path(name), LARGE, BUILD, *flags)
        usual = StoredFootprints(report, Path(name), USUAL, BUILD, *flags)
        first = StoredFootprints(report, Path(name), USUAL, baseline.BUILD)
        runs = report.turns(large.restart, usual.restart, first.restart, slow=True)
        sizes(report, USUAL, usual)
        sizes(report, LARGE, large)
    ours, ours_usual, old = (min(times) * 1e3 for times in runs)
    report.table(f"beside the first release's {USUAL:,}", baseline.COMMIT)
    report.versus(
        "restart, to the first answer", ours, old, "ms", RESTARTING, f"{figure(ours_usual)} ms for {USUAL:,}"
    )
