"""Running the same functions on a Dask cluster's workers as on this computer's threads."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from firth.errors import ClusterError
from firth.system import parallel
from firth.system.extras import import_extra
from firth.version import __version__

_PATIENCE_SECONDS = 15

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Within this block, building, counting, `study_words` and rankings by change run on Dask.

    `scheduler` is an address, or a `distributed.Client`; with None, all stays on this computer.

    >>> with firth.on_cluster(None):  # or an address, such as "tcp://head-node:8786"
    ...     firth.build({"owl": "An owl slept."}, "owl.firth", lang="en").word_count
    3
    """
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            library = import_extra("distributed", package="distributed", purpose="A cluster")
            try:
                connected = library.Client(
                    scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise ClusterError(
                    f"No Dask scheduler answers at {scheduler}. Start one with: dask scheduler"
                ) from error
            scheduler = stack.enter_context(connected)
        if scheduler is not None:
            _require_workers(scheduler)
        stack.callback(_client.reset, _client.set(scheduler))
        yield


def distribute[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], *, threads: int | None = None
) -> Iterator[Result]:
    """Like `parallel.stream`, for a function and items that can be sent to another computer.

    With no cluster, `threads=0` takes one item at a time, and leaves all cores to the function.
    """
    client = _client.get()
    if client is None:
        yield from (
            map(function, items)
            if threads == 0
            else parallel.stream(function, items, threads=threads)
        )
        return
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError

    pending: deque[Any] = deque()
    ahead = 2 * sum(client.nthreads().values())
    try:
        for item in items:
            with warnings.catch_warnings():
                # Data in a task outlives a worker's death, which scattered data would not.
                warnings.filterwarnings("ignore", "Sending large graph")
                pending.append(client.submit(_Call(function, item), pure=False))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except (KilledWorker, FutureCancelledError, ConnectionError) as error:
        raise ClusterError(
            "The cluster gave up: its scheduler stopped, or several workers died on one task, "
            "perhaps for lack of memory. Run the command again to go on from here."
        ) from error
    finally:
        pending.clear()  # which releases the tasks


class _Call[Item, Result]:
    """Hides an item from Dask, which would search every list in it for futures."""

    def __init__(self, function: Callable[[Item], Result], item: Item) -> None:
        self._function, self._item = function, item

    def __call__(self) -> Result:
        return self._function(self._item)


def _require_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        versions = set(client.run(_version).values())
    except TimeoutError as error:
        raise ClusterError(
            "The scheduler has no workers. Start some with: dask worker ADDRESS"
        ) from error
    except ImportError:
        versions = {None}
    if versions != {__version__}:
        raise ClusterError(f"Every worker needs Firth {__version__}, as this computer has.")


def _version() -> str:
    return __version__
