"""Shows that the engine drafts, and that the model accepts the drafts."""

from collections.abc import Iterator

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline.gateway_client import Figures
from draftdeck.serving.engine import Diagnosis, EngineRun, Method
from draftdeck.serving.engine.choice import LOOKUPS
from draftdeck.serving.service.live.probes import Prober
from draftdeck.serving.service.session import Session

_SENTENCE = "The warehouse shipped more orders in March than in any other month, and fewer of them came back."
# N-grams draft only what is repeated, and a drafter shows its worth only on what is not.
_PROMPTS = (f"Repeat this sentence three times: {_SENTENCE}", "Explain in five sentences why companies keep accounts.")
_PROBE_TOKENS = 96
# Nemotron without its Mamba flags was reported to keep 12% of first draft tokens; a sound pair keeps over half.
_COLLAPSED_SHARE = 0.3
_MAMBA_FLAGS = (
    "--mamba-backend flashinfer --mamba-ssm-cache-dtype float16 "
    "--enable-mamba-cache-stochastic-rounding --mamba-cache-philox-rounds 5"
)


def drafting_findings(session: Session, run: EngineRun, stated: Method | None) -> Iterator[Diagnosis]:
    """`stated` is the method that the user believes to be running."""
    if run.method == "none":
        yield _not_drafting(run, stated)
        return
    try:
        figures = _figures_of_probes(session)
    except DraftDeckError as error:
        yield Diagnosis("drafting", "problem", str(error))
        return
    if not (drafted := figures.get("drafted_tokens")):
        yield _uncounted(session, run, is_zero=drafted == 0)
        return
    accepted = figures.get("accepted_tokens") or 0
    yield Diagnosis("drafting", "ok", f"The counts rise: {drafted} tokens were drafted, and {accepted} accepted.")
    yield _acceptance(figures, run)


def _figures_of_probes(session: Session) -> Figures:
    with Prober(session) as prober:
        for prompt in _PROMPTS:
            prober.ask(prompt, _PROBE_TOKENS)
    if (figures := prober.gateway.figures(prober.job)) is None:
        raise DraftDeckError("The gateway did not record the calls, so drafting cannot be counted. Check its store.")
    return figures


def _not_drafting(run: EngineRun, stated: Method | None) -> Diagnosis:
    if not run.attached:
        return Diagnosis("drafting", "ok", "Drafting is off, as the settings say.")
    if stated not in (None, "none"):
        return Diagnosis("drafting", "problem", f"The server does not draft, although --method says {stated}.")
    return Diagnosis("drafting", "warning", "The server does not draft. vLLM needs --speculative-config for that.")


def _uncounted(session: Session, run: EngineRun, is_zero: bool) -> Diagnosis:
    if not is_zero and session.status().live_jobs:
        return Diagnosis("drafting", "warning", "Other jobs are running, so drafts cannot be counted. Try again later.")
    if run.engine == "other":
        return Diagnosis("drafting", "warning", "This server reports no drafting counts, so it may not draft at all.")
    if run.method in LOOKUPS:
        return Diagnosis("drafting", "warning", f"The model repeated nothing, so {run.method} had nothing to draft.")
    return Diagnosis(
        "drafting",
        "problem",
        "The engine is set to draft, but its counts did not rise. Look in its log for why drafting is off.",
    )


def _acceptance(figures: Figures, run: EngineRun) -> Diagnosis:
    steps, by_position = figures.get("draft_steps"), figures.get("accepted_by_position")
    if steps:
        # The first token's share does not fall with the depth, as the share of all tokens does.
        share = by_position[0] / steps if by_position else min(1, figures["accepted_tokens"] / steps)
    else:
        share = min(1, (figures.get("acceptance") or 0) * (run.depth or 1))
    if share >= _COLLAPSED_SHARE:
        return Diagnosis("accepted", "ok", f"The model kept the first token of {share:.0%} of the drafts.")
    if run.method in LOOKUPS:
        return Diagnosis("accepted", "warning", f"Only {share:.0%} of the drafts began well. Run `draftdeck tune`.")
    if _may_lack_mamba_flags(run):
        return Diagnosis(
            "accepted",
            "problem",
            f"Acceptance has collapsed: only {share:.0%} of the drafts began well. Nemotron does that without its "
            f"Mamba flags, so start vLLM with {_MAMBA_FLAGS}. For another model, check the drafter.",
        )
    return Diagnosis(
        "accepted",
        "problem",
        f"Acceptance has collapsed: only {share:.0%} of the drafts began well. "
        "Check that the drafter was made for this model, or choose another --method.",
    )


def _may_lack_mamba_flags(run: EngineRun) -> bool:
    """Someone else's vLLM tells neither its flags nor, under a served name, its model."""
    words = (run.command or "").replace("=", " ").split()
    return run.engine != "llama.cpp" and not set(_MAMBA_FLAGS.split()) <= set(words)
