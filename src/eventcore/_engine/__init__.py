"""One step of a game, and an audit of many.

`step` adds one of the `drafts` to a log. It asks `legality` about the move, plays it with a source of
`chance`, and tests the `claims` that follow it. `playing` raises its first fault, for a live table, and
`audit` keeps them all as findings. The rest turns moves and entries into words and scenes, and back.
"""
