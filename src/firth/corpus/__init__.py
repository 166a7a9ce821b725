"""The store, and looking things up in it."""
