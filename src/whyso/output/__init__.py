"""Summaries as text, Markdown and JSON Lines."""
