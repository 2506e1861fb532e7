"""The search and its verdict, on an engine whose true speeds are known because they are computed."""

import random
from datetime import UTC, datetime

import pytest

from draftdeck.measuring.results.formats import Provenance, Trial
from draftdeck.measuring.results.samples import Counts, Quality, Sample
from draftdeck.measuring.tuning import Setting, TuneResult, describe
from draftdeck.measuring.tuning.prediction import predict_seconds
from draftdeck.measuring.tuning.search import Search, Space
from draftdeck.measuring.tuning.verdict import judged
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.engine.blueprint import resolve
from draftdeck.serving.engine.hardware import Gpu, Hardware
from draftdeck.serving.engine.methods import max_depths, tunables

START = Setting(method="dspark", depth=3, parallel=8)
TOKENS = 1000
PROVENANCE = Provenance(
    measured_at=datetime(2026, 1, 1, tzinfo=UTC),
    command="draftdeck tune",
    hardware=None,
    system="",
    versions={},
    profile=None,
    model="computed",
    engine_command=None,
)


def deck(setting, *, chance=0.7, step_cost=lambda depth: 1 + 0.15 * depth, offers=1.0, slowdown=1.0, words=100):
    """Each drafted token is accepted with `chance` if all before it were; a step has a draft with `offers`."""
    depth = setting.depth if setting.drafts else 0
    reach = [chance**position for position in range(1, depth + 1)]
    drafted_tokens = TOKENS * offers if depth else 0
    steps = drafted_tokens / (1 + sum(reach))
    decode_seconds = 0.04 * (TOKENS - drafted_tokens + steps * step_cost(depth)) * slowdown
    counts = Counts(
        completion_tokens=TOKENS,
        drafted_tokens=round(steps * depth),
        accepted_tokens=round(steps * sum(reach)),
        draft_steps=round(steps),
        accepted_by_position=[round(steps * each) for each in reach],
        prompt_seconds=5 * slowdown,
        decode_seconds=decode_seconds,
        stream_tokens_per_second=TOKENS / decode_seconds,
    )
    quality = Quality(**dict.fromkeys(Quality.model_fields, 8) | {"words": words})
    return Sample(document="memo", job="job", seconds=5 * slowdown + decode_seconds, counts=counts, quality=quality)


def tuned(make=deck, start=START, methods=None, tunable=()):
    trials = {}

    def measure(setting, passes, deep):
        trial = trials.get(setting, Trial(setting=setting))
        if trial.passes < passes:
            sample = make(setting)
            change = {"error": sample} if isinstance(sample, str) else {"samples": (*trial.samples, sample)}
            trial = trial.but(passes=passes, **change)
        trials[setting] = trial.but(deep=deep)
        return trials[setting]

    Search(Space(start, methods or {"dspark": 7}, tunable, most_parallel=8, slots=32), measure).run()
    result = TuneResult(provenance=PROVENANCE, fingerprint="", start=start, trials=tuple(trials.values()))
    return judged(result.but(status="complete"))


def depths_tried(result, method="dspark"):
    return sorted({trial.setting.depth for trial in result.trials if trial.setting.method == method})


@pytest.mark.parametrize("offers", [1.0, 0.3])
def test_one_deep_run_predicts_every_shallower_depth(offers):
    runs = {depth: deck(START.but(depth=depth), offers=offers) for depth in range(1, 8)}

    predicted = predict_seconds([deck(START.without_drafting())], [runs[7]], 7)

    assert predicted == pytest.approx({depth: run.seconds for depth, run in runs.items()}, rel=0.01)


def test_the_shortlist_finds_the_best_depth_without_trying_them_all():
    def costly(setting):
        return deck(setting, chance=0.5, step_cost=lambda depth: 1 + 0.25 * depth)

    result = tuned(costly, start=START.but(depth=7))

    assert depths_tried(result) == [1, 2, 7]
    assert result.winner.depth in (1, 2)
    assert result.prediction_error < 0.01
    assert [point.depth for point in result.curve] == list(range(8))
    assert [point.depth for point in result.curve if point.recommended] == [result.winner.depth]


def test_a_prediction_that_misses_is_reported_and_the_neighbours_are_measured():
    def cliff(setting):
        return deck(setting, chance=0.8, step_cost=lambda depth: 1 if depth <= 5 else 4.5)

    result = tuned(cliff, start=START.but(depth=1))

    assert result.prediction_error > 0.3
    assert result.winner.depth in (4, 5)
    assert "missed by at most" in describe(result)


