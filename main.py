"""The entry point of both Dify plugins; the manifest beside it decides which one runs."""

# The SDK patches the standard library for gevent, so nothing may be imported before it.
from dify_plugin import DifyPluginEnv, Plugin

if __name__ == "__main__":
    # A tool times its own calls to the model, which the SDK would end after 250 s in the gateway's queue.
    Plugin(DifyPluginEnv(MAX_INVOCATION_TIMEOUT=7200)).run()
