"""The question that turns passages into one slide's title and points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from draftdeck.writer.checking import Evidence, line_faults, list_faults
from draftdeck.writer.drafting import Answer, Question, as_line, record, text_list
from draftdeck.writer.phrases import language_name
from draftdeck.writer.wording import estimate_tokens

# Every slide's call reads this again, and on a CPU a token read costs a third of one written.
_INSTRUCTION = (
    "Condense the text into a slide in {language}: a headline that states the main finding, "
    "and {count} short bullets. Keep every number exactly. Add nothing."
)
_NOTES_TOO = " Translate the text as the speaker's notes."
_TOKENS_PER_POINT = 70


@dataclass(frozen=True)
class Passages:
    """What one slide is written from."""

    heading: str
    sentences: Sequence[str]
    context: str
    """Titles and headings, whose words a slide may use too."""
    language: str
    translated: bool
    focus: str


def condensing(passages: Passages, most_points: int) -> Question:
    """Returns the question for one slide; a slide in another language gets notes in that language too."""
    count = min(most_points, max(2, len(passages.sentences)))
    text = " ".join(passages.sentences)
    fields = {"headline": str, "bullets": text_list(min(count, len(passages.sentences), 3), count)}
    instruction = _INSTRUCTION.format(language=language_name(passages.language), count=count)
    evidence = Evidence(passages.sentences, passages.context, passages.language, passages.translated)

    def check(answer: Answer) -> Iterator[str]:
        points = [as_line(point) for point in answer["bullets"]]
        for line in (as_line(answer["headline"]), *points):
            yield from line_faults(line)
            yield from evidence.faults(line)
        yield from list_faults(points, passages.language)
        if passages.translated:
            yield from evidence.faults(answer["notes"])

    if passages.focus:
        instruction += f" The deck is about: {passages.focus}"
    allowance = _TOKENS_PER_POINT * (count + 1) * (2 if passages.translated or not text.isascii() else 1)
    if passages.translated:
        instruction, allowance, fields = (
            instruction + _NOTES_TOO,
            allowance + 2 * estimate_tokens(text),
            fields | {"notes": str},
        )
    return Question(instruction, f"{passages.heading}\n{text}".strip(), record(**fields), allowance, check)
