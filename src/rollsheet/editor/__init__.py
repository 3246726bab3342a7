"""The one place where characters are changed. The flags, the terminal and the pages all use it.

A front end opens a character, makes a command from what the user typed, and gives both to an
`Editor`, which works out the change and saves it:

    change = Editor().do(campaign.open(path), Gain("Rope", price="10"))
    print(change.notices)

Start with `command.py` and `editor.py`. The commands are in `starting.py`, `building.py`,
`advancing.py`, `accepting.py`, `playing.py` and `trading.py`. A fight is loaded by `turns.py`,
changed by `encounter.py` and `attacking.py`, and saved by `fight_steps.py`. What a player may do is
in `seated.py`, and what they may see is in `for_players.py`.
"""
