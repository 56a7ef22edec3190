"""Gaps in a record: moves that were noted in part or not at all, and passes that were left out.

A *candidate* is one way to read a draft in one position, such as "Red 3" for "Red ?". A *filling* has a
candidate for every draft of the record.

    candidates  tries each meaning of one draft with `step`
    rounds      which draft of a sheet's row comes next
    setbacks    ranks the faults of fillings, to say which one came further
    search      finds the filling that stays legal for longest, and says what it assumed
    doubts      asks whether another filling would blame somebody else, or end the game otherwise
    hints       suggests a gap or a swap of lines, for a fault in a record that has no gap there
"""
