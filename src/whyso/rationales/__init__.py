"""Candidate sets to quotes (RATION, section 4.2)."""
