"""The entry point of both Dify plugins; the manifest beside it decides which one runs."""

# The SDK patches the standard library for gevent, so nothing may be imported before it.
from dify_plugin import DifyPluginEnv, Plugin

if __name__ == "__main__":
    Plugin(DifyPluginEnv()).run()
