"""The forecast: a fight played out many times by the table's own rules, and the odds that gives.

`setting.py` says who fights and how, and `routine.py` what each does with their turns. `sample.py`
then plays one fight through `core/fight.py` and `core/attack.py`, just as the table would.
`quick.py` plays the same fight from the same dice a hundred times faster, by looking up in
`postures.py` what those rules said before. `tally.py` counts the results, and `forecast.py` runs
the whole, with `crowd.py` for the chart against the number of a foe.
"""
