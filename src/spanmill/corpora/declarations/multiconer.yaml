title: MultiCoNER v2
licence: CC BY-SA 4.0 (also published as CC BY 4.0)
citation: Fetahu et al. (2023), arXiv 2310.13213
note: English. Labelled automatically; the test split has simulated noise.
labels: [AerospaceManufacturer, AnatomicalStructure, ArtWork, Artist, Athlete, CarManufacturer, Cleric,
  Clothing, Disease, Drink, Facility, Food, HumanSettlement, MedicalProcedure, Medication/Vaccine, MusicalGRP,
  MusicalWork, ORG, OtherLOC, OtherPER, OtherPROD, Politician, PrivateCorp, PublicCorp, Scientist, Software,
  SportsGRP, SportsManager, Station, Symptom, Vehicle, VisualWork, WrittenWork]
descriptions:
  AerospaceManufacturer: the name of a maker of aircraft or spacecraft
  AnatomicalStructure: a part of the body
  ArtWork: the title of a painting, sculpture or similar work
  Artist: the name of an actor, musician, writer or other artist
  Athlete: the name of someone who competes in a sport
  CarManufacturer: the name of a maker of motor vehicles
  Cleric: the name of a priest or other religious leader
  Clothing: a garment or other thing to wear
  Disease: a disease or disorder
  Drink: a kind or brand of drink
  Facility: the name of a building or site, such as a stadium or museum
  Food: a food or dish
  HumanSettlement: the name of a village, city, state or country
  MedicalProcedure: a medical test, operation or therapy
  Medication/Vaccine: a drug or vaccine
  MusicalGRP: the name of a band, choir or orchestra
  MusicalWork: the title of a song, album or other piece of music
  ORG: the name of an organisation that no other type fits
  OtherLOC: the name of a place that no other type fits
  OtherPER: the name of a person whom no other type fits
  OtherPROD: a product that no other type fits
  Politician: the name of a politician or ruler
  PrivateCorp: the name of a privately held company
  PublicCorp: the name of a company whose shares are traded
  Scientist: the name of a scientist
  Software: the name of a program, video game or online service
  SportsGRP: the name of a sports team, club or league
  SportsManager: the name of a coach or manager in a sport
  Station: the name of a station or airport
  Symptom: a sign of illness
  Vehicle: a kind or model of car, ship, aircraft or other vehicle
  VisualWork: the title of a film or television programme
  WrittenWork: the title of a book, newspaper or other written work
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
