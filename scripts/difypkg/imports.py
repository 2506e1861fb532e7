"""Finds what a plugin needs by reading its imports, lazy ones included, so that no list can go stale."""

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
_distributions_by_module = cache(packages_distributions)


@dataclass
class Needs:
    """Our own files by their path in the package, and the distributions that they import."""

    files: dict[str, Path] = field(default_factory=dict)
    distributions: set[str] = field(default_factory=set)


def find_needs(modules: Iterable[Path]) -> Needs:
    """Follows the imports of these files. A package of the library is taken whole, for its data files."""
    needs, pending, seen = Needs(), list(modules), set[Path]()
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        seen.add(path)
        needs.files[path.relative_to(ROOT).as_posix().removeprefix("src/")] = path
        for top, *below in _imported_names(path):
            if top == "draftdeck":
                pending += _library_files(*below[: 2 if below[:1] == ["making"] else 1])
            elif (ROOT / top / "__init__.py").exists():
                pending += _module_files(ROOT / top, below)
            elif top not in sys.stdlib_module_names:
                needs.distributions.update(_distributions_by_module()[top])
    return needs


def _imported_names(path: Path) -> Iterator[list[str]]:
    if path.suffix != ".py":
        return
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@cache
def _library_files(*name: str) -> list[Path]:
    library = ROOT / "src" / "draftdeck"
    subpackage = library.joinpath(*name).rglob("*") if name else ()
    whole = [path for path in subpackage if path.is_file() and "__pycache__" not in path.parts]
    return _module_files(library, list(name)) + whole


def _module_files(package: Path, below: list[str]) -> list[Path]:
    steps = [package.joinpath(*below[:depth]) for depth in range(len(below) + 1)]
    return [path for step in steps for path in (step / "__init__.py", step.with_suffix(".py")) if path.is_file()]
