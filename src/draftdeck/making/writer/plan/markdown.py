"""A plan as Markdown that a person can edit, and keep for next month."""

import re
from dataclasses import replace
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_TEXT_BYTES, check_size
from draftdeck.making.facts.index import cited
from draftdeck.making.facts.tables import Query, read_descriptions, written
from draftdeck.making.writer.assignment import KINDS
from draftdeck.making.writer.phrases import language_tag
from draftdeck.making.writer.plan import VISUALS, DeckPlan, SlidePlan, fingerprint
from draftdeck.messages import Notice
from draftdeck.text import clean, normalise

_FORMAT = 2
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,2})(?!#) *")
_FIELD = re.compile(r" *(?:[-*+・] *)?\**(visual|section|evidence|formula)\** *:\** *", re.IGNORECASE)


class _Head(BaseModel):
    model_config = ConfigDict(extra="forbid")

    plan: int = _FORMAT
    lang: str = ""
    topic: str = ""
    audience: str = ""
    kind: str = Field("", pattern=f"^({'|'.join(KINDS)})$")
    minutes: int = Field(0, ge=0, le=600)
    opening: str = ""
    picture: str = ""
    sources: tuple[str, ...] = ()
    overruled: dict[str, str] = {}
    examples: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    tables: dict[str, Any] = {}
    queries: dict[str, dict[str, Any]] = {}
    written: str = ""
    stamp: str = ""


def plan_markdown(plan: DeckPlan) -> str:
    messages = "edited" if plan.is_edited else _messages_print(plan)
    head: dict[str, Any] = {
        "plan": _FORMAT,
        "lang": plan.language,
        "topic": plan.topic,
        "audience": plan.audience,
        "kind": plan.kind,
        "minutes": plan.script_minutes,
        "opening": plan.opening,
        "picture": plan.picture,
        "sources": list(plan.source_names),
        "overruled": dict(plan.overruled),
        "examples": list(plan.examples),
        "withheld": list(plan.withheld),
        "tables": written(plan.tables),
        "queries": {f"Q{number}": query.fields() for number, query in enumerate(plan.queries, 1)},
        "written": " ".join(sorted(plan.having_written(()).written)),
        "stamp": plan.made_from and "-".join(filter(None, [plan.made_from, messages, plan.derived_from])),
    }
    front = yaml.safe_dump(
        {key: value for key, value in head.items() if value}, allow_unicode=True, sort_keys=False, width=999
    )
    blocks = [f"---\n{front}---", f"# {plan.title}\n{plan.subtitle.lstrip('#＃ ')}".strip()]
    for slide in plan.slides:
        fields = [("Visual", slide.visual), ("Evidence", ", ".join(slide.evidence))]
        fields += [("Section", section) for section in slide.sections]
        fields += [("Formula", formula) for formula in slide.formulas]
        lines = [f"## {slide.message}", *(f"- {name}: {value}" for name, value in fields if value), slide.wish]
        blocks.append("\n".join(lines).strip())
    return "\n\n".join(blocks) + "\n"


def read_plan(text: str, name: str = Notice("The plan")) -> DeckPlan:
    """Needs only a `##` heading for each slide. Raises `DraftDeckError` with the line of what it cannot follow."""
    check_size(len(text), name, MAX_TEXT_BYTES)
    text = clean(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    front = _FRONT_MATTER.match(text)
    head = _read_head(front[1] if front else "", name)
    title, subtitle, slides = "", [], list[SlidePlan]()
    start = front.end() if front else 0
    body = re.sub(r"<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), text[start:], flags=re.DOTALL)
    for number, line in enumerate(body.split("\n"), 1 + text.count("\n", 0, start)):
        heading = _HEADING.match(normalise(line))
        words = line[heading.end() :].strip() if heading else line.strip()
        if heading and len(heading[1]) == 1 and not (title or slides):
            title = words
        elif heading:
            slides.append(SlidePlan(words, "section" if len(heading[1]) == 1 else ""))
        elif words.strip("-") and slides:
            slides[-1] = _with_line(slides[-1], words, Notice("{file}, line {number}", file=name, number=number))
        elif words.strip("-"):
            subtitle.append(words)
    if not slides:
        raise DraftDeckError(
            Notice("{file} has no slides. Start each with a heading such as `## What the slide says`.", file=name)
        )
    # A query keeps its id when the user removes one before it.
    names = {old.upper(): f"Q{number}" for number, old in enumerate(head.queries, 1)}
    slides = [
        replace(slide, evidence=tuple(names.get(one, one) for one in slide.evidence if one in names or one[0] != "Q"))
        for slide in slides
    ]
    made_from, messages, derived_from, *_ = [*head.stamp.split("-"), "", ""]
    plan = DeckPlan(
        title,
        " ".join(subtitle),
        tuple(slides),
        head.lang and language_tag(head.lang),
        head.topic,
        head.audience,
        tuple(map(Query.of, head.queries.values())),
        head.overruled,
        head.sources,
        made_from,
        kind=head.kind,
        script_minutes=head.minutes,
        opening=head.opening,
        picture=head.picture,
        examples=head.examples,
        withheld=head.withheld,
        tables=read_descriptions(head.tables, name),
        derived_from=derived_from,
        written=frozenset(head.written.split()),
    )
    plan = replace(plan, is_edited=messages != _messages_print(plan))
    # Format 1 tells only whether any of its words were edited.
    return plan.having_written(plan.titles) if head.plan == 1 and not plan.is_edited else plan


def _read_head(text: str, name: str) -> _Head:
    try:
        # The base loader keeps every value as text, so that an audience called "No" stays one.
        fields = yaml.load(text, yaml.BaseLoader) or {}
        head = _Head.model_validate(
            {key: value for key, value in fields.items() if value} if isinstance(fields, dict) else fields
        )
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        raise DraftDeckError(
            Notice(
                "{file}, line {line}: this is not `key: value`. Quote a value that holds a colon.", file=name, line=line
            )
        ) from None
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise DraftDeckError(
            Notice(
                '{file} cannot have "{key}" like that in its front matter. Is it a deck, not a plan?',
                file=name,
                key=key,
            )
        ) from None
    if head.plan > _FORMAT:
        raise DraftDeckError(Notice("{file} was written by a later DraftDeck. Upgrade to use it.", file=name))
    return head


def _with_line(slide: SlidePlan, line: str, where: str) -> SlidePlan:
    if not (field := _FIELD.match(normalise(line))):
        return replace(slide, wish=f"{slide.wish}\n{line}".strip())
    value = line[field.end() :].strip()
    if field[1].lower() == "evidence":
        return replace(slide, evidence=(*slide.evidence, *cited(value)))
    if field[1].lower() == "section":
        return replace(slide, sections=(*slide.sections, value) if value else slide.sections)
    if field[1].lower() == "formula":
        return replace(slide, formulas=(*slide.formulas, value))
    visual = "-".join(re.sub(r"\bchart\b", "", normalise(value).lower()).split()).replace("bullets", "points")
    if visual and visual not in VISUALS:
        raise DraftDeckError(
            Notice(
                '{file}: "{text}" is not a visual. Choose from {visuals}.',
                file=where,
                text=value,
                visuals=", ".join(VISUALS),
            )
        )
    return replace(slide, visual=visual)


def _messages_print(plan: DeckPlan) -> str:
    return fingerprint(repr(sorted((slide.message, slide.evidence, slide.wish) for slide in plan.slides)))
