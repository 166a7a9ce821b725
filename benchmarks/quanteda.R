# Prints the median seconds of quanteda's 4-4 co-occurrence count, and of each concordance.
# Arguments: file, threads, words.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(quanteda))
quanteda_options(threads = as.integer(arguments[2]))
words <- tokens_tolower(tokens(readLines(arguments[1], encoding = "UTF-8")))
times <- replicate(3, system.time(fcm(words, context = "window", window = 4))[["elapsed"]])
cat(median(times), "")
for (word in arguments[-(1:2)]) {
  cat(median(replicate(3, system.time(kwic(words, word, valuetype = "fixed"))[["elapsed"]])), "")
}
