"""Gaps in a record: moves that were noted in part or not at all, and passes that were left out.

`ways` lists the ways to read one draft in one position, and `search` picks one for each draft so that the
whole record is legal, if it can be. `rounds` says which draft of a sheet's row comes next, and `printed`
which cards a name may mean. `notes` tells what was assumed, and `hints` suggests a gap where there is none.
If no filling is legal, the search compares their `faults`, and `doubts` asks whether another filling would
put the blame elsewhere.
"""
