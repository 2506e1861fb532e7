"""Finds the messages in the source: every literal that reads as English, unless it is known to be something else."""

import ast
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support.places import ROOT

NOT_MESSAGES = ROOT / "tests" / "japanese" / "not_messages.toml"
_FOLDERS = ("src/draftdeck", "tools", "provider")

_ENGLISH = re.compile(r"[A-Za-z']{2}[,:.]? +[A-Za-z\"“]|[A-Za-z]{3}:? \{\}|\{\}\"? [a-z]{2}|^[A-Z][a-z]+\.$")
_CODE = re.compile(r"</|/>|<\?|\b[apc]:[a-z]|\(\?|\\[bsd]|\w\|\w|\.\*|^Bearer |\w=\"")
_CALLS_FOR_MACHINES = re.compile(r"^re\.|getLogger|\.gauge$|^(Counter|Histogram|AssertionError)$|execute$|_sql$")
_CALLS_FOR_PEOPLE = re.compile(r"Error$|warn$|warnings\.(append|insert)$|\.error$|say$")
_NAMES_FOR_PEOPLE = re.compile(r"faults$|warnings?$")


@dataclass(frozen=True)
class Literal:
    text: str
    """With `{}` for each field."""
    path: str
    line: int
    within: tuple[ast.AST, ...]

    @property
    def scopes(self):
        """The names of the functions, classes and constants that hold it."""
        for node in self.within:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                yield node.name
            elif isinstance(node, ast.Assign):
                yield ast.unparse(node.targets[0])
            elif isinstance(node, ast.AnnAssign):
                yield ast.unparse(node.target)

    @property
    def is_told(self):
        """Whether it is plainly raised, warned of or found at fault, even among prompts."""
        return self.is_given_to(_CALLS_FOR_PEOPLE) or any(_NAMES_FOR_PEOPLE.search(scope) for scope in self.scopes)

    def is_given_to(self, calls):
        return any(isinstance(node, ast.Call) and calls.search(ast.unparse(node.func)) for node in self.within)


@cache
def literals():
    found = []
    for path in sorted(path for folder in _FOLDERS for path in (ROOT / folder).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix().removeprefix("src/draftdeck/")
        found += _literals_in(ast.parse(path.read_bytes()), name, ())
    profiles = tomllib.loads((ROOT / "src/draftdeck/serving/engine/profiles.toml").read_text(encoding="utf-8"))
    found += [Literal(profile["description"], "engine/profiles.toml", 1, ()) for profile in profiles.values()]
    return found


def messages():
    return [literal for literal in literals() if reads_as_english(literal) and not excuses(literal)]


def reads_as_english(literal):
    if not _ENGLISH.search(literal.text) or _CODE.search(literal.text):
        return False
    is_for_developers = any(isinstance(node, ast.Assert | ast.Compare) for node in literal.within)
    return not is_for_developers and not literal.is_given_to(_CALLS_FOR_MACHINES)


def excuses(literal):
    """The lines of `not_messages.toml` that cover it."""
    folders = [f"{folder}/" for folder in Path(literal.path).parents]
    names = {literal.text, literal.path, *folders, *(f"{literal.path} {scope}" for scope in literal.scopes)}
    lists = ["command_line"] if literal.is_told else not_messages()
    return {line for name in lists for line in not_messages()[name] if line in names}


def skeleton(text):
    """A literal or a key of the catalogue without the names of its fields, or the spaces that join it to others."""
    return re.sub(r"(\{\w*\})+", "{}", text).strip()


@cache
def not_messages():
    return tomllib.loads(NOT_MESSAGES.read_text(encoding="utf-8"))


def _literals_in(node, path, within):
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Constant(value=str(text)):
            yield Literal(skeleton(text), path, node.lineno, within)
        case ast.JoinedStr(values=values):
            text = "".join(value.value if isinstance(value, ast.Constant) else "{}" for value in values)
            yield Literal(skeleton(text), path, node.lineno, within)
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)):
            yield from _literals_in(child, path, (*within, node))
