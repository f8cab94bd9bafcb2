study:
  name: ready-made
  title: Ready-made models on CoNLL-2003 and WikiAnn
  alpha: 0.05
training:
  seeds:
  - 1
  threads: 1
corpora:
  conll2003: {}
  wikiann: {}
taggers:
  bert-base-ner:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
  en-core-web-md:
    family: spacy
    pipeline: en_core_web_md
    labels:
      PERSON: PER
      GPE: LOC
      FAC: LOC
      NORP: MISC
      LANGUAGE: MISC
      EVENT: MISC
      PRODUCT: MISC
      WORK_OF_ART: MISC
      LAW: MISC
  en-core-web-lg:
    family: spacy
    pipeline: en_core_web_lg
    labels:
      PERSON: PER
      GPE: LOC
      FAC: LOC
      NORP: MISC
      LANGUAGE: MISC
      EVENT: MISC
      PRODUCT: MISC
      WORK_OF_ART: MISC
      LAW: MISC
  nltk:
    family: nltk
    labels:
      PERSON: PER
      ORGANIZATION: ORG
      GPE: LOC
      GSP: LOC
      LOCATION: LOC
      FACILITY: LOC
cells:
  conll2003-bert-base-ner:
    corpus: conll2003
    tagger: bert-base-ner
  wikiann-bert-base-ner:
    corpus: wikiann
    tagger: bert-base-ner
  conll2003-en-core-web-md:
    corpus: conll2003
    tagger: en-core-web-md
  wikiann-en-core-web-md:
    corpus: wikiann
    tagger: en-core-web-md
  conll2003-en-core-web-lg:
    corpus: conll2003
    tagger: en-core-web-lg
  wikiann-en-core-web-lg:
    corpus: wikiann
    tagger: en-core-web-lg
  conll2003-nltk:
    corpus: conll2003
    tagger: nltk
  wikiann-nltk:
    corpus: wikiann
    tagger: nltk
transfers: {}
ensembles: {}
