/** One sentence for each term. They are shown where the term appears, and on the help page. */
export const GLOSSARY = {
  token: "One occurrence of the word in the corpus, drawn as one dot.",
  cloud: "A plot in which tokens with similar contexts lie close together; its axes mean nothing.",
  cluster: "A group of similar tokens: usually one pattern of use, and not always one sense.",
  "suggested sense":
    "Tokens that the sense model finds to mean the same, named by near-synonyms from the corpus. It is a draft: read the lines.",
  noise: "Tokens that belong to no cluster, because too few others are close to them.",
  lost: "Tokens that a model cannot place, because it keeps none of their context words.",
  "context word": "A word near the token that a model uses to describe it.",
  model: "One recipe for choosing context words and comparing them; each gives its own cloud.",
  "recommended model":
    "The sense model; without it, a count model that looks at topic and word order.",
  grid: "All the models that come from combining a few choices, such as window and word class.",
  medoid: "The most typical model of a group of similar models; reading it stands for them all.",
  group: "A set of models that arrange the tokens in much the same way.",
  stress: "How much a flat map distorts the real distances: under 0.1 is faithful, over 0.2 rough.",
  "model distance": "How differently two models arrange the same tokens; 0 means identically.",
  probability: "How central a token is in its cluster, from 0 at the edge towards 1 at the core.",
  eps: "How far a token is from dense company; the lower, the denser its neighbourhood.",
  minPts: "The smallest number of tokens that can form a cluster.",
  perplexity: "Roughly how many neighbours of each token t-SNE tries to keep close.",
  projection: "The method that flattens distances into a plot; it never changes the clusters.",
  seed: "The number that fixes every random choice, so that the same study can be made again.",
  layer: "What counts as one word: a lemma with its tag, a lemma, a stem, or a spelling.",
  subcorpus: "The documents to sample from, chosen by their metadata.",
  PMI: "How much more often two words occur together than chance predicts, as a logarithm.",
  recall: "The share of a cluster's tokens that have the context word.",
  precision: "The share of the tokens with the context word that are in the cluster.",
  relevant: "A context word that covers much of a cluster, or occurs mostly in it.",
  "cosine distance":
    "How unlike two vectors are: 0 for the same direction, 1 for nothing in common.",
  similarity: "The cosine of two vectors: 1 for the same direction, 0 for nothing in common.",
  selected: "How many of the selected tokens have the word.",
  counts: "How many selected tokens have the word, and after the slash how many others do.",
  "cue validity": "The share of the tokens with this word that are selected.",
  ΔP: "How much likelier a token is to be selected if it has this word than if it lacks it.",
  "odds ratio":
    "The odds of the word in the selection over its odds elsewhere, each count plus 0.5.",
  Fisher:
    "−log10 of Fisher's exact p, negative if the word is rare. It ranks the words, and is no test of a selection made by eye.",
  base: "The kind of model: by a window, a syntactic path or relation, position, consensus or a transformer.",
  window: "How many words to the left and to the right are looked at.",
  bound: "Whether the window stops at the edge of the sentence.",
  word_class: "Which words count as context: only content words (lex), or all.",
  path: "How many steps away in the syntactic tree a context word may be.",
  relation: "Which set of syntactic relations links a context word to the target.",
  ppmi: "Whether association with the target is ignored, selects context words, or also weights them.",
  length:
    "How many common words describe each context word; FOC uses the context words themselves.",
  pool: "Which words may describe a context word: all, or nouns, adjectives and verbs (nav).",
  "minimum count": "How often a word must occur in the corpus to be a context word.",
  clustering:
    "Coarse gives fewer senses and fine more; groups are a handful that cover the cloud; HDBSCAN finds dense spots.",
  pattern: "A dense spot inside a group, usually one collocation or construction.",
  "nearest cluster": "A token’s cluster or, for noise, the one that it is closest to.",
  positional: "Which word vectors the position-aware models use: SVD or word2vec.",
  transformer:
    "What reads the lines: auto is Firth’s sense model, none gives patterns from counts, or name a model on Hugging Face.",
  stratify: "Groups of documents that each give as many tokens to the sample.",
  "one document":
    "Three quarters of this cluster come from one text, so it may be that text’s topic.",
  boilerplate: "At least half of this cluster is repeated sentences.",
  across_models:
    "The share of the grid’s models in which a token’s neighbours are of its own cluster.",
  across_resamples:
    "How much of a cluster is found again in other draws of the sample; from 75% it is stable.",
  sense: "A meaning that you have named, by labelling some of its tokens.",
  suggestion:
    "The sense that Firth would give a token, judging by your labels; it is never saved as a label.",
  kappa: "Agreement beyond chance: 1 is perfect, and 0 is what guessing gives.",
  "adjusted Rand":
    "Whether two sets of labels divide the tokens alike, whatever their names: 1 if they do.",
  interval: "Where the value would probably lie with other documents of the same kind.",
  "change score":
    "How much the uses changed, beyond chance and the drift of ordinary words: about 0 to 1.",
  excess: "How much the uses differ between two groups, beyond what chance gives.",
  distance: "The mean cosine distance between a token of one group and a token of the other.",
  p: "How often chance alone would give so large a difference; under 0.05 is the usual bar.",
  q: "The share of chance findings to expect among all the words that do at least this well.",
  clarity: "How much more the tokens form groups than shuffled contexts do: from 0 to 1.",
  dp: "Gries’s dispersion: 0 if a word is spread like the text itself, towards 1 if it crowds in a small part.",
  logdice:
    "How exclusively two words go together; 14 is the most, and it does not depend on the corpus’s size.",
  pmi: "How much more often two words occur together than chance predicts; point at a value for its formula.",
  lik: "G², the log-likelihood ratio. It ranks collocates; as a test it is too sure, since one text may repeat a phrase.",
  tscore: "How far the count exceeds chance, in standard errors; it favours frequent pairs.",
  log2_ratio:
    "How many doublings more frequent a word is in the first group; a count of 0 is taken as 0.5.",
  g2_four_cell:
    "G² over all four cells of the table. It takes every token for fresh evidence, so go by q instead.",
  verdict: "A word is a keyword if its q is under 0.05, which takes several texts in each group.",
  favours: "The group that uses the word more, for its size.",
  p_from:
    "Whether p is that of the test’s formula, or of dealing whole texts to the groups at random.",
  tested_on:
    "What was held out from learning. “Another president” means that no text by the same one was learned from.",
  ttr: "Different words divided by words, in samples of equal size.",
  mattr: "The share of different words in a moving window of 100.",
  mtld: "How many words it takes for the share of different ones to fall to 0.72.",
  yule_k: "How much words are repeated: the higher, the less varied.",
  baayen_p: "Words that occur once, divided by words: the chance that the next one is new.",
  communality: "The share of a word’s variation that the factors account for.",
  baseline: "The accuracy of always guessing the commonest label.",
  Cumulus: "A tight, well-separated cluster, typically around one strong collocation.",
  Stratocumulus: "A fairly clear cluster, typically around several similar context words.",
  Cirrus: "A thin, scattered cluster that deserves caution.",
  Cumulonimbus: "A huge cluster, with at least half of the tokens.",
  Cirrostratus: "The veil of tokens that are in no cluster.",
  Hail: "Nine or more tokens that this model cannot tell apart at all.",
  repetition: "The same sentence occurs three times or more, as in boilerplate or copied text.",
} as const;

export const explanationOf = (term: string): string | undefined =>
  Object.hasOwn(GLOSSARY, term) ? GLOSSARY[term as keyof typeof GLOSSARY] : undefined;
