"""Statistics of a corpus."""
