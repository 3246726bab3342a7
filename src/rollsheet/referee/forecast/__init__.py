"""The forecast: a fight played many times by the game's own rules, to find its odds.

`scenario.py` says who fights and with what tactics, and `routine.py` what each combatant does on
each turn. `sample.py` plays one fight through `core/fight.py` and `core/attack.py`, as the
Encounter page does. `simulator.py` plays the same fight from the same dice a hundred times faster,
by reusing the rules' earlier answers from `fighter_states.py`. `tally.py` counts the results.
`forecast.py` runs it all, and uses `copy_group.py` to chart the odds against the number of one foe.
"""
