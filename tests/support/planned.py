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
        {"message": "Revenue grew {(100-80)/80}% but missed its budget", "evidence": "P1", "visual": "kpi"},
        {"message": "The North earns the most", "evidence": "T1", "visual": "column"},
        {"message": "We ask the board to agree a rise of 5%", "evidence": "P2", "visual": "points"},
    ],
}
SLIDES = {
    2: {
        "tiles": ["$100M | Revenue", "${125-100}M | Short of budget"],
        "points": ["Growth | up from $80 million", "Budget | $125 million"],
        "takeaway": "Growth alone did not meet the budget",
    },
    3: {"rows": ["Region | Revenue ($M)", "North | 55", "South | 30", "West | 15"], "highlight": ["North"]},
    4: {"points": ["Proposal | 5% from April", "Condition | the board must agree"]},
}


def asked(messages):
    return messages[-1]["content"] if isinstance(messages[-1], dict) else messages[-1].content


def numbered_lines(request):
    """The lines or claims that a review or a check is asked about."""
    return re.findall(r"^\d+\. (.*)", re.split(r"\n(?:Lines|Claims):\n", asked(request.messages))[-1], re.MULTILINE)


def slide_number(request):
    found = re.match(r"Write slide (\d+)", asked(request.messages))
    return found and int(found[1])


def planned_model(storyline=STORYLINE, slides=SLIDES, wrong=(), repairs=None, change=None, requests=None, **options):
    """The review refuses lines that hold a word of `wrong`, and a repair gives the lines in `repairs[slide]`.

    `change(request, reply)` may return another reply (a dictionary, a text or a `Reply`), or raise.
    """

    def usual(request):
        fields = request.schema["properties"] if request.schema else {}
        if request.purpose == "tables":
            return {name: "amount" if "enum" in shape else [] for name, shape in fields.items()}
        if "verdicts" in fields:
            verdicts = [any(word in line for word in wrong) for line in numbered_lines(request)]
            doubts = [f"{number}: the source says otherwise" for number, bad in enumerate(verdicts, 1) if bad]
            return {"doubts": doubts, "verdicts": ["wrong" if bad else "ok" for bad in verdicts]}
        if request.purpose == "repair" and fields:
            return {"lines": (repairs or {}).get(slide_number(request), [""] * fields["lines"]["minItems"])}
        if number := slide_number(request):
            return {"title": ""} | slides.get(number, {"points": ["Staff | 240 people", "Drivers | too few at night"]})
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
