"""The `eventcore` command. Its interface is its flags and output; nothing here is for import."""

from eventcore_tools.app import main

__all__ = ["main"]
