"""ten million footprints, uploaded and restarted with --max-memory 1G; on request"""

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


def run(report: Report) -> None:
    if not baseline.prepare():
        return
    flags = "--max-memory", f"{BUDGET_MEBIBYTES}M"
    with tempfile.TemporaryDirectory() as name:
        large = StoredFootprints(report, Path(name), LARGE, BUILD, *flags)
        usual = StoredFootprints(report, Path(name), USUAL, BUILD, *flags)
        first = StoredFootprints(report, Path(name), USUAL, baseline.BUILD)
        runs = report.turns(large.restart, usual.restart, first.restart, slow=True)
    ours, ours_usual, old = (min(times) * 1e3 for times in runs)
    upload = large.upload
    report.table(f"{LARGE:,} footprints in SQLite", "")
    report.amount("upload", upload.seconds, "s", note=f"{large.file_bytes / 1e6:,.0f} MB, once")
    report.amount(
        "peak anonymous memory, queries included", upload.anonymous_bytes / 2**20, "MiB", BUDGET_MEBIBYTES
    )
    report.amount("the layer", upload.summary["bytes"] / 1e6, "MB")
    report.table(f"beside the first release's {USUAL:,}", baseline.COMMIT)
    report.versus(
        "restart, to the first answer", ours, old, "ms", RESTARTING, f"{figure(ours_usual)} ms for {USUAL:,}"
    )
