"""The extension's routes are loaded when one is first asked for, which a lone writer never does."""

import re

from litestar import Litestar, Router
from litestar.types import Receive, Scope, Send

from foreword.extension import extension


class LateRoutes:
    def __init__(self, app: Litestar, at_once: bool) -> None:
        """Loading holds the server up for a moment, so do it `at_once` where it is sure to come."""
        self.litestar, self._waiting = app, dict(extension().routes)
        for paths in list(self._waiting) if at_once else ():
            self._load(paths)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for paths in list(self._waiting):
            if re.match(paths, scope["path"]):
                self._load(paths)
        await self.litestar(scope, receive, send)

    def _load(self, paths: str) -> None:
        self.litestar.register(Router("/", route_handlers=self._waiting[paths]()))
        del self._waiting[paths]
