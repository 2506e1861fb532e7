"""What `bench` and `tune` share: their options, their engine and their output."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from draftdeck.cli.console import print_json, say
from draftdeck.cli.files import read_file
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Upload
from draftdeck.serving.engine import EngineChoice

if TYPE_CHECKING:
    from draftdeck.measuring.tuning import BenchResult, ProfilesResult, PromptResult, TuneResult, Workload
    from draftdeck.serving.service import Session

Sources = Annotated[
    list[Path] | None,
    typer.Argument(metavar="SOURCE...", help="Your own documents, a deck from each. By default two built-in ones."),
]
Slides = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Slides in each deck, counting the cover: 8, or 12 for the long built-in documents."
    ),
]
Writer = Annotated[
    str, typer.Option("--writer", metavar="WRITER", help="planned, quick, or auto, which goes by the profile.")
]
Jobs = Annotated[
    list[str] | None,
    typer.Option(
        "--job", metavar="KEY", help="Replay this job's kept calls instead of making decks. It may be repeated."
    ),
]
LastJobs = Annotated[
    int | None, typer.Option("--last-jobs", min=1, metavar="N", help="Replay the latest N jobs whose calls are kept.")
]


def read_workload(
    sources: list[Path] | None, slides: int | None, writer: str, jobs: list[str] | None, last: int | None, quick: bool
) -> Callable[["Session"], "Workload"]:
    """Refuses bad input before an engine starts. Which built-in documents suit that engine is known only after."""
    from draftdeck.measuring.tuning.workload import load_jobs, load_workload, writer_of

    if jobs or last:
        if sources or slides is not None or writer != "auto":
            raise DraftDeckError("A replay sends a job's own calls. Leave out the documents, --slides and --writer.")
        workload = load_jobs(jobs or (), last or 0, quick=quick)
    else:
        uploads = [Upload(path.name, read_file(path)) for path in sources or ()]
        workload = load_workload(uploads, slides, quick=quick, writer=writer)
    if sources or jobs or last:
        return lambda _: workload
    return lambda session: load_workload((), slides, quick=quick, writer=writer_of(session, writer))


@contextmanager
def engine_to_measure(choice: EngineChoice) -> Iterator[tuple["Session", EngineChoice]]:
    """Yields the session and the flags on drafting, which a running `serve` may differ in: it will be restarted."""
    from draftdeck.measuring.tuning import Setting
    from draftdeck.serving.service import find_session, open_session

    varied = set(Setting.model_fields)
    fixed = EngineChoice(**choice.model_dump(exclude=varied)) if find_session() and not choice.url else choice
    with open_session(fixed, say) as session:
        yield session, EngineChoice(**choice.model_dump(include=varied))


def show(result: "BenchResult | ProfilesResult | PromptResult | TuneResult", as_json: bool) -> None:
    from draftdeck.measuring.tuning import describe, result_path

    say(f"Saved in {result_path(result)}")
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        print(describe(result))
