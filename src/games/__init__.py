"""The games that come with eventcore. Each is pure rules, and all share one file layout.

The build installs this folder as `eventcore.games`, so the games import their own parts by relative names.
"""
