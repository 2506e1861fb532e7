"""The chat model. The SDK needs its class three modules deep."""
