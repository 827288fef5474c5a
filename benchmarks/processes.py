"""What a process and all its children use, from Linux's /proc."""

import re
from pathlib import Path


def family(pid: int) -> list[int]:
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(member for path in tasks for child in path.read_text().split() for member in family(int(child)))]


def cpu_seconds(pid: int) -> float:
    threads = (path for member in family(pid) for path in Path(f"/proc/{member}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def memory(pid: int) -> str:
    """The proportional figure counts a shared page once; the resident one, once for each process that maps it."""
    totals = "".join(Path(f"/proc/{member}/smaps_rollup").read_text() for member in family(pid))
    shared_once, resident = (sum(map(int, re.findall(rf"\n{name}: +(\d+)", totals))) / 1024 for name in ("Pss", "Rss"))
    return f"{shared_once:.0f} MiB proportional, {resident:.0f} MiB resident, {len(family(pid))} processes"
