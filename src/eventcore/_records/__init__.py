"""Typed records: games as a person writes them down.

`reader` reads a record into drafts, and `writer` writes one from a log. Reading goes
through these parts, each of which imports only those above it:

    text/         punctuation that needs no game: cells, quoting, times, the keys of a header
    lines         one game's text as lines, within the limits on size
    notation/     one line in the record's own notation: `Red 3 to 7`
    everyday/     one line in everyday words: `19:02 R plays a 3 and moves to 7 (at last)`
    line_parser   tries the one and then the other, and gives what `parsed` defines
    run_together  a second try for a line like `R3 B4`
    sheets/       the columns of a spreadsheet
    header/       the game, the players and the rest of what stands above the moves
    body          the lines below the header, told apart from titles and signatures
    drafting      the statements of those lines, gathered into one draft for each entry

Whatever is passed over on the way gets one of the `notes`.
"""
