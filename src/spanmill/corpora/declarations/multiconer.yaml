title: MultiCoNER v2
licence: CC BY-SA 4.0 (also published as CC BY 4.0)
citation: Fetahu et al. (2023), arXiv 2310.13213
note: English. Labelled automatically; the test split has simulated noise.
labels: [AerospaceManufacturer, AnatomicalStructure, ArtWork, Artist, Athlete, CarManufacturer, Cleric,
  Clothing, Disease, Drink, Facility, Food, HumanSettlement, MedicalProcedure, Medication/Vaccine, MusicalGRP,
  MusicalWork, ORG, OtherLOC, OtherPER, OtherPROD, Politician, PrivateCorp, PublicCorp, Scientist, Software,
  SportsGRP, SportsManager, Station, Symptom, Vehicle, VisualWork, WrittenWork]
expected:
  train: {sentences: 16778, tokens: 253011, entities: 25449}
  validation: {sentences: 871, tokens: 13323, entities: 1296}
  test: {sentences: 249980}
files:
- name: en_train.conll
  split: train
  sha256: 1e1af77f95e92aa287c40feb7c10b384192c8ff026c916114a54713f331138ea
  url: https://huggingface.co/datasets/MultiCoNER/multiconer_v2/resolve/4be2d62c912977ee26ed14d2553a4fe17ca3d980/EN-English/en_train.conll
- name: en_dev.conll
  split: validation
  sha256: cef0633da09ab2ee3386576818acad0aef47e124ca7c7ec557e18de6974326df
  url: https://huggingface.co/datasets/MultiCoNER/multiconer_v2/resolve/4be2d62c912977ee26ed14d2553a4fe17ca3d980/EN-English/en_dev.conll
- name: en_test.conll
  split: test
  sha256: 67ff1545244c757c2d56edb50eb5afd0d9bd8bdd877ea719a3a1e5932f5d7d77
  url: https://huggingface.co/datasets/MultiCoNER/multiconer_v2/resolve/4be2d62c912977ee26ed14d2553a4fe17ca3d980/EN-English/en_test.conll
