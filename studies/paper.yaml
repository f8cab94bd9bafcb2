# Table 5 of Keraghel, Morbieu and Nadif (2024), with its grids. docs/protocol.md says what it needs.
title: The survey's eleven systems on its ten corpora
alpha: 0.1
corpora: [conll2003, ontonotes5, wnut2017, fin, bionlp2004, ncbi_disease, bc5cdr, mit_restaurant, few_nerd, multiconer]
taggers: [opennlp, corenlp, flair, spacy-sm, spacy-lg, spacy-roberta, xlm-roberta-large, distilbert-cased,
  bert-uncased, bert-cased, llm]
entries:
  few_nerd: {train_sentences: 32941}
settings:
  flair:
    embeddings: ["vectors:glove", "flair:news-forward", "flair:news-backward"]
    batch_size: 32
    epochs: 100
    grid: {hidden_size: [64, 128, 256], learning_rate: [0.05, 0.1, 0.15, 0.2]}
  xlm-roberta-large: &fine-tuning
    epochs: 10
    patience: 10
    frozen_layers: 0
    train_embeddings: true
    grid: {learning_rate: [0.001, 0.0001, 0.00001], max_grad_norm: [1.0, null]}
  distilbert-cased: *fine-tuning
  bert-uncased: *fine-tuning
  bert-cased: *fine-tuning
  llm: {shots: 5}  # add the `model` that your endpoint serves
