"""Time the helper and the command line, and check that 30 clients at once get the same answers."""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

import psutil
from texts import timed_texts

from chalknote import Annotator

CLIENTS = 30
COMMAND = [sys.executable, "-m", "chalknote"]


@contextmanager
def running_helper() -> Iterator[tuple[int, psutil.Process]]:
    """The port and the process of a helper that is ready, with a home of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [*COMMAND, "serve", "--no-open", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            arguments, stdout=subprocess.PIPE, env=os.environ | {"CHALKNOTE_HOME": home}
        ) as helper,
    ):
        try:
            assert helper.stdout and b"ready" in helper.stdout.readline()
            yield port, psutil.Process(helper.pid)
        finally:
            helper.terminate()


def ask(port: int, texts: Sequence[str]) -> list[bytes]:
    answers = []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        for text in texts:
            connection.request(
                "POST", "/v1/annotate", json.dumps({"text": text}), {"Content-Type": "application/json"}
            )
            response = connection.getresponse()
            answers.append(response.read())
            if response.status != 200:
                raise SystemExit(f"The helper answered {response.status}.")
    return answers


def seconds(work: Callable[[], object]) -> float:
    """The median of five runs."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_interfaces(port: int, texts: dict[str, list[str]]) -> None:
    annotator = Annotator()
    for name, group in texts.items():
        library = seconds(partial(lambda group: [annotator.annotate(text) for text in group], group))
        over_http = seconds(partial(ask, port, group))
        command = seconds(partial(subprocess.check_output, [*COMMAND, "check", group[0]]))
        print(
            f"{name}: HTTP {over_http * 1000 / len(group):.2f} ms ({over_http / library:.1f}× the library); "
            f"chalknote check {command:.2f} s"
        )


def check_clients(port: int, texts: list[str]) -> None:
    alone = ask(port, texts)
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        together = list(pool.map(lambda n: ask(port, texts[n:] + texts[:n]), range(CLIENTS)))
    if any(answers != alone[n:] + alone[:n] for n, answers in enumerate(together)):
        raise SystemExit("Clients at once got other answers than one alone.")
    rate = CLIENTS * len(texts) / (time.perf_counter() - start)
    print(f"{CLIENTS} clients at once: every answer the same, {rate:.0f} texts a second")


def main() -> None:
    texts = timed_texts()
    texts["10,000 characters"] = [" ".join(texts["300 words"])[:10_000]]
    start = time.perf_counter()
    with running_helper() as (port, helper):
        ask(port, texts["goals"][:1])
        print(f"From start to the first answer: {time.perf_counter() - start:.2f} s")
        time_interfaces(port, texts)
        check_clients(port, [text for group in texts.values() for text in group])
        print(f"Memory: {helper.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
