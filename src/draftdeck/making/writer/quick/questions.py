"""The question that turns passages into one slide's title and points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Checks, Question, example, record, text_list
from draftdeck.making.writer.phrases import example_language, has_own_phrases, language_name
from draftdeck.making.writer.quick.checks import Evidence, line_faults, point_faults
from draftdeck.making.writer.quick.words import as_line
from draftdeck.messages import Notice
from draftdeck.text.measures import ems, most_tokens
from draftdeck.text.terms import terms

# Each is short, since on a CPU reading is half a deck's time.
_EXAMPLES = {
    "en": (
        "Condense text for a slide. Keep all numbers.",
        "Power use rose 8% in May. As a result the bill grew from $6 to $7 million. "
        "Solar panels would take ten weeks, but the roof is not ready.",
        "Power use drove up the bill",
        ["Power use up 8% in May", "Bill: from $6 to $7 million", "Solar: ten weeks, roof not ready"],
    ),
    "ja": (
        "文章をスライド用に要約する。見出しは要点を述べる一文とし、数値はすべて正確に残す。",
        "5月の受注は12%増の9,400件となった。その結果、平均の遅れは2日から3日に延びた。"
        "夜勤の導入には年400万円かかるが、6月より前には始められない。",
        "受注が12%増え、遅れが拡大した",
        ["5月の受注は12%増の9,400件", "平均の遅れは2日から3日に拡大", "夜勤導入：年400万円、開始は6月以降"],
    ),
}
_TRANSLATING = (
    "Condense the text into a slide in {language}: a short title that states the main point, and brief points. "
    "Translate the text as the speaker's notes. Keep every number exactly, and add nothing."
)
_TOKENS_PER_LINE = 60
_MOST_POINTS_ASKED = 4


@dataclass(frozen=True)
class Passages:
    """What one slide is written from."""

    heading: str
    sentences: Sequence[tuple[str, str]]
    """Each sentence, after the subheading that it stands under."""
    evidence: Evidence
    focus: str


def condensing(passages: Passages, most_points: int, title_ems: float | None) -> Question:
    """Returns the question for one slide. With no room for a title none is asked for; a translation has notes too."""
    evidence, count = passages.evidence, len(passages.sentences)
    most = min(most_points, count + 1, _MOST_POINTS_ASKED)
    fields: dict[str, object] = {"title": str, "points": text_list(min(count, most, 3), most)}
    text = _text(passages)
    allowance = _TOKENS_PER_LINE * (most + 1) * (1 if evidence.language.startswith("en") else 2)
    _, _, example_title, _ = _EXAMPLES[example_language(evidence.language)]
    only_in_example = terms(example_title) - terms(" ".join(evidence.sentences))

    def title_faults(title: str) -> Iterator[str]:
        yield from line_faults(as_line(title))
        yield from evidence.faults(as_line(evidence.restored(title)))
        if len(terms(title) & only_in_example) > 1:
            yield Notice("the title repeats the example")
        if title_ems and ems(title) > title_ems:
            yield Notice("the title is too long")

    def points_faults(points: Sequence[str]) -> Iterator[str]:
        yield from point_faults(list(map(evidence.restored, points)), evidence.language, evidence)
        for point in points:
            yield from evidence.lost_periods(point)

    checks: Checks = {"title": title_faults, "points": points_faults}
    if title_ems is None:
        del fields["title"]
    if evidence.translated:
        fields["notes"], checks["notes"] = str, evidence.faults
        allowance += 2 * most_tokens(text)
    return Question(_opening(passages), text, record(**fields), allowance, checks, purpose="slide")


def _text(passages: Passages) -> str:
    is_prose = all(sentence.endswith((".", "。", "!", "?")) for _, sentence in passages.sentences)
    # Shown its heading, a small model repeats it as the title; but a list of fragments makes no sense without it.
    lines = [] if is_prose or any(subheading for subheading, _ in passages.sentences) else [passages.heading]
    for subheading, group in groupby(passages.sentences, key=lambda pair: pair[0]):
        body = (" " if is_prose else "\n").join(sentence for _, sentence in group)
        lines.append(f"{subheading}: {body}" if subheading else body)
    return "\n".join(lines).strip()


def _opening(passages: Passages) -> tuple[Message, ...]:
    language = passages.evidence.language
    focus = f" The deck is about: {passages.focus}" if passages.focus else ""
    if passages.evidence.translated:
        return (Message("system", _TRANSLATING.format(language=language_name(language)) + focus),)
    instruction, text, headline, bullets = _EXAMPLES[example_language(language)]
    if not has_own_phrases(language):
        instruction += " Write in the language of the text."
    return Message("system", instruction + focus), *example(text, title=headline, points=bullets)
