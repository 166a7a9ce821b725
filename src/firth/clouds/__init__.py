"""Token clouds: one vector for each occurrence of a word."""
