"""Which settings a tuning tries, and in which order: the likeliest gains first, with few restarts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from draftdeck.measuring.results.formats import Trial
from draftdeck.measuring.results.ranking import gain, ranked
from draftdeck.measuring.results.samples import mean_seconds, sound
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.prediction import predict_seconds
from draftdeck.serving.engine import Method
from draftdeck.serving.engine.choice import LOOKUPS, main_method

_DEEP_RUN_DEPTH = 8
_SHORTLIST = 2
_TRUSTED_MISS = 0.1
_CONFIDENCES = (0.5, 0.75, 0.25)
# Shares of the leader's speed: above the first a setting is measured again, below the second it is given up.
_CLOSE = 0.87
_HOPELESS = 0.67
_FINALISTS = 3

type RunTrial = Callable[[Setting, int, bool], Trial]
"""Returns a setting's trial with that many passes, or with an error. The flag marks it as a deep run."""


@dataclass(frozen=True)
class Space:
    """What may be varied. `most_parallel` is the most slides that can be in progress at once."""

    start: Setting
    max_depths: Mapping[Method, int]
    tunable: tuple[str, ...] = ()
    most_parallel: int = 8
    slots: int = 8
    varies_parallel: bool = True
    """A replay keeps the overlap that it was recorded with."""


class Search:
    """Depends only on what `measure` returns, so that a run over saved trials goes on where that one stopped."""

    def __init__(self, space: Space, measure: RunTrial) -> None:
        self._space, self._measure = space, measure
        self._trials: dict[Setting, Trial] = {}

    def run(self) -> None:
        start = self._space.start
        self._try(start)
        if not sound(self._try(start.without_drafting()).samples):
            return
        # Every method has one run before any has a second, so that a budget is not spent on the first few.
        methods = sorted(self._space.max_depths, key=lambda method: method != start.method)
        deep_runs = [self._try(self._deep_setting(method), deep=True) for method in methods]
        for deep in sorted(deep_runs, key=self._promise, reverse=True):
            self._search_depths(deep)
            self._search_extras(deep.setting.method or "none")
        for trial in self._best_of_each_side() if self._space.varies_parallel else ():
            self._search_parallel(trial)
        self._confirm()

    def _deep_setting(self, method: Method) -> Setting:
        start = self._space.start
        base = start.but(depth_schedule=None, adaptive_verification=None)
        if method != start.method:
            has_same_drafter = main_method(method) == main_method(start.method or "none")
            base = Setting(method=method, drafter=start.drafter if has_same_drafter else None, parallel=start.parallel)
        return base.but(depth=min(self._greatest_depth(base), max(_DEEP_RUN_DEPTH, base.depth or 0)))

    def _predicted_seconds(self, deep: Trial) -> dict[int, float]:
        return predict_seconds(self._plain.samples, deep.samples, deep.setting.depth or 1) if self._gain(deep) else {}

    def _promise(self, deep: Trial) -> float:
        """The gain that a method is expected to give at its best depth."""
        predicted = self._predicted_seconds(deep)
        return self._gain(deep) * (predicted[max(predicted)] / min(predicted.values()) if predicted else 1)

    def _search_depths(self, deep: Trial) -> None:
        base, depth = deep.setting, deep.setting.depth or 1
        greatest, predicted = self._greatest_depth(base), self._predicted_seconds(deep)
        shortlist = sorted(predicted, key=predicted.__getitem__)[:_SHORTLIST] or [min(3, depth)]
        family, trusted = [deep], bool(predicted)
        for each in shortlist:
            trial = self._try(base.but(depth=each))
            family.append(trial)
            trusted = trusted and self._came_true(trial, predicted[each])
            if not any(self._is_within(_HOPELESS, trial) for trial in family):
                return

        best = max(family, key=self._gain)
        if best is deep:
            best = self._climb(best, (base.but(depth=each) for each in _doublings(depth, greatest)))
        if not trusted:
            for depths in (range((best.setting.depth or 1) - 1, 0, -1), range((best.setting.depth or 1) + 1, depth)):
                self._climb(best, (base.but(depth=each) for each in depths))

    def _search_extras(self, method: Method) -> None:
        """Each of these trims drafts that would be wasted, so it is tried with a deeper draft than the best so far."""
        best = next((trial for trial in self._ranked() if trial.setting.method == method), None)
        if best is None or not self._is_within(_HOPELESS, best):
            return
        depth, tunable = best.setting.depth or 1, self._space.tunable
        deeper = min(self._greatest_depth(best.setting), max(2 * depth, _DEEP_RUN_DEPTH))
        base = best.setting.but(depth=deeper, depth_schedule=None, adaptive_verification=None)
        if "confidence" in tunable and method not in LOOKUPS:
            self._climb(best, (base.but(confidence=each) for each in _CONFIDENCES if each != base.confidence))
        if "adaptive_verification" in tunable and method == "dspark":
            self._try(base.but(adaptive_verification=True))
        # Most versions of vLLM give these two a fixed depth only.
        takes_schedule = "depth_schedule" in tunable and method not in ("suffix", "ngram-gpu")
        for schedule in self._schedules(depth, deeper) if takes_schedule else ():
            self._try(base.but(depth=max(each for _, _, each in schedule), depth_schedule=schedule))

    def _schedules(self, depth: int, deeper: int) -> Iterator[tuple[tuple[int, int, int], ...]]:
        """A dense model checks drafts almost for free while it has few streams.

        A mixture of experts does once it has many, which read most of its experts anyway. So both directions are
        tried, and in each, no drafting at all on one side of a lone call such as the storyline.
        """
        most, slots = self._space.most_parallel, self._space.slots
        if most < 2:
            return
        few, shallow = most // 2, depth if depth < deeper else depth // 2
        yield (1, 1, 0), (2, slots, depth)
        if shallow:
            yield (1, few, deeper), (few + 1, slots, shallow)
            yield (1, few, shallow), (few + 1, slots, deeper)
        yield (1, 1, depth), (2, slots, 0)

    def _search_parallel(self, trial: Trial) -> None:
        most = self._space.most_parallel
        now = min(trial.setting.parallel or most, most)
        more = self._climb(trial, (trial.setting.but(parallel=each) for each in _doublings(now, most)))
        if more is trial:
            self._climb(trial, (trial.setting.but(parallel=now >> shift) for shift in range(1, now.bit_length())))

    def _confirm(self) -> None:
        """The fastest of many single passes is partly the luckiest, so the finalists run again, in reverse order."""
        while True:
            close = [trial for trial in self._ranked() if self._is_within(_CLOSE, trial)][:_FINALISTS]
            finalists = {trial.setting for trial in (*close, *self._best_of_each_side())}
            waiting = [trial for trial in self._trials.values() if trial.setting in finalists and trial.passes < 2]
            if len(finalists) < 2 or not waiting:
                return
            for trial in reversed(waiting):
                self._trials[trial.setting] = self._measure(trial.setting, 2, trial.deep)
            if all(leader.passes > 1 for leader in self._ranked()[:1]):
                return

    def _climb(self, best: Trial, steps: Iterable[Setting]) -> Trial:
        """Takes the steps for as long as each is faster than the last."""
        for setting in steps:
            trial = self._try(setting)
            if self._gain(trial) <= self._gain(best):
                break
            best = trial
        return best

    def _try(self, setting: Setting, *, deep: bool = False) -> Trial:
        known = self._trials.get(setting)
        if known and (known.deep or not deep):
            return known
        self._trials[setting] = self._measure(setting, 1, deep)
        return self._trials[setting]

    def _best_of_each_side(self) -> list[Trial]:
        """The fastest trial with drafting and the fastest without, unless it is far behind."""
        slowest_first = reversed([trial for trial in self._ranked() if self._is_within(_HOPELESS, trial)])
        best = {trial.setting.drafts: trial for trial in slowest_first}
        return [best[drafts] for drafts in (True, False) if drafts in best]

    def _came_true(self, trial: Trial, predicted_seconds: float) -> bool:
        samples = sound(trial.samples)
        return bool(samples) and abs(predicted_seconds / mean_seconds(samples) - 1) <= _TRUSTED_MISS

    def _is_within(self, share: float, trial: Trial) -> bool:
        return self._gain(trial) >= share * max(map(self._gain, self._trials.values()))

    def _greatest_depth(self, setting: Setting) -> int:
        return self._space.max_depths[setting.method or "none"]

    def _ranked(self) -> list[Trial]:
        return ranked(self._trials.values(), self._plain)

    def _gain(self, trial: Trial) -> float:
        return gain(trial, self._plain)

    @property
    def _plain(self) -> Trial:
        return self._trials[self._space.start.without_drafting()]


def _doublings(start: int, most: int) -> Iterator[int]:
    while start < most:
        start = min(2 * start, most)
        yield start