def test_no_drafting_wins_over_a_drafter_that_is_accepted_often_but_costs_more():
    result = tuned(lambda setting: deck(setting, chance=0.85, step_cost=lambda depth: 1 + 2 * depth))

    assert result.trials[0].summary.acceptance > 0.7
    assert result.winner.method == "none"
    assert "drafting loses" in result.verdict
    assert {point.depth for point in result.curve if point.recommended} == {0}


def test_a_gain_within_the_noise_is_a_tie_and_goes_to_no_drafting():
    noise = random.Random(1)

    def noisy(setting):
        return deck(setting, chance=0, step_cost=lambda depth: 0.99 if depth else 1, slowdown=noise.uniform(0.95, 1.05))

    result = tuned(noisy)

    assert result.winner == START.without_drafting()
    assert any(setting.drafts for setting in result.tied)
    assert "ties with" in result.verdict


def test_a_lead_that_comes_of_writing_fewer_tokens_is_a_tie():
    def terse(setting):
        sample = deck(setting, chance=0, step_cost=lambda depth: 1, slowdown=0.8 if setting.drafts else 1)
        return sample.but(counts=sample.counts.but(completion_tokens=800)) if setting.drafts else sample

    result = tuned(terse)

    assert result.winner.method == "none"
    assert START in result.tied


def test_a_replay_that_made_up_for_its_shorter_replies_keeps_its_lead():
    def terse(setting):
        sample = deck(setting, chance=0, step_cost=lambda depth: 1, slowdown=0.8 if setting.drafts else 1)
        written = 800 if setting.drafts else TOKENS
        return sample.but(counts=sample.counts.but(completion_tokens=written), allowance_seconds=1.0, quality=None)

    assert tuned(terse).winner.drafts


def test_among_equals_the_running_setting_is_kept():
    result = tuned()

    assert result.winner == START
    assert START.but(depth=4) in result.tied


def test_a_lucky_first_pass_does_not_win():
    seen = set()

    def lucky_once(setting):
        lucky = setting.parallel == 4 and setting not in seen
        seen.add(setting)
        return deck(setting, slowdown=0.9 if lucky else 1.2 if setting.parallel < 8 else 1)

    assert tuned(lucky_once).winner.parallel == 8


def test_fewer_parallel_slides_are_chosen_where_they_are_faster():
    result = tuned(lambda setting: deck(setting, slowdown={8: 1, 4: 0.8, 2: 0.6, 1: 0.9}[setting.parallel]))

    assert (result.winner.method, result.winner.parallel) == ("dspark", 2)


def test_depths_beyond_the_deep_run_are_tried_while_they_gain():
    result = tuned(
        lambda setting: deck(setting, chance=0.95, step_cost=lambda depth: 1 + 0.05 * depth),
        start=Setting(method="ngram", depth=3, parallel=8),
        methods={"ngram": 48},
    )

    assert result.winner.depth in (16, 32)
    assert result.speedup > 3


@pytest.mark.parametrize("extra", ["confidence", "depth_schedule", "adaptive_verification"])
def test_an_engines_own_ways_to_trim_drafts_are_candidates(extra):
    result = tuned(lambda setting: deck(setting, slowdown=0.7 if getattr(setting, extra) else 1), tunable=(extra,))

    assert getattr(result.winner, extra)
    assert result.winner.as_choice().given()[extra] == getattr(result.winner, extra)


@pytest.mark.parametrize(
    "is_best",
    [
        pytest.param(lambda lone, many: lone == 0 < many, id="none for a lone storyline"),
        pytest.param(lambda lone, many: 0 < lone < many, id="deeper for many"),
        pytest.param(lambda lone, many: lone > many > 0, id="deeper for few"),
        pytest.param(lambda lone, many: lone > many == 0, id="only for a lone call"),
    ],
)
def test_depth_schedules_are_tried_in_both_directions_and_the_engine_takes_each(is_best):
    def depths(setting):
        return setting.depth_schedule[0][2], setting.depth_schedule[-1][2]

    def engine(setting):
        return deck(setting, slowdown=0.7 if setting.depth_schedule and is_best(*depths(setting)) else 1)

    result = tuned(lambda setting: engine(setting.but(depth=min(setting.depth or 0, 3))), tunable=("depth_schedule",))

    assert is_best(*depths(result.winner))
    assert len({trial.setting.label for trial in result.trials}) == len(result.trials)
    choice = EngineChoice(profile="nemotron-bf16", engine_version="0.32.0").updated(result.winner.as_choice())
    drafting = resolve(choice, Hardware("", 20, 128, 120, Gpu("NVIDIA GB10", 128, 120, unified=True))).drafting
    assert (drafting.depth, drafting.depth_schedule) == (result.winner.depth, result.winner.depth_schedule)


