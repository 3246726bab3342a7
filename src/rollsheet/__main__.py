"""`python -m rollsheet`."""

from rollsheet.cli.main import main

main()
