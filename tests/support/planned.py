"""A stand-in for a capable model, which answers the planned writer's calls as a test tells it to."""

import json
import re

from draftdeck.pipeline import Model, Reply, Upload
from tests.support.scripted import answer as quick_answer

MEMO = Upload(
    "memo.md",
    b"""# Depot review

## Results
Revenue rose from $80 million to $100 million in the first half. The budget was $125 million.

| Region | Revenue ($M) |
|---|---|
| North | 55 |
| South | 30 |
| West | 15 |

## Prices
We decided to raise all prices by 8% in January.

That decision is withdrawn. We propose a rise of 5% from April, if the board agrees.

## Staff
The depots employ 240 people, and the night shift in the North depot has been short of drivers since the spring, \
which delays the morning deliveries to the largest customers.
""",
)
STORYLINE = {
    "title": "Depot review",
    "subtitle": "For the board",
    "sources": ["Half-year memo"],
    "overruled": ["P2 by P3"],
    "slides": [
        {
            "title": "Revenue grew {growth($100 million, $80 million)} but missed its budget",
            "visual": "kpi",
            "evidence": "P1",
        },
        {"title": "The North earns the most", "visual": "column", "evidence": "T1"},
        {"title": "We ask the board to agree a rise of 5%", "visual": "points", "evidence": "P2"},
    ],
}
SLIDES = {
    2: {
        "tiles": [
            {"figure": "$100M", "label": "Revenue"},
            {"figure": "{change($100 million, $125 million)}", "label": "Against budget"},
        ],
        "text": ["Growth alone did not meet the budget", "Revenue is up from $80 million"],
    },
    3: {"columns": ["a"], "highlight": ["1"], "text": []},
    4: {"text": ["We propose 5% from April", "The board must agree"]},
}

_PREPARATIONS = {"kind": "report", "script": "no", "minutes": "", "internal": []}


def _meaning(shape):
    """Every column of figures adds up."""
    return (
        next((one for one in ("amount", "period") if one in shape["enum"]), shape["enum"][0]) if "enum" in shape else []
    )


def asked(messages):
    return messages[-1]["content"] if isinstance(messages[-1], dict) else messages[-1].content


def numbered_lines(request):
    """The lines or claims that a review or a check is asked about."""
    return re.findall(r"^\d+\. (.*)", re.split(r"\n(?:Lines|Claims):\n", asked(request.messages))[-1], re.MULTILINE)


def slide_number(request):
    found = re.match(r"Write slide (\d+)", asked(request.messages))
    return found and int(found[1])


def planned_model(storyline=STORYLINE, slides=SLIDES, wrong=(), repairs=None, change=None, requests=None, **options):
    """The review doubts lines that hold a word of `wrong`, and a repair gives the lines in `repairs[slide]`.

    `change(request, reply)` may return another reply (a dictionary, a text or a `Reply`), or raise.
    """

    def usual(request):
        fields = request.schema["properties"] if request.schema else {}
        if "doubts" in fields:
            lines = enumerate(numbered_lines(request), 1)
            doubted = [number for number, line in lines if any(word in line for word in wrong)]
            return {"doubts": [{"line": str(number), "reason": "the source says otherwise"} for number in doubted]}
        if request.purpose in ("adapt", "selection", "claims"):
            return {name: [] for name in fields}
        if "These were refused:" in asked(request.messages):
            return dict(zip(fields, (repairs or {}).get(slide_number(request), ()), strict=False)) or "No."
        if number := slide_number(request):
            return slides.get(number, {"text": ["The depots employ 240 people", "Drivers are too few at night"]})
        if list(fields) == ["queries"]:
            return {"queries": storyline.get("queries", [])}
        if "sections" in fields:
            shapes = fields["sections"]["properties"]
            sections = {name: [name, one["properties"]["visual"]["enum"][0]] for name, one in shapes.items()}
            return storyline | {"sections": sections}
        if "kind" in fields or "internal" in fields:
            return {name: storyline.get(name, unasked) for name, unasked in _PREPARATIONS.items() if name in fields}
        if request.purpose == "tables":
            return {name: _meaning(shape) for name, shape in fields.items()}
        if request.purpose == "digest":
            found = re.findall(r"^\[([^]]+)\] (.*\d.*)", asked(request.messages), re.MULTILINE)
            return {"findings": [{"evidence": name, "finding": text[:80]} for name, text in found]}
        if "slides" in fields and "headline" not in json.dumps(fields):
            return storyline
        if request.purpose in ("revision", "repair", "check") and "headline" not in fields:
            return {}
        return json.loads(quick_answer([vars(message) for message in request.messages], request.schema))

    def ask(request):
        if requests is not None:
            requests.append(request)
        reply = usual(request)
        reply = (change and change(request, reply)) or reply
        return reply if isinstance(reply, Reply) else Reply(reply if isinstance(reply, str) else json.dumps(reply))

    return Model(ask, **({"context_tokens": 131_072} | options))


def judge(entries=None, pairs=(), requests=None, **options):
    """Approves every claim but those that hold a key of `entries`, which get that entry's fields."""

    def change(request, _):
        fields = request.schema["properties"]
        if "claims" not in fields:
            return {"pairs": list(pairs)} if "pairs" in fields else None
        own = [next((e for word, e in (entries or {}).items() if word in line), {}) for line in numbered_lines(request)]
        return {"claims": [{"evidence": "P1", "reason": "It says so.", "verdict": "ok"} | entry for entry in own]}

    return planned_model(change=change, requests=requests, **options)
