"""The whole source as one call can read it: in full if it fits, and otherwise digested part by part."""

from collections.abc import Iterator, Sequence

from draftdeck.making.control import Progress
from draftdeck.making.facts.index import Excerpt, cited, listed
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, listing, prompt, record
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import Attempt, as_outline, attempt_all
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.messages import Notice
from draftdeck.text.measures import estimate_tokens, first_tokens

# A model finds less in a long part, and more parts are read side by side.
_MOST_PART_TOKENS = 24_000
_TOKENS_PER_FINDING = 110
_LEAST_FINDINGS, _MOST_FINDINGS = 3, 16
_MOST_ROUNDS = 4
_OPENING_TOKENS = 40


def overview(assignment: Assignment, dossiers: Dossiers, budget: int) -> str:
    """Returns at most `budget` tokens, in which everything keeps the ids of the excerpts that it comes from."""
    excerpts, found = dossiers.excerpts, assignment.index.findings_listed()
    found = found and f"\n\nWhat our code found in the tables:\n{found}"
    if estimate_tokens(whole := dossiers.sheets.listed(excerpts, documents=assignment.documents) + found) <= budget:
        return whole
    # Queries need their tables' columns, and our own sums are short already.
    sums = dossiers.sheets.listed(one for one in excerpts if one.is_computed or one.remark) + found
    if estimate_tokens(sums) > budget // 3:
        sums = ""
    rest = [one for one in excerpts if not (sums and (one.is_computed or one.remark))]
    part_tokens = min(_MOST_PART_TOKENS, assignment.model.context_tokens // 2)
    parts, budget = _parts(rest, part_tokens), budget - estimate_tokens(sums)
    for _ in range(_MOST_ROUNDS):
        findings = _digested(parts, assignment, budget)
        if estimate_tokens(digest := "\n".join(findings)) <= budget:
            break
        parts = ["\n".join(findings[start:end]) for start, end in _spans(findings, part_tokens)]
    else:
        assignment.warnings.append(
            Notice("The source is too long for this model even when digested, so its end was left out.")
        )
    return f"(The source is long, so this is a digest of it.)\n{first_tokens(digest, budget)}\n{sums}".strip()


def _parts(excerpts: Sequence[Excerpt], tokens: int) -> list[str]:
    sizes = [f"{' > '.join(one.part.place.headings[-1:])} [{one.id}] {one.text}" for one in excerpts]
    return [first_tokens(listed(excerpts[start:end]), tokens * 5 // 4) for start, end in _spans(sizes, tokens)]


def _spans(texts: Sequence[str], tokens: int) -> Iterator[tuple[int, int]]:
    start = size = 0
    for end, own in enumerate(map(estimate_tokens, texts)):
        if size + own > tokens and end > start:
            yield start, end
            start, size = end, 0
        size += own
    yield start, len(texts)


def _digested(parts: Sequence[str], assignment: Assignment, budget: int) -> list[str]:
    most = min(_MOST_FINDINGS, assignment.model.context_tokens // 8 // _TOKENS_PER_FINDING)
    count = max(_LEAST_FINDINGS, min(most, budget // len(parts) // _TOKENS_PER_FINDING))
    opening = (Message("system", prompt(__package__, "digest", briefing=assignment.briefing, count=count)),)
    schema = record(findings=listing(record(evidence=str, finding=str), 0, count))
    tokens = 3 * count * _TOKENS_PER_FINDING // 2
    questions = [Question(opening, part, schema, tokens, purpose="digest", keeps_partial=True) for part in parts]
    control = as_outline(assignment.control)
    attempts = attempt_all(questions, assignment.model, control)
    assignment.control.on_progress(Progress("outline"))
    return [line for pair in zip(parts, attempts, strict=True) for line in _findings(*pair, count, assignment)]


def _findings(part: str, attempt: Attempt, count: int, assignment: Assignment) -> list[str]:
    lines = [line for line in part.splitlines() if line.startswith("[")]
    own = dict.fromkeys(name for line in lines for name in cited(line.partition("]")[0]))
    if attempt.answer is None:
        first, *_, last = [*own, *own] or ["", ""]
        assignment.warnings.append(
            Notice(
                "The part of the source from {first} to {last} could not be digested, so the storyline saw only "
                "a few of its lines: {message}.",
                first=first,
                last=last,
                message=attempt.fault,
            )
        )
        return [first_tokens(line, _OPENING_TOKENS) for line in lines[:: len(lines) // count + 1]]
    findings = []
    for found in attempt.answer["findings"][:count]:
        ids = [name for name in cited(found["evidence"]) if name in own]
        ids = ids or [one.id for one in assignment.index.search(found["finding"], 20) if one.id in own][:2]
        findings += [f"[{' '.join(ids)}] {found['finding']}"] if ids else []
    return findings
