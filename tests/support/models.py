"""The small real model that tests run on."""

from draftdeck.serving.engine.checkpoints import Checkpoint

TEST_PROFILE = "smollm2-135m"
TEST_MODEL = Checkpoint.parse("HuggingFaceTB/SmolLM2-135M-Instruct")


def model_folder():
    """Its safetensors checkpoint, downloaded once."""
    return TEST_MODEL.fetch(print)


def model_gguf():
    """Its GGUF file, converted once."""
    return TEST_MODEL.fetch_gguf("Q8_0", print)
