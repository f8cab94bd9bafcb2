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
