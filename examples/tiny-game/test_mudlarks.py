from rollsheet.conformance import Conformance


class TestMudlarks(Conformance):
    game = "mudlarks"
