"""What stands above the moves.

`fields` finds the lines with the header's own keys, and `values` and `players` read those. `other_fields`
reads the rest, such as `date:`. `record_header` puts it all together into the context of a match.
"""
