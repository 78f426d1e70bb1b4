"""Files, frames and lists to reviews."""
