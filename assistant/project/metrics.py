"""Prometheus metrics. Processes add their counts up in Redis, so any one can report them all."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import redis
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.utils.encoding import force_str

from accounts import throttling
from accounts.database import execute

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))
_KEY = "metrics"
_unsent: Counter[str] = Counter()
_lock = threading.Lock()
_sent_at = 0.0


def count(route: str, status: int, seconds: float) -> None:
    bucket = next(limit for limit in BUCKETS if seconds <= limit)
    with _lock:
        _unsent[f"{route} {status} {bucket}"] += 1
        _unsent[f"{route} {status} sum"] += round(seconds * 1e6)
    if time.monotonic() - _sent_at > 1:
        _send()


def _send() -> None:
    global _sent_at
    with _lock:
        counts, _sent_at = dict(_unsent), time.monotonic()
        _unsent.clear()
    with (
        suppress(redis.RedisError),
        throttling.connection().pipeline(transaction=False) as pipeline,
    ):
        for name, amount in counts.items():
            pipeline.hincrby(_KEY, name, amount)
        pipeline.execute()


class _Installation:
    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily

        series: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        with suppress(redis.RedisError):
            for name, amount in throttling.connection().hgetall(_KEY).items():
                *labels, bucket = force_str(name).rsplit(" ", 2)
                series[tuple(labels)][bucket] = int(amount)
        requests = HistogramMetricFamily(
            "citewell_request_seconds",
            "Time to a response's first byte.",
            labels=["route", "status"],
        )
        for key, counts in sorted(series.items()):
            totals = [sum(counts[str(b)] for b in BUCKETS if b <= limit) for limit in BUCKETS]
            names = [*map(str, BUCKETS[:-1]), "+Inf"]
            requests.add_metric(key, list(zip(names, totals, strict=True)), counts["sum"] / 1e6)
        yield requests
        for name, about, value in execute("SELECT * FROM installation_figures()"):
            yield GaugeMetricFamily(f"citewell_{name}", about, value)


def view(request: HttpRequest) -> HttpResponse:
    from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

    given = request.headers.get("Authorization", "")
    if not settings.METRICS_TOKEN or not constant_time_compare(
        given, f"Bearer {settings.METRICS_TOKEN}"
    ):
        raise Http404
    _send()
    return HttpResponse(generate_latest(_Installation()), CONTENT_TYPE_LATEST)
