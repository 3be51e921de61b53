"""Steady searches, many streamed answers at once, overload and idle memory."""

import asyncio
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import Any

import httpx

from benchmarks import harness
from tests.loopback import Reply, serving


def main() -> None:
    asked = harness.options(__doc__, chunks=0, rate=100, seconds=300, streams=200)
    with harness.installation(asked.keep):
        from benchmarks import corpus
        from search.evaluation import beir

        admin = corpus.of_folder(asked.folder, asked.chunks)
        queries = [each["text"] for each in beir.questions(asked.folder)]
        talking = Counter()
        with serving(lambda _: Reply(slowly(talking))) as model:
            os.environ.update(CITEWELL_LLM_URL=model.url, CITEWELL_LLM_MODEL="slow")
            with harness.web_server() as url:
                harness.milliseconds(harness.Client(url, admin).search, queries)
                searches(
                    f"{asked.rate} a second", url, admin, queries, asked.rate, asked.seconds, 16
                )
                searches("Overload", url, admin, queries, 1000, 2, 200)
                if asked.streams:
                    answers(url, admin, queries, asked.streams, talking)


def slowly(talking: Counter) -> Any:
    """A word every half second, until it is told to end."""
    from tests.fake_model import delta

    talking["now"] += 1
    while not talking["end"]:
        yield delta(reasoning="word ")
        time.sleep(0.5)
    yield delta("NO_ANSWER", "stop")


def searches(
    name: str, url: str, admin: Any, queries: list[str], rate: int, seconds: int, callers: int
) -> None:
    """On a fixed timetable, with each wait counted from when the search was due."""
    clients = [harness.Client(url, admin) for _ in range(callers)]
    started, outcomes, times = time.perf_counter(), Counter(), []

    def call(caller: int) -> None:
        for number in range(caller, rate * seconds, callers):
            due = started + number / rate
            time.sleep(max(0, due - time.perf_counter()))
            try:
                clients[caller].search(queries[number % len(queries)])
                outcomes["200"] += 1
            except RuntimeError as error:
                outcomes[str(error).split()[3].rstrip(":")] += 1
            times.append(1000 * (time.perf_counter() - due))

    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(call, range(callers)))
    achieved = outcomes["200"] / (time.perf_counter() - started)
    harness.show(name, dict(outcomes), f"{achieved:.0f}/s", *harness.p50_p95(times))


def answers(url: str, admin: Any, queries: list[str], count: int, talking: Counter) -> None:
    headers = {"Authorization": f"Bearer {harness.Client(url, admin).key}"}
    limits = httpx.Limits(max_connections=None)

    async def run() -> None:
        async with httpx.AsyncClient(headers=headers, timeout=300, limits=limits) as http:
            asking, waits = [], []
            for question in cycle(queries):
                if talking["now"] >= count:
                    break
                body, before = {"question": question, "stream": True}, talking["now"]
                started = time.perf_counter()
                asking.append(asyncio.create_task(http.post(f"{url}/api/v1/ask/", json=body)))
                while talking["now"] == before and not asking[-1].done():
                    await asyncio.sleep(0.01)
                waits += [1000 * (time.perf_counter() - started)] * (talking["now"] > before)
            harness.show("Until the model is called", *harness.p50_p95(waits))
            open_now = sum(not each.done() for each in asking)
            name = f"20 a second, beside {open_now} streaming answers"
            await asyncio.to_thread(searches, name, url, admin, queries, 20, 10, 4)
            talking["end"] = 1
            replies = await asyncio.gather(*asking)
            harness.show(
                "Answers that ended well",
                sum("event: done" in r.text for r in replies),
                len(replies),
            )

    asyncio.run(run())


if __name__ == "__main__":
    main()
