"""Many users at once. Requests are ready-made bytes on bare sockets, which leaves the cores to the server."""

import asyncio
import json
import random
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from urllib.parse import quote

MIX = {"list": 35, "card page": 35, "search": 15, "suggestions": 10, "registration": 5}
LONGEST_PAUSE = 2
PATIENCE_SECONDS = 30


def request(path: str, credentials: str, body: object = None) -> bytes:
    data = b"" if body is None else json.dumps(body, ensure_ascii=False).encode()
    lines = [f"{'POST' if data else 'GET'} {quote(path, '/?=&')} HTTP/1.1", "Host: 127.0.0.1", credentials]
    lines += ["Content-Type: application/json", f"Content-Length: {len(data)}"] if data else []
    return "\r\n".join([*lines, "", ""]).encode() + data


class Connection:
    def __init__(self, port: int) -> None:
        self.port, self.streams = port, None

    async def send(self, data: bytes) -> float | None:
        """Milliseconds until the whole answer, or None if it is an error."""
        started = time.perf_counter()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
                writer.write(data)
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        except (OSError, EOFError):
            self.close()
            return None
        return (time.perf_counter() - started) * 1000 if head.split()[1] in (b"200", b"201") else None

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


async def crowd(port: int, users: Sequence[Mapping[str, Sequence[bytes]]], seconds: float, idle: int = 0) -> str:
    """Each user has requests of each kind in MIX. Beside them, `idle` connections ask once and then stay open."""
    resting, times = [Connection(port) for _ in range(idle)], defaultdict(list)
    for connection in resting:
        if await connection.send(request("/health/", "Connection: keep-alive")) is None:
            return f"stalled by {resting.index(connection)} idle connections"
    deadline = time.monotonic() + seconds

    async def work(seed: int) -> None:
        connection, choose = Connection(port), random.Random(seed)
        while time.monotonic() + (pause := choose.uniform(0, LONGEST_PAUSE)) < deadline:
            await asyncio.sleep(pause)
            [kind] = choose.choices(list(MIX), list(MIX.values()))
            times[kind].append(await connection.send(choose.choice(users[seed][kind])))
        connection.close()

    await asyncio.gather(*map(work, range(len(users))))
    seconds += max(0, time.monotonic() - deadline)
    for connection in resting:
        connection.close()
    asked = [took for kind in MIX for took in times[kind]]
    by_kind = ", ".join(f"{kind} {_slow(times[kind]):.0f}" for kind in MIX)
    return (
        f"{len(asked) / seconds:.0f} requests a second, median {statistics.median(filter(None, asked)):.0f} ms, "
        f"95th percentile {_slow(asked):.0f} ms ({by_kind}), {asked.count(None)} errors"
    )


def _slow(times: Sequence[float | None]) -> float:
    """The 95th percentile. An error counts as slower than any answer."""
    return sorted(took or float("inf") for took in times)[int(len(times) * 0.95)] if times else float("nan")
