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
descriptions:
  art_broadcastprogram: the title of a television or radio programme
  art_film: the title of a film
  art_other: the title of another work of art, such as a sculpture or a dance
  building_airport: the name of an airport or air base
  building_hotel: the name of a hotel or resort
  building_restaurant: the name of a restaurant, bar or cafe
  building_sportsfacility: the name of a stadium, arena or other sports ground
  event_attack/battle/war/militaryconflict: the name of a war, battle, attack or military operation
  event_disaster: the name of a disaster, such as an earthquake, storm or accident
  event_protest: the name of a protest, strike or uprising
  location_GPE: the name of a country, state, city or other place with a government
  location_island: the name of an island, group of islands or peninsula
  location_mountain: the name of a mountain, range or glacier
  location_road/railway/highway/transit: the name of a road, railway, bridge or transit line
  organization_company: the name of a business
  organization_education: the name of a school, college or university
  organization_media/newspaper: the name of a newspaper, magazine, broadcaster or news site
  organization_other: the name of another organisation, such as a society or military unit
  organization_sportsleague: the name of a sports league or division
  organization_sportsteam: the name of a sports team or club
  other_astronomything: the name of a star, planet or other object in space
  other_award: the name of a prize, medal or honour
  other_biologything: a gene, protein, cell or other term of biology
  other_disease: a disease or disorder
  other_god: the name of a god or other figure of worship
  other_language: the name of a language or dialect
  other_law: the name of a law, treaty or bill
  person_artist/author: the name of a writer, musician, painter or other artist
  person_director: the name of a director of films or plays
  person_politician: the name of a politician or ruler
  person_soldier: the name of a member of armed forces
  product_airplane: the name or model of an aircraft or spacecraft
  product_food: the name of a food or drink
  product_other: the name of another product, such as a device
  product_ship: the name or class of a ship
  product_software: the name of a program or operating system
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
