"""Lines as people type them before they have learnt the notation.

`parser` takes the line `19:02 R plays a 3 (at last), Blue popped Red` through these steps:

1. `annotations` takes out the time and the remark, and keeps where the comma stood.
2. `sentence_splitter` cuts the words that are left into `r plays a 3` and `blue popped red`.
3. `sentence_parser` puts each into notation, as `Red 3` and `Blue pop Red`. It has `short_names` for `r`,
   the game's `verbs` for `plays` and `popped`, and `results` for a sentence such as `Red wins`.

`advice` says what to type for words that are still no move.
"""
