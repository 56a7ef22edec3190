"""From a file as somebody brings it to the text of each game in it.

`opening` gives the file's bytes, and `packing` unpacks them. `archives` and `workbooks` find the `texts` in a
container, and `decoding` reads their encoding. `splitting` cuts a text into games, and asks `logs` and
`records` where each ends. `games` puts these steps together.
"""
