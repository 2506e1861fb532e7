"""The tokens that a model writes for twelve branches' decks: with `--each`, and as twelve separate decks.

The ledger is seeded, and its figures are invented. Tokens are those that the server reports for each reply:

    python -m scripts.bench_each --url http://127.0.0.1:8000/v1
"""

import argparse
import csv
import io
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai

from draftdeck.pipeline import Brief, Model, Reply, Request, Upload, make_deck, make_decks

BRANCHES = "札幌 仙台 新潟 東京 横浜 静岡 名古屋 金沢 大阪 広島 高松 福岡".split()  # noqa: SIM905
PRICES = {"ポンプ": 480_000, "制御盤": 310_000, "保守部品": 42_000, "点検サービス": 95_000}
SEGMENTS = ("食品", "化学", "製紙", "官公庁")
MONTHS = range(4, 12)
CONTEXT_TOKENS, PARALLEL = 131_072, 96
MOST_SHARE = 0.5


def ledger(branches: list[str]) -> list[Upload]:
    """Each branch has its own size, trend and mix, so that few sentences are true of all."""
    sales: list[list[object]] = [["年月", "支店", "商品区分", "業種", "売上（円）", "粗利（円）"]]
    budget: list[list[object]] = [["年月", "支店", "売上予算（円）"]]
    for branch in branches:
        own = random.Random(branch)
        size, growth = own.uniform(1, 4), own.uniform(0.95, 1.05)
        weights = {(item, segment): own.uniform(0.5, 3) * 200_000 for item in PRICES for segment in SEGMENTS}
        for month in MONTHS:
            for (item, segment), weight in weights.items():
                amount = round(size * weight * growth ** (month - 4) * own.uniform(0.7, 1.3), -3)
                margin = round(amount * own.uniform(0.2, 0.4))
                sales.append([f"2026-{month:02}", branch, item, segment, int(amount), margin])
            budget.append([f"2026-{month:02}", branch, int(round(size * sum(weights.values()), -5))])
    return [Upload("売上実績.csv", _csv(sales)), Upload("売上予算.csv", _csv(budget))]


def _csv(rows: list[list[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def brief(branches: list[str], topic: str = "") -> Brief:
    return Brief(ledger(branches), f"{topic}11月度の営業実績レビュー", 7, "ja", "支店長", "planned")


def counting(url: str, calls: list[tuple[str, int]]) -> Model:
    client = openai.OpenAI(base_url=url, api_key="none", timeout=3600, max_retries=0)
    name = client.models.list().data[0].id

    def ask(request: Request) -> Reply:
        shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": request.schema}}
        body = {"model": name, "messages": [vars(one) for one in request.messages], "response_format": shape}
        body |= {"max_tokens": request.max_tokens, "temperature": request.temperature}  # type: ignore[dict-item]
        reply = client.post("/chat/completions", body=body, cast_to=openai.types.chat.ChatCompletion)
        calls.append((request.purpose, reply.usage.completion_tokens if reply.usage else 0))
        return Reply(reply.choices[0].message.content or "", reply.choices[0].finish_reason == "length")

    return Model(ask, CONTEXT_TOKENS, PARALLEL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", required=True)
    parser.add_argument("--separate", type=int, default=len(BRANCHES), help="write so many, and scale their tokens")
    parser.add_argument("--keep", type=Path, help="a folder for the decks")
    given = parser.parse_args()
    together, apart = list[tuple[str, int]](), list[tuple[str, int]]()
    model = counting(given.url, apart)
    with ThreadPoolExecutor(given.separate) as pool:
        separate = pool.map(lambda one: make_deck(brief([one], f"{one}支店の"), model), BRANCHES[: given.separate])
        decks = list(make_decks(brief(BRANCHES), "支店", counting(given.url, together)))
        slides = sum(one.slides for one in separate) * len(BRANCHES) / given.separate
    outcomes = {one.value: one.outcome for one in decks if one.outcome}
    for value, outcome in outcomes.items() if given.keep else ():
        (given.keep / f"{value}.pptx").write_bytes(outcome.pptx)
        (given.keep / f"{value}.md").write_text("\n".join([outcome.markdown, *outcome.warnings]), encoding="utf-8")
    fell_back = sum(one.fallback_slides or 0 for one in outcomes.values())
    print(
        f"--each: {len(outcomes)} decks, {sum(one.slides for one in outcomes.values())} slides, {fell_back} fell back"
    )
    each = _written(together)
    print(f"separate: {given.separate} decks, which scale to {slides:.0f} slides")
    share = each / (_written(apart) * len(BRANCHES) / given.separate)
    print(f"--each writes {share:.0%} of the tokens: {'met' if share < MOST_SHARE else 'MISSED'}")


def _written(calls: list[tuple[str, int]]) -> int:
    tokens = Counter[str]()
    for purpose, count in calls:
        tokens[purpose] += count
    print(f"  {tokens.total():,} tokens in {len(calls)} calls:", ", ".join(f"{a} {b:,}" for a, b in tokens.items()))
    return tokens.total()


if __name__ == "__main__":
    main()
