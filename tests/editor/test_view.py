"""Searching the rows of a builder."""

from rollsheet.editor.view import search_score


def test_a_search_minds_accents_no_more_than_the_rosters_does():
    assert search_score("epee", "Épée") == search_score("sabre", "Sabre") == 4
    assert search_score("sword epee", "Épée", "Sword") == 1
    assert search_score("foil", "Épée", "Sword") == 0
