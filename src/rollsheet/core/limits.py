"""How much Rollsheet takes in. Each is far above real use; `docs/files.md` leads to them."""

FILE_BYTES = 4_000_000
NESTING = 12
PACK_CHAIN = 16
NAME_LENGTH = 200
TEXT_LENGTH = 100_000
LEVEL = 9_999
NUMBER = 10**12
ROWS = 1_000
ANSWERS = 10_000
LEDGER_ENTRIES = 5_000
DISPLACED = 20
STAMPS = 100
"""The changes that a file remembers of each part of a character, for merging."""
REMOVALS = 1_000
"""The parts that it remembers after they have gone."""
DICE = 100
SIDES = 100
BURST = 50
DAYS = 999
FIGHTERS = 60
METRES = 100_000
CHARACTERS = 1_000_000
ATTEMPTS = 3_000
STEPS_TRIED = 800_000
"""The work spent on an order with a requirement that no attempt has met; see `to_order.py`."""
ATTEMPTS_AT_WISHES = 60
PASTED = 10_000
PREVIEWED = 500
"""The most characters in an import that the workshop shows first."""
PASTED_LINES = 100_000
