"""Documents as vectors: their matrices, and the models made of those."""
