"""A career as a chain of icepool dice: a second statement of the rules, to check and time ours."""

from fractions import Fraction

from icepool import Die, d6


def career_chain(dms, *, top_rank=6, minus_two_is_major=False, quit_on_tie=False):
    """The distributions of terms, picks and officer rank, with one DM for each term.

    Like our own fold, it follows picks and rank in separate chains, and drops enlisted rank.
    """

    def setbacks_after(setbacks, margin):
        if margin <= (-2 if minus_two_is_major else -3):
            return setbacks + 2
        if margin < 0:
            return setbacks + 1
        if margin >= 4:
            return 0
        return max(setbacks - 1, 0) if margin == 2 else setbacks

    def more_picks(picks, terms, margin):
        return picks + (1 if terms else 2) + min(max(margin, 0), 4)

    def new_rank(rank, terms, margin):
        if margin >= 4:
            return max(rank, 1)
        return min(rank + 1, top_rank) if rank and margin == 2 else rank

    def chain(tally_after):
        def term(state, roll):
            terms, setbacks, tally = state
            if 12 + dms[terms] < 7 + setbacks + quit_on_tie:
                return state
            margin = roll + dms[terms] - 7 - setbacks
            return terms + 1, setbacks_after(setbacks, margin), tally_after(tally, terms, margin)

        state = Die([(0, 0, 0)])
        for _ in dms:
            state = state.map(term, 2 @ d6, star=False)
        return state.marginals

    def exact(die):
        return {value: Fraction(count, die.denominator()) for value, count in die.items()}

    picked, ranked = chain(more_picks), chain(new_rank)
    return {"terms": exact(ranked[0]), "picks": exact(picked[2]), "rank": exact(ranked[2])}
