title: Few-NERD, 36-type stand-in
licence: CC BY-SA 4.0
citation: Ding et al. (2021), https://aclanthology.org/2021.acl-long.248
note: 'A stand-in: two slices of the INTER training set, in which entities of the other 30 types are unlabelled.
  Not comparable with published Few-NERD scores.'
labels: [art_broadcastprogram, art_film, art_other, building_airport, building_hotel, building_restaurant,
  building_sportsfacility, event_attack/battle/war/militaryconflict, event_disaster, event_protest, location_GPE,
  location_island, location_mountain, location_road/railway/highway/transit, organization_company, organization_education,
  organization_media/newspaper, organization_other, organization_sportsleague, organization_sportsteam,
  other_astronomything, other_award, other_biologything, other_disease, other_god, other_language, other_law,
  person_artist/author, person_director, person_politician, person_soldier, product_airplane, product_food,
  product_other, product_ship, product_software]
expected:
  train: {sentences: 11710, tokens: 312919, entities: 27797}
  test: {sentences: 13012, tokens: 345620, entities: 30608}
mirror: few_nerd
files:
- name: inter_bio/dev.txt
  split: train
  sha256: 79c5e0f708ea4fd8ca70caed0504c7b49e02f82f9c2dd5ebb4a5f701f6681767
  url: https://raw.githubusercontent.com/antonioloison/structshot/e5549d081eee8bc7d452074228e038135aa86f5f/data/fewnerd/dev.txt
- name: inter_bio/test.txt
  split: test
  sha256: fa426070828fdadfb70bbd1647ed3c96931bf225760ecc2cf580428cb847f80d
  url: https://raw.githubusercontent.com/antonioloison/structshot/e5549d081eee8bc7d452074228e038135aa86f5f/data/fewnerd/test.txt
