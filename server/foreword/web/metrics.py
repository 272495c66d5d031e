"""`/metrics`, for Prometheus."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from litestar import Response, get
from litestar.exceptions import PermissionDeniedException
from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from foreword.services import Services
from foreword.web.common import Asking, services_of

PATH = "/metrics"


@dataclass
class _Readings(Collector):
    services: Services

    def collect(self) -> Iterator[Metric]:
        services, fleet = self.services, self.services.fleet
        workers = list(fleet.workers.values()) if fleet else []
        own = services.models.scheduler
        schedulers = [own, *(worker.scheduler for worker in workers)]
        free = shutil.disk_usage(services.folder).free
        gauges = [
            ("sockets", "Open editors.", len(services.connections)),
            ("disk_free_bytes", "On the data folder's disk.", free),
            ("model_threads", "With those of workers.", sum(it.workers for it in schedulers)),
            ("model_calls_running", "Threads at work.", sum(it.running for it in schedulers)),
            ("model_calls_waiting", "For a thread.", sum(it.waiting for it in schedulers)),
            ("shedding", "0 none, 1 prefetch, 2 length, 3 all.", max(s.level for s in schedulers)),
            ("workers", "Those that have joined.", len(workers)),
            ("broker_up", "1 while it is connected.", bool(fleet and fleet.has_broker)),
        ]
        for name, meaning, value in gauges:
            yield GaugeMetricFamily(f"foreword_{name}", meaning, float(value))
        busy = sum(each.busy_seconds for each in (own, *(fleet.schedulers if fleet else ())))
        yield CounterMetricFamily("foreword_model_seconds", "Spent in model calls.", busy)


@get(PATH)
async def show(request: Asking) -> Response[bytes]:
    """The guard lets `metrics_token` through without an account."""
    if request.auth and not request.auth.is_owner:
        raise PermissionDeniedException("Only an owner may see the metrics.")
    text = generate_latest(REGISTRY) + generate_latest(_Readings(services_of(request)))
    return Response(text, media_type="text/plain; version=0.0.4")


ROUTES = [show]
