"""The rates of drafting, from sums. A rate is None where either of its parts is unknown."""


def ratio(amount: float | None, base: float | None) -> float | None:
    return amount / base if amount is not None and base else None


def acceptance(accepted_tokens: float | None, drafted_tokens: float | None) -> float | None:
    """The share of drafted tokens that the model kept."""
    return ratio(accepted_tokens, drafted_tokens)


def tokens_per_step(accepted_tokens: float | None, steps: float | None) -> float | None:
    accepted_per_step = ratio(accepted_tokens, steps)
    # The target model adds one token of its own at every step.
    return None if accepted_per_step is None else 1 + accepted_per_step
