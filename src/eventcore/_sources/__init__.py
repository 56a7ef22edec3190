"""From a file as somebody brings it to the text of each game in it. `games` puts these steps together.

1. `opening` gives the bytes of a path or a pipe, and `compression` undoes gzip and the like.
2. `archives` finds the `texts` in a zip or a tar, with `zips`, `tars` and `workbooks`.
3. `decoding` finds a text's encoding.
4. `splitting` cuts the text into games, and asks `log_end` and `record_end` where each ends. A text in a
   game's own format is cut by that game, through `formats`.

`folders` lists the files of a folder, and `recognising` tells which of them, or of an archive, are games.
"""
