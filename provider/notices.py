"""Dify passes an error from the provider to a tool as text alone, so for our tools the notice rides at its end."""

import base64
import json
import re
from contextlib import suppress

from draftdeck.messages import restored, stored

TOOLS_NAME = "draftdeck-tools"
"""The name on the messages of a caller that reads such errors."""
_ATTACHED = re.compile(r" \[notice ([\w=-]+)\]")


def attached(message: str) -> str:
    # Base64 outlasts the layers of JSON in which Dify wraps an error.
    return f"{message} [notice {base64.urlsafe_b64encode(json.dumps(stored(message)).encode()).decode()}]"


def detached(error: str) -> str:
    if found := _ATTACHED.search(error):
        with suppress(ValueError):
            return restored(json.loads(base64.urlsafe_b64decode(found[1])))
    return _ATTACHED.sub("", error)
