"""Importing characters that were typed by people or written by other programs.

Typed text goes through these steps. Structured files join at the last two, from `formats/reading/`.

- `privacy` cuts out the referee's passages.
- `scanning` splits each line into fields, cells and tokens.
- `blocks` finds where each character starts and ends.
- `typed`, with `cells` and `naming`, turns a block into labelled values (`Pair`).
- `answering` turns labelled values into a game's answers, with `gear` and `play_state`.
- `marking` marks what was understood, for the preview.

Every step asks the game's `Lexicon` what a word means. Nothing is dropped: what is not understood
goes to the character's notes, and is reported.
"""