@pytest.mark.parametrize(
    ("plain", "cause"),
    [
        ("Out of memory.", "did not start without drafting. Out of memory."),
        (Sample(document="memo", job="", seconds=1, flaw="2 of its calls failed"), "counted: 2 of its calls failed."),
    ],
)
def test_a_tuning_whose_baseline_fails_names_the_cause(plain, cause):
    result = tuned(lambda setting: deck(setting) if setting.drafts else plain)

    assert result.winner is None
    assert result.verdict.endswith(cause)


def test_another_method_wins_and_one_that_cannot_start_is_passed_over():
    def engine(setting):
        return (
            "No such head."
            if setting.method == "mtp"
            else deck(setting, chance=0.9 if setting.method == "dflash" else 0.5)
        )

    result = tuned(engine, methods={"dspark": 7, "mtp": 7, "dflash": 15})

    assert result.winner.method == "dflash"
    assert "Ruled out: mtp, depth 7, 8 at once: No such head." in describe(result)


def test_every_method_runs_once_before_the_most_promising_is_searched():
    result = tuned(
        lambda setting: deck(setting, chance=0.9 if setting.method == "suffix" else 0.5),
        methods={"dspark": 7, "mtp": 7, "suffix": 24},
    )

    methods = [trial.setting.method for trial in result.trials]
    assert methods[:6] == ["dspark", "none", "dspark", "mtp", "suffix", "suffix"]


@pytest.mark.parametrize(
    ("flags", "methods"),
    [
        ({"profile": "nemotron-bf16", "engine_version": "0.27.1"}, "dspark dflash mtp ngram ngram-gpu"),
        ({"profile": "nemotron-nvfp4", "engine_version": "0.33.0"}, "dspark dflash mtp ngram ngram-gpu"),
        ({"profile": "nemotron-bf16", "engine_version": "0.35.0"}, "dspark dflash mtp ngram suffix"),
        ({"profile": "qwen3-8b"}, "dspark ngram ngram+dspark"),
        ({"profile": "smollm2-1.7b"}, "draft-model ngram ngram+draft-model"),
        ({"profile": "smollm2-135m", "method": "dspark", "drafter": "a/b/c.gguf"}, "dspark ngram ngram+dspark"),
    ],
)
def test_all_that_an_engine_has_is_tried_and_nothing_that_it_refuses(flags, methods):
    machine = Hardware("cpu", 8, 128, 120, Gpu("H200", 141, 140))
    running = resolve(EngineChoice(**flags), machine)
    engine = running.profile, running.runtime, running.choice

    def accepted(setting):
        # From no drafting, a setting must hold all that it needs.
        resolve(running.choice.updated(EngineChoice(method="none")).updated(setting.as_choice()), machine)
        return deck(setting)

    start = Setting.model_validate(running.choice.given())
    drafting = {method: depth for method, depth in max_depths(*engine).items() if depth}
    result = tuned(accepted, start, drafting, tunables(*engine))

    assert {trial.setting.method for trial in result.trials} == {"none", *methods.split()}


@pytest.mark.parametrize(
    "cheat", [lambda setting: deck(setting, words=50), lambda setting: deck(setting).but(flaw="2 of its calls failed")]
)
def test_thinner_or_failed_decks_do_not_win_by_being_quick(cheat):
    result = tuned(lambda setting: cheat(setting) if setting.drafts else deck(setting))

    assert result.winner.method == "none"
    assert "no setting with drafting gave sound decks" in result.verdict


def test_depths_are_still_searched_where_the_engine_gives_no_counts():
    def silent(setting):
        return deck(setting, chance=0.4, step_cost=lambda depth: 1 + 0.25 * depth).but(counts=Counts())

    result = tuned(silent)

    assert result.winner.depth == 1
    assert result.prediction_error is None
