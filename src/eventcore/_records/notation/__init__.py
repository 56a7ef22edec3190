"""The record's own notation, which is what `to_record` writes: `Red 3 to 7`, `Red draws 5`."""
