# Prints the median seconds of quanteda's 4-4 co-occurrence count. Arguments: file, threads.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(quanteda))
quanteda_options(threads = as.integer(arguments[2]))
words <- tokens_tolower(tokens(readLines(arguments[1], encoding = "UTF-8")))
times <- replicate(3, system.time(fcm(words, context = "window", window = 4))[["elapsed"]])
cat(median(times))
