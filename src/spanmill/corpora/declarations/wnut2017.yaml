title: WNUT 2017
licence: CC BY 4.0
citation: Derczynski, Nichols, van Erp and Limsopatham (2017), https://aclanthology.org/W17-4418
note: Train has 3,394 sentences. The survey counts 2,395, as a reader does that misses one of its two
  kinds of sentence break.
labels: [corporation, creative-work, group, location, person, product]
descriptions:
  corporation: the name of a company
  creative-work: the title of a song, film, book, show or other work
  group: the name of a band, sports team or other organisation that is no company
  location: the name of a place, building or venue
  person: the name of a real or fictional person
  product: the name of a device, program, car or other product
expected:
  train: {sentences: 3394, tokens: 62730, entities: 1975}
  validation: {sentences: 1009, tokens: 15733, entities: 836}
  test: {sentences: 1287, tokens: 23394, entities: 1079}
files:
- name: wnut17train.conll
  split: train
  sha256: 731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5
  url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/wnut17train.conll
- name: emerging.dev.conll
  split: validation
  sha256: e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8
  url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.dev.conll
- name: emerging.test.annotated
  split: test
  sha256: 2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0
  url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/emerging.test.annotated
