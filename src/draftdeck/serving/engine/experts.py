"""A mixture of experts, whose steps read more weights the more tokens they hold."""

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt


class Experts(BaseModel):
    """In each layer a token chooses `active` of `count` experts. `total_billions` counts all the model's parameters."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    count: PositiveInt
    active: PositiveInt
    total_billions: PositiveFloat

    def billions_read(self, active_billions: float, tokens: float) -> float:
        """The parameters that one step reads, if each of its tokens chooses independently of the others."""
        passed_over = max(0.0, 1 - self.active / self.count)
        idle_billions = max(0.0, self.total_billions - active_billions)
        return active_billions + idle_billions * (1 - float(passed_over ** (max(1, tokens) - 1)))
