"""`python -m regugraph`."""

from regugraph.cli.app import main

main()
