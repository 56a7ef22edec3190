"""What the commands and pages say, apart from where they say it.

`matches`, `findings`, `explanations`, `differences` and `decision` put things into words, as `blocks` of
plain text. `terminal`, `html` and `markdown` write blocks out, and they alone escape text.
"""
