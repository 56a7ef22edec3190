"""Typed records: games as a person writes them down.

The reader is exact: it reads all of a line or refuses it. Free notes are for `eventcore.transcripts`.
Each of these modules imports only those above it:

    text          punctuation that needs no game: cells, quoting, times, `word: value` lines
    parsed        what a line can say, and the notes on what was skipped
    wordings      the game's `verbs`: `bought a 7` for `recruit 7`
    word_list     the game's words for what is said beyond a move: `forward 3`, `for 5 coins`
    statements    one statement: a name and a move, cards, a claim or a result
    rulings       a judge's line
    lines         one line: its annotations, and then its statements
    sheets        the columns of a spreadsheet
    fields        one line of the header: the game, the players, the box, an option or any other field
    header        which of the lines above the moves set the match up
    rows          the other lines, told apart from a signature and from the halves of a wrapped move
    drafting      their statements, gathered into one draft for each entry
    reader        a whole record, within the limits on its size

`writer` goes the other way, from a log to a record.
"""
