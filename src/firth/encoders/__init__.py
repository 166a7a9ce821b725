"""Neural encoders, which give a word in its line a vector. They know nothing of corpora."""
