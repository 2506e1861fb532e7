"""The question that turns passages into one slide's title and points."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Checks, Question, example, record, text_list
from draftdeck.making.writer.phrases import example_language, has_own_phrases, language_name
from draftdeck.making.writer.quick.checks import Evidence, point_faults
from draftdeck.text.measures import most_tokens

_INSTRUCTION = "Condense text for a slide. Keep all numbers."
# On a CPU reading is half a deck's time. But shown any less, a model crams all into one point, or drops figures.
_EXAMPLES = {
    "en": example(
        "Power use rose 8% in May. As a result the bill grew from $6 to $7 million. "
        "Solar panels would take ten weeks, but the roof is not ready.",
        points=["Power use up 8% in May", "Bill: from $6 to $7 million", "Solar: ten weeks, roof not ready"],
    ),
    "ja": example(
        "受注は8%増となった。その結果、平均の納期は2日から3日に延びた。夜勤の導入には年90万円かかる。",
        points=["受注は8%増", "平均の納期は2日から3日に", "夜勤の導入に年90万円"],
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


def condensing(passages: Passages, most_points: int, *, needs_title: bool) -> Question:
    """Returns the question for one slide. Only a translation is asked for again, as the source cannot stand in."""
    evidence, count = passages.evidence, len(passages.sentences)
    most = min(most_points, count + 1, _MOST_POINTS_ASKED)
    fields: dict[str, object] = {"title": str} if needs_title else {}
    # Denied the end of its list, a small model pads it or runs on.
    fields["points"] = text_list(1, most)
    text = _text(passages)
    allowance = _TOKENS_PER_LINE * (most + 1) * (1 if evidence.language.startswith("en") else 2)
    checks: Checks = {}
    if evidence.translated:
        fields["notes"] = str
        allowance += 2 * most_tokens(text)
        checks = {
            "title": lambda title: point_faults([title], evidence=evidence),
            "points": lambda points: point_faults(points, evidence.language, evidence),
            "notes": evidence.faults,
        }
    return Question(_opening(passages), text, record(**fields), allowance, checks, purpose="slide")


def _text(passages: Passages) -> str:
    is_prose = all(sentence.endswith((".", "。", "!", "?")) for _, sentence in passages.sentences)
    # A list of fragments makes no sense without its heading.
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
    wish = "" if has_own_phrases(language) else " Write in the language of the text."
    return Message("system", _INSTRUCTION + wish + focus), *_EXAMPLES[example_language(language)]
