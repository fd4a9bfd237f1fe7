"""Run batches on a Dask cluster. Only `--scheduler` imports this module, since Dask is optional."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from threading import Lock
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import CommClosedError

from ..errors import InputError
from .annotator import Annotator, Found, Packed
from .workers import BATCHES_A_WORKER, Workers

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10
_PLUGIN_PREFIX = "event-nugget-"
# A pipeline serves one thread at a time.
_one_at_a_time = Lock()


class _Model(WorkerPlugin):
    """The scheduler hands this to each worker once, also to one that joins later."""

    def __init__(self, packed: Packed) -> None:
        self.packed = packed
        self.annotator: Annotator | None = None


@contextmanager
def on_cluster(annotator: Annotator, address: str) -> Iterator[Workers]:
    place = f"--scheduler {address}"
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(place, f"no Dask scheduler answers there. {error}") from None
    name = _PLUGIN_PREFIX + client.id
    try:
        _send_model(client, annotator, name, place)
        yield Workers(lambda texts: client.submit(_run, name, texts, pure=False).result, _Capacity(client))
    except KilledWorker:
        raise InputError(place, "one batch killed several workers, perhaps for want of memory.") from None
    except Exception as error:
        if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
            raise InputError(place, "the connection to the scheduler was lost.") from None
        raise
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(name)
        client.close()


def _send_model(client: Client, annotator: Annotator, name: str, place: str) -> None:
    try:
        for abandoned in client.run_on_scheduler(_abandoned_models):
            with suppress(ValueError):  # another run was quicker
                client.unregister_worker_plugin(abandoned)
        client.register_plugin(_Model(annotator.packed()), name=name)
    except ImportError as error:
        raise InputError(place, f"the scheduler and every worker need spacy-event-nugget: {error}.") from None


class _Capacity:
    """Follows the size of the cluster, but asks only every few seconds."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._count()

    def __call__(self) -> int:
        if time.monotonic() > self._stale_after:
            self._count()
        return BATCHES_A_WORKER * max(1, self._workers)

    def _count(self) -> None:
        self._workers = len(self._client.nthreads())
        self._stale_after = time.monotonic() + 2
        if not self._workers:
            logger.warning("The cluster has no workers. Waiting for one to join.")


def _abandoned_models(dask_scheduler: Any) -> list[str]:
    """A run that was killed could not take its model back."""
    ours = (name for name in dask_scheduler.worker_plugins if name.startswith(_PLUGIN_PREFIX))
    return [name for name in ours if name.removeprefix(_PLUGIN_PREFIX) not in dask_scheduler.clients]


def _run(name: str, texts: list[str]) -> Found:
    worker = get_worker()
    model: Any = worker.plugins[name]
    with _one_at_a_time:
        # Not in the plugin's setup, which would hold up the worker's heartbeat.
        if model.annotator is None:
            model.annotator = model.packed.unpack()
            worker.log_event("event-nugget", {"action": "loaded the model"})
        return model.annotator(texts)
