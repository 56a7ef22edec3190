"""The desk: a local page on which a judge keeps score, reads notes, rules and prints a decision.

`server` lets only that page in, and hands each request to a function of `actions`. Those reach files through
`folder`, change a record's text with `records`, and answer with what `screens` shows. The server keeps
nothing between requests: the files are all the state there is.
"""
