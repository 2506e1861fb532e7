"""Where test material lies, and the marks for what a plain clone lacks. `sorting.py` acts on them."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
# Third parties' templates, the schemas and the deck checker may not be shipped, so they lie beside the clone.
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.needs_shared
needs_program = pytest.mark.needs_program
