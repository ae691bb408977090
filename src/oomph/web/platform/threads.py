"""Threads as tasks that take turns. Whatever waits here gives the browser and the others theirs."""

import asyncio
import contextvars
import math
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyodide.ffi import run_sync

_SLICE = 0.003  # seconds that background work runs before it gives way
# Pyodide uses no timer for 2 ms or less, and a loop of such waits starves decoders and frames.
_SHORTEST_WAIT = 0.003

_running: contextvars.ContextVar["Thread | None"] = contextvars.ContextVar("thread", default=None)


def sleep(seconds: float) -> None:
    run_sync(asyncio.sleep(max(seconds, _SHORTEST_WAIT)))


def give_way() -> None:
    if (thread := _running.get()) and time.perf_counter() > thread.slice_ends:
        sleep(0)
        thread.slice_ends = time.perf_counter() + _SLICE


def are_preemptive() -> bool:
    return False


def cores() -> int:
    return 1


class _Waitable:
    def __init__(self) -> None:
        self._waiters: set[asyncio.Future[None]] = set()

    def _wait_until(self, is_ready: Callable[[], bool], timeout: float | None) -> bool:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not is_ready():
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self._waiters.add(woken := asyncio.get_event_loop().create_future())
            try:
                # A browser's timer overflows after 24 days.
                run_sync(asyncio.wait([woken], timeout=min(max(left, _SHORTEST_WAIT), 3600)))
            finally:
                self._waiters.discard(woken)
        return True

    def _wake(self) -> None:
        while self._waiters:
            self._waiters.pop().set_result(None)


class Event(_Waitable):
    _is_set = False

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True
        self._wake()

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        return self._wait_until(self.is_set, timeout)


class Lock(_Waitable):
    """A task can wait, for a decoder say, while it has one. So locks are still needed."""

    _depth = 0
    _owner: "Thread | None" = None

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._depth and not self._may_reenter():
            patience = (None if timeout < 0 else timeout) if blocking else 0
            if not self._wait_until(lambda: not self._depth, patience):
                return False
        self._depth, self._owner = self._depth + 1, _running.get()
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("release unlocked lock")
        self._depth -= 1
        if self._waiters and not self._depth:
            self._wake()

    def __exit__(self, *_: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._depth > 0

    def _may_reenter(self) -> bool:
        return False

    def _at_fork_reinit(self) -> None:
        """A page cannot fork, but `concurrent.futures` asks its lock for this as it is imported."""
        self._depth, self._owner = 0, None


class RLock(Lock):
    def _is_owned(self) -> bool:
        return self._depth > 0 and self._owner is _running.get()

    _may_reenter = _is_owned


class Thread:
    def __init__(
        self,
        group: None = None,
        target: Callable[..., object] | None = None,
        name: str | None = None,
        args: Iterable[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        self.name, self.daemon = name or "Thread", bool(daemon)
        self.slice_ends = 0.0
        self._target, self._args, self._kwargs = target, args, kwargs or {}
        self._task: asyncio.Future[None] | None = None
        self._ended = Event()

    def run(self) -> None:
        if self._target:
            self._target(*self._args, **self._kwargs)

    def start(self) -> None:
        if self._task:
            raise RuntimeError("threads can only be started once")
        self._task = asyncio.ensure_future(self._main())

    def is_alive(self) -> bool:
        return self._task is not None and not self._ended.is_set()

    def join(self, timeout: float | None = None) -> None:
        if not self._task:
            raise RuntimeError("cannot join thread before it is started")
        self._ended.wait(timeout)

    async def _main(self) -> None:
        _running.set(self)
        try:
            self.run()
        except SystemExit:
            pass
        except Exception:
            traceback.print_exc()
        finally:
            self._target, self._args, self._kwargs = None, (), {}
            self._ended.set()
