# The survey's ten corpora, with every system that two cores can afford. The cheapest run first.
title: Ten corpora on two cores
corpora: [fin, wnut2017, mit_restaurant, bc5cdr, ncbi_disease, conll2003, multiconer_dev, few_nerd_36, bionlp2004,
  ontonotes5]
taggers: [hmm, rules, opennlp, crf, spacy-sm, bilstm-cnn-crf, minilm, spacy-lg, distilbert-cased, bert-cased, roberta,
  flair-distilbert]
only:
  - taggers: [spacy-lg, distilbert-cased, bert-cased, roberta, flair-distilbert]
    corpora: [fin, wnut2017, mit_restaurant, bc5cdr, ncbi_disease, conll2003]
    why: those corpora have three times as many words as the other six, which is too much for two cores
settings:
  flair-distilbert: {like: flair}
