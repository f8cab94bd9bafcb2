title: Few-NERD
licence: CC BY-SA 4.0
citation: Ding et al. (2021), https://aclanthology.org/2021.acl-long.248
note: The supervised setting with its 66 fine types. The survey trained on a quarter of train.
labels: [art-broadcastprogram, art-film, art-music, art-other, art-painting, art-writtenart, building-airport,
  building-hospital, building-hotel, building-library, building-other, building-restaurant, building-sportsfacility,
  building-theater, event-attack/battle/war/militaryconflict, event-disaster, event-election, event-other,
  event-protest, event-sportsevent, location-GPE, location-bodiesofwater, location-island, location-mountain,
  location-other, location-park, location-road/railway/highway/transit, organization-company, organization-education,
  organization-government/governmentagency, organization-media/newspaper, organization-other, organization-politicalparty,
  organization-religion, organization-showorganization, organization-sportsleague, organization-sportsteam,
  other-astronomything, other-award, other-biologything, other-chemicalthing, other-currency, other-disease,
  other-educationaldegree, other-god, other-language, other-law, other-livingthing, other-medical, person-actor,
  person-artist/author, person-athlete, person-director, person-other, person-politician, person-scholar,
  person-soldier, product-airplane, product-car, product-food, product-game, product-other, product-ship,
  product-software, product-train, product-weapon]
descriptions:
  art-broadcastprogram: the title of a television or radio programme
  art-film: the title of a film
  art-music: the title of a song, album or other piece of music
  art-other: the title of another work of art, such as a sculpture or a dance
  art-painting: the title of a painting
  art-writtenart: the title of a book, play, poem or other written work
  building-airport: the name of an airport or air base
  building-hospital: the name of a hospital or clinic
  building-hotel: the name of a hotel or resort
  building-library: the name of a library or archive
  building-other: the name of another building, such as a museum, church or palace
  building-restaurant: the name of a restaurant, bar or cafe
  building-sportsfacility: the name of a stadium, arena or other sports ground
  building-theater: the name of a theatre, opera house or concert hall
  event-attack/battle/war/militaryconflict: the name of a war, battle, attack or military operation
  event-disaster: the name of a disaster, such as an earthquake, storm or accident
  event-election: the name of an election or referendum
  event-other: the name of another event, such as a festival or conference
  event-protest: the name of a protest, strike or uprising
  event-sportsevent: the name of a tournament, race or match
  location-GPE: the name of a country, state, city or other place with a government
  location-bodiesofwater: the name of a river, lake, sea or bay
  location-island: the name of an island, group of islands or peninsula
  location-mountain: the name of a mountain, range or glacier
  location-other: the name of another place, such as a region or valley
  location-park: the name of a park, garden or reserve
  location-road/railway/highway/transit: the name of a road, railway, bridge or transit line
  organization-company: the name of a business
  organization-education: the name of a school, college or university
  organization-government/governmentagency: the name of a government body, court or agency
  organization-media/newspaper: the name of a newspaper, magazine, broadcaster or news site
  organization-other: the name of another organisation, such as a society or military unit
  organization-politicalparty: the name of a political party
  organization-religion: the name of a religion, denomination or religious body
  organization-showorganization: the name of a band, orchestra or performing company
  organization-sportsleague: the name of a sports league or division
  organization-sportsteam: the name of a sports team or club
  other-astronomything: the name of a star, planet or other object in space
  other-award: the name of a prize, medal or honour
  other-biologything: a gene, protein, cell or other term of biology
  other-chemicalthing: a chemical element or compound
  other-currency: the name or sign of a currency
  other-disease: a disease or disorder
  other-educationaldegree: an academic degree or diploma
  other-god: the name of a god or other figure of worship
  other-language: the name of a language or dialect
  other-law: the name of a law, treaty or bill
  other-livingthing: a species or group of animals, plants or other organisms
  other-medical: a treatment, drug or field of medicine
  person-actor: the name of an actor
  person-artist/author: the name of a writer, musician, painter or other artist
  person-athlete: the name of someone who competes in a sport
  person-director: the name of a director of films or plays
  person-other: the name of a person whom no other type fits
  person-politician: the name of a politician or ruler
  person-scholar: the name of a scientist or other academic
  person-soldier: the name of a member of armed forces
  product-airplane: the name or model of an aircraft or spacecraft
  product-car: the make or model of a motor vehicle
  product-food: the name of a food or drink
  product-game: the title of a video, board or card game
  product-other: the name of another product, such as a device
  product-ship: the name or class of a ship
  product-software: the name of a program or operating system
  product-train: the name or class of a train or locomotive
  product-weapon: the name or model of a weapon
expected:
  train: {sentences: 131767}
  validation: {sentences: 18824}
  test: {sentences: 37648}
files:
- name: supervised/train-00000-of-00001.parquet
  split: train
  sha256: 6ccb192b1accd3d1754db2244d18ddf64040357fb5b9076a338ec421a72d7d61
  url: https://huggingface.co/datasets/DFKI-SLT/few-nerd/resolve/205f3e9c9f3577ea2561d43f2f62dc249ab92d5b/supervised/train-00000-of-00001.parquet
- name: supervised/validation-00000-of-00001.parquet
  split: validation
  sha256: d502de918f2a6510179e64bc8b7cfff4e28999188e308f8b0fe75bd71844da66
  url: https://huggingface.co/datasets/DFKI-SLT/few-nerd/resolve/205f3e9c9f3577ea2561d43f2f62dc249ab92d5b/supervised/validation-00000-of-00001.parquet
- name: supervised/test-00000-of-00001.parquet
  split: test
  sha256: b7ad746fcbeb68fcc235ba7142d7c3723ea2dc39930089e947284defecf300c6
  url: https://huggingface.co/datasets/DFKI-SLT/few-nerd/resolve/205f3e9c9f3577ea2561d43f2f62dc249ab92d5b/supervised/test-00000-of-00001.parquet
