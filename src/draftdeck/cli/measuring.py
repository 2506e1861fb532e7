"""What `bench` and `tune` share: their options, their engine and their output."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from draftdeck.cli.console import print_json, say
from draftdeck.cli.files import read_file
from draftdeck.engine import EngineChoice
from draftdeck.pipeline import Upload

if TYPE_CHECKING:
    from draftdeck.service import Session
    from draftdeck.tuning import BenchResult, PromptResult, TuneResult, Workload

Sources = Annotated[
    list[Path] | None,
    typer.Argument(metavar="SOURCE...", help="Your own documents, a deck from each. By default two built-in memos."),
]
Slides = Annotated[int, typer.Option(metavar="N", help="Slides in each deck, counting the cover.")]


def read_workload(sources: list[Path] | None, slides: int, quick: bool) -> "Workload":
    from draftdeck.tuning import load_workload

    return load_workload([Upload(path.name, read_file(path)) for path in sources or ()], slides, quick=quick)


@contextmanager
def engine_to_measure(choice: EngineChoice) -> Iterator[tuple["Session", EngineChoice]]:
    """Yields the session and the flags on drafting, which a running `serve` may differ in: it will be restarted."""
    from draftdeck.service import find_session, open_session
    from draftdeck.tuning import Setting

    varied = set(Setting.model_fields)
    fixed = EngineChoice(**choice.model_dump(exclude=varied)) if find_session() and not choice.url else choice
    with open_session(fixed, say) as session:
        yield session, EngineChoice(**choice.model_dump(include=varied))


def show(result: "BenchResult | PromptResult | TuneResult", as_json: bool) -> None:
    from draftdeck.tuning import describe, result_path

    say(f"Saved in {result_path(result)}")
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        print(describe(result))
