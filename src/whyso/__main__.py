"""`python -m whyso`."""

from whyso.cli import main

main()
