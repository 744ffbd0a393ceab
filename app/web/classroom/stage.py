"""The stage is what the projector and every phone show. It is rendered once a move, and holds nothing private."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal
from weakref import WeakValueDictionary

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from markupsafe import Markup
from pydantic import Field
from starlette.background import BackgroundTask

from app.classroom.broadcast import Broadcast
from app.classroom.polls import latest_poll, settle
from app.classroom.rooms import Room, room_of
from app.drawing.diagram import Diagram, draw
from app.drawing.layout import Canvas
from app.drawing.machine import scene_of
from app.drawing.scene import Scene
from app.experiment.model import Model, Note
from app.runs.registry import Runs
from app.runs.run import Run
from app.store import Store
from app.web.classroom.pictures import pictures_view
from app.web.pages import templates
from app.web.stepper.line_view import LineView
from app.worksheet.notation import spoken

# Said after this much silence, so that both a proxy and static/follow.js can tell a quiet room from a dead line.
PING_SECONDS = 10
PING = format_sse_event(comment="ping")

LARGE = Canvas(540, 240)  # few units, so that what it says fills a projector in large type


class Showing(Model):
    """The presenter's choices, which followers share."""

    subject: Literal["line", "pictures"] = "line"
    notation: Literal["words", "symbols"] = "words"
    layout: Literal["line", "matrix"] = "line"
    pictures: dict[str, Annotated[str, Field(max_length=30_000)]] = Field({}, description="The Train page's form.")


def showing_of(store: Store, run_id: str) -> Showing:
    return Showing.read(store.memo(run_id, "showing") or {})


class PublicView(LineView):
    @property
    def diagrams(self) -> dict[str, Diagram]:
        return super().diagrams | {"large": draw(self.scene, LARGE)}

    @property
    def notes(self) -> list[Note]:
        return []

    @property
    def like_lines(self) -> range:
        return range(0)


class QuestionView(PublicView):
    """A line whose terms are shown and lit, and whose result is not."""

    @cached_property
    def scene(self) -> Scene:
        return scene_of(self.sheet, self.position.line - 1, self.line)

    @property
    def spoken(self) -> str:
        assert self.line
        every_term = replace(spoken(self.number), most=None)
        return f"A question. {self.line.label}: what is {every_term.write(self.line.expression)}?"


def render_stage(run: Run) -> Markup:
    settle(run)  # in case the server died between a move and its watchers
    showing, poll = showing_of(run.store, run.id), latest_poll(run.store, run.id)
    if showing.subject == "pictures":
        pictures = pictures_view(run, showing.pictures)
        return Markup(templates.get_template("classroom/pictures.html").render(pictures, poll=poll, run=run))
    view = PublicView(run.workbook, run.position, dict(showing), run.stopped)
    if poll and poll.hides_result:
        view = QuestionView(run.workbook, poll.position, {})
    asked = poll and (poll.version, poll.position) == (run.version.id, view.position)
    return Markup(templates.get_template("classroom/stage.html").render(view=view, poll=poll, asked=asked, run=None))


@dataclass
class Stage:
    """A run that somebody is watching."""

    broadcast: Broadcast = field(default_factory=Broadcast)
    html: Markup | None = None
    room: Room | None = None
    followers: int = 0


class Stages:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        # Only its listeners keep a stage alive, so a run that nobody watches costs nothing.
        self.watched: WeakValueDictionary[str, Stage] = WeakValueDictionary()
        runs.watchers.append(self.show)

    def show(self, run: Run) -> None:
        """Send a run, which the caller holds open, to all who watch it."""
        settle(run)
        if stage := self.watched.get(run.id):
            self.note_room(run)
            stage.html = render_stage(run)
            stage.broadcast.send(format_sse_event(data_str=stage.html))

    def note_room(self, run: Run) -> None:
        if stage := self.watched.get(run.id):
            stage.room = room_of(run.store, run.id)

    async def watch(self, owner: str, run_id: str) -> Stage:
        """The caller has checked the right to watch: a stage that is already up does not wait for its run."""
        stage = self.watched.setdefault(run_id, Stage())

        def set_up() -> None:
            with self.runs.open(owner, run_id) as run:
                if stage.html is None:
                    self.show(run)

        if stage.html is None:
            await run_in_threadpool(set_up)
        return stage

    def html(self, room: Room) -> Markup:
        if (stage := self.watched.get(room.run)) and stage.html:
            return stage.html
        with self.runs.open(room.owner, room.run) as run:
            return render_stage(run)


def stages_of(request: Request) -> Stages:
    stages: Stages = request.app.state.stages
    return stages


def event_stream(events: AsyncGenerator[bytes, None]) -> StreamingResponse:
    """The events are encoded already, once for all. The header stops nginx from holding them back."""

    async def close() -> None:  # Starlette leaves a generator suspended if its listener goes in mid-send
        await events.aclose()

    headers = {"x-accel-buffering": "no"}
    return StreamingResponse(events, headers=headers, media_type="text/event-stream", background=BackgroundTask(close))
