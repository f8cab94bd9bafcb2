title: MultiCoNER v2, validation as test
licence: CC BY-SA 4.0 (also published as CC BY 4.0)
citation: Fetahu et al. (2023), arXiv 2310.13213
note: 'A stand-in: the official validation split serves as test, and lacks its simulated noise. Not comparable
  with published MultiCoNER scores. Labelled automatically.'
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
