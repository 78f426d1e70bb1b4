"""Mentions to counted opinions (RATION, section 4.1)."""
