"""Searching the rows of a builder."""

from rollsheet.editor.view import closeness


def test_a_search_minds_accents_no_more_than_the_rosters_does():
    assert closeness("epee", "Épée") == closeness("sabre", "Sabre") == 4
    assert closeness("sword epee", "Épée", "Sword") == 1
    assert closeness("foil", "Épée", "Sword") == 0
