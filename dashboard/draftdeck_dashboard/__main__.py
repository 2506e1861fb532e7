"""Serves the dashboard of the data folder that DRAFTDECK_HOME names."""

import argparse
import os
import shutil
import signal
import sys

from draftdeck.errors import DraftDeckError
from draftdeck.serving.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m draftdeck_dashboard", description=__doc__)
    parser.add_argument("--host", default="127.0.0.1", help="any address but loopback turns the login on")
    parser.add_argument("--port", type=int, default=8701)
    arguments = parser.parse_args()

    # Slides are drawn in the data folder, and whatever a killed dashboard left there goes at the next start.
    scratch = Settings().home.resolve() / "dashboard" / str(arguments.port)
    # LibreOffice's and Gradio's files are for their owner alone, like the decks that they come from.
    os.umask(0o077)
    # Gradio reads these on import. Those set for other Gradio apps could open folders or routes.
    for name in [name for name in os.environ if name.startswith("GRADIO_")]:
        del os.environ[name]
    os.environ.update(GRADIO_TEMP_DIR=str(scratch), GRADIO_ANALYTICS_ENABLED="False", HF_HUB_DISABLE_TELEMETRY="1")

    from draftdeck_dashboard.server import listen, serve

    try:
        listener = listen(arguments.host, arguments.port)
        # Uvicorn raises the signal again once it has stopped, which would otherwise skip the clearing up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            serve(listener, scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    except DraftDeckError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
