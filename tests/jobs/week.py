"""Made-up jobs in the first release's events. `r0001-week.db` is what that release stored of them."""

from draftdeck.serving.jobs import CallEnded, CallStarted, Reported, Status


def call(job, start, end, status=Status.DONE, **columns):
    name, tokens = f"{job} at {start}", {"prompt_tokens": 100, "completion_tokens": 50}
    columns = (tokens if status is Status.DONE else {}) | columns
    return [CallStarted(job, start, name, "run"), CallEnded(job, end, name, status, columns)]


def deck(job, at):
    return [*call(job, at, at + 1.5), Reported(job, at + 2, seconds=0.25, slides=8)]


WEEK = [
    *deck("used twice", 1000),
    *deck("used twice", 1000 + 22 * 60),
    *call("abandoned, then used", 3000, 3005),
    *deck("abandoned, then used", 4000),
    *deck("rendered again", 5000),
    Reported("rendered again", 5030, seconds=0.5, slides=8, warnings=["表の ９７ 行を分けました"]),
    *call("refused", 6000, 6001),
    *call("refused", 6002, 6003, Status.FAILED, error="The prompt is too long."),
    *call("asked again", 7000, 7001, Status.FAILED, error="The engine stopped."),
    *call("asked again", 7002, 7003),
]
