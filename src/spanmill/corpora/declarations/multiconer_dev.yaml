title: MultiCoNER v2, validation as test
licence: CC BY-SA 4.0 (also published as CC BY 4.0)
citation: Fetahu et al. (2023), arXiv 2310.13213
note: 'A stand-in: the official validation split serves as test, and lacks its simulated noise. Not comparable
  with published MultiCoNER scores. Labelled automatically.'
labels: [AerospaceManufacturer, AnatomicalStructure, ArtWork, Artist, Athlete, CarManufacturer, Cleric,
  Clothing, Disease, Drink, Facility, Food, HumanSettlement, MedicalProcedure, Medication/Vaccine, MusicalGRP,
  MusicalWork, ORG, OtherLOC, OtherPER, OtherPROD, Politician, PrivateCorp, PublicCorp, Scientist, Software,
  SportsGRP, SportsManager, Station, Symptom, Vehicle, VisualWork, WrittenWork]
expected:
  train: {sentences: 16778, tokens: 253011, entities: 25449}
  test: {sentences: 871, tokens: 13323, entities: 1296}
validation_sentences: 871
mirror: multiconer
files:
- name: en-train90.conll
  split: train
  sha256: 3d6daf85e8437aa2215dbeed117702ff3d702eb0df0dce84ef131cfd4eb4e1f2
  url: https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/en-train90.conll
- name: en-train10.conll
  split: train
  sha256: 4021ece91564a715e7a1b8141435af9da5267ad9854d208cdf8ad54d729e85fb
  url: https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/English/en-train10.conll
- name: en-dev.conll
  split: test
  sha256: cef0633da09ab2ee3386576818acad0aef47e124ca7c7ec557e18de6974326df
  url: https://raw.githubusercontent.com/OMGarad/MultiCoNER-2/5b6ae49e3abb18cb558c69f0dbe8e12757e778e4/multiconer-baseline/English/en-dev.conll
