"""The engine compiles in the background. Until it is ready, a visitor sees how far it has got."""

import asyncio
import gc
import shutil
import threading
import time

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from app.engine.compiled import CACHE_DIR
from app.engine.warm_up import warm_up
from app.web.pages import page, templates

USUAL_SECONDS = 30  # to compile; loading from the cache takes about one
PATIENCE = 1.5  # how long after the start a page waits for the engine rather than show progress


class Engine:
    def __init__(self) -> None:
        self.ready = self.sound = False
        self.started = time.monotonic()

    def start(self) -> None:
        self.started = time.monotonic()
        threading.Thread(target=self._prepare, daemon=True).start()

    def _prepare(self) -> None:
        notice = threading.Timer(
            3, print, ["Compiling the engine for this machine. This is done once …"], {"flush": True}
        )
        notice.daemon = True
        notice.start()
        try:
            _warm_up_despite_a_damaged_cache()
            self.sound = True
            gc.freeze()  # Numba's many objects stay for good, and looking through them would stall a step
        finally:  # if it failed, requests should fail too, not wait for ever
            notice.cancel()
            self.ready = True
        time.sleep(1)  # the first page goes first
        templates.get_template("stepper/moved.html")  # or the first step would wait while it compiles

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


def _warm_up_despite_a_damaged_cache() -> None:
    try:
        warm_up()
    except Exception:  # Numba unpickles its cache, which can fail in any way
        shutil.rmtree(CACHE_DIR, ignore_errors=True)
        warm_up()


class WaitForEngine:
    """Also answers `/health`."""

    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self.app, self.engine = app, engine

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        engine, app = self.engine, self.app
        path = scope.get("path", "/static/").removeprefix(scope.get("root_path", ""))
        if path == "/health":
            status = "compiling" if not engine.ready else "ready" if engine.sound else "failed"
            app = JSONResponse({"status": status}, 200 if status == "ready" else 503)
        elif not engine.ready and not path.startswith("/static/"):
            is_page = scope["method"] == "GET" and "text/html" in Request(scope).headers.get("accept", "")
            while not engine.ready and not (is_page and engine.seconds > PATIENCE):
                await asyncio.sleep(0.01)
            if not engine.ready:
                app = page(Request(scope), "compiling.html", 503, seconds=int(engine.seconds), usual=USUAL_SECONDS)
        await app(scope, receive, send)
