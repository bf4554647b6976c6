"""The policy and the principals now in force, and their reloading."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memsieve.proxy.config import Config
from memsieve.proxy.gateway.metrics import Metrics
from memsieve.proxy.host.renewal import stamps
from memsieve.proxy.identity.callers import Callers
from memsieve.rules.errors import UserError
from memsieve.rules.policy import Policy

_POLL_SECONDS = 0.25

logger = logging.getLogger(__name__)


class Live:
    """All is loaded and checked before anything is swapped, so a bad file changes nothing."""

    def __init__(self, config: Config, pseudonym_key: bytes, metrics: Metrics) -> None:
        self.config = config
        self._pseudonym_key = pseudonym_key
        self._metrics = metrics
        self._asked = asyncio.Event()
        self.policy, self.callers = self._load(config, None)
        self._seen = stamps(self._files())
        self.error: str | None = None
        """Why the files on disk are not the ones in force."""
        self.listeners: list[Callable[[str], None]] = []
        """Told the digest of each new policy."""

    def ask_to_reload(self) -> None:
        self._asked.set()

    def hear_of(self, digest: str) -> None:
        """Another replica has taken up this policy, so the files here may be new too."""
        if digest and digest != self.policy.digest:
            self.ask_to_reload()

    async def watch(self, reread: Callable[[], Config]) -> None:
        """Polling, unlike inotify, also sees a Kubernetes ConfigMap swap its symbolic link."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._asked.wait(), _POLL_SECONDS)
            now = stamps(self._files())
            if now == self._seen and not self._asked.is_set():
                continue
            # An editor empties a file before it fills it, and half a policy may be a valid one.
            await asyncio.sleep(_POLL_SECONDS / 2)
            if now == stamps(self._files()):
                self._asked.clear()
                await self._reload(reread)
                self._seen = stamps(self._files()) | now

    async def _reload(self, reread: Callable[[], Config]) -> None:
        before = self.policy.digest
        try:
            config = await asyncio.to_thread(reread)
            self.config.require_reloadable(config)
            self.policy, self.callers = await asyncio.to_thread(self._load, config, self.callers)
        except Exception as error:
            self.error = str(error) if isinstance(error, UserError) else type(error).__name__
            logger.error(
                "reload failed; the old policy stays", extra={"fields": {"cause": self.error}}
            )
        else:
            self.config, self.error = config, None
            logger.info("reloaded", extra={"fields": {"policy": self.policy.digest}})
            for listener in self.listeners if self.policy.digest != before else ():
                listener(self.policy.digest)
        self._metrics.reloads("failure" if self.error else "success").inc()
        self._metrics.policy_stale.set(self.error is not None)

    def _load(self, config: Config, earlier: Callers | None) -> tuple[Policy, Callers]:
        self._wanted = config
        policy = Policy.load(config.policy, pseudonym_key=self._pseudonym_key)
        if earlier:  # at the first start, serving need not wait for this
            policy.warm()
        return policy, Callers(config.principals, config.issuers, earlier)

    def _files(self) -> set[Path]:
        """Those of a policy that failed to load too, since mending one must set off a reload."""
        return {*self.policy.files, *self._wanted.files}
