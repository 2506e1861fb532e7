"""A stand-in for a model that follows the writer's schemas, for tests that are not about a model's prose."""

import json
import re

from draftdeck.pipeline import Model, Reply
from draftdeck.text import sentences

_ENGLISH = ["Costs", "People", "Risks", "Customers", "Tools", "Suppliers", "Quality", "Training", "Timing", "Budget"]
_JAPANESE = ["費用", "人材", "課題", "顧客", "道具", "調達", "品質", "教育", "日程", "予算"]


def answer(messages, schema):
    """The reply to one of the writer's calls; `messages` are OpenAI-style dictionaries."""
    instruction, material = messages[0]["content"], messages[-1]["content"].partition("\n\nYour last")[0]
    fields = schema["properties"]
    japanese = "Japanese" in instruction
    words, ending = (_JAPANESE, "を見直す") if japanese else (_ENGLISH, " need a review")
    if "slides" in fields:
        count = fields["slides"]["minItems"]
        slides = [{"headline": f"{words[i % 10]}{ending} ({i + 1})", "visual": "bullets"} for i in range(count)]
        reply = {"title": material, "subtitle": words[0] + ending, "slides": slides}
    elif "Instruction: " in material:
        # A revision takes its instruction as the new title.
        title = material.rpartition("Instruction: ")[2].splitlines()[0]
        points = re.findall(r"^- (.*)", material, re.MULTILINE)
        reply = {"title": title, "subtitle": "", "headline": title, "visual": "keep", "bullets": points}
    elif material.startswith("Title: "):
        reply = {"title": words[0] + ending, "subtitle": words[1] + ending}
    elif not material.startswith("Topic: "):
        points = list(dict.fromkeys(sentences(material)))[: fields.get("points", {}).get("maxItems")]
        headline = re.split("[,、:]\\D| and ", min(points, key=len))[0]
        reply = {
            "title": " ".join([word for word in headline.split() if len(word) > 4][:5]),
            "points": points,
            "notes": points[0],
        }
    else:
        reply = {"bullets": [word + ending for word in words[:3]], "notes": words[3] + ending}
    return json.dumps({name: reply[name] for name in fields}, ensure_ascii=False)


def scripted_model(change=None, requests=None, **options):
    """`change(request, answer)` may return another answer (a dictionary) or a `Reply`, or raise."""

    def ask(request):
        if requests is not None:
            requests.append(request)
        reply = json.loads(answer([vars(message) for message in request.messages], request.schema))
        reply = (change and change(request, reply)) or reply
        return reply if isinstance(reply, Reply) else Reply(json.dumps(reply))

    return Model(ask, **options)
