"""From a file as somebody brings it to the text of each game in it. `games` puts these steps together.

1. `opening` gives the bytes of a path or a pipe, and `compression` undoes gzip, bzip2, xz and zstd.
2. `archives` gives the members of a zip or tar file, and `workbooks` the sheets of an .xlsx or .ods file.
3. `decoding` settles the encoding of each such text.
4. `splitting` cuts the text into games, and asks `log_end` and `record_end` where each ends.

`recognising` tells what a file or a member is, by its name and its first bytes.
"""
