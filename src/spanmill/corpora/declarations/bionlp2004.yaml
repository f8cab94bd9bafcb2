title: BioNLP 2004
licence: Annotations CC BY 3.0, (c) GENIA Project; abstracts under PubMed's terms
citation: Collier and Kim (2004), https://aclanthology.org/W04-1213
note: Validation is held out of train by abstract.
labels: [DNA, RNA, cell_line, cell_type, protein]
descriptions:
  DNA: a gene, promoter, binding site or other stretch of DNA
  RNA: an RNA molecule, such as a messenger RNA or transcript
  cell_line: a line or population of cells grown in a laboratory
  cell_type: a kind of cell as it occurs in the body
  protein: a protein, or a family, complex or part of proteins
expected:
  train: {sentences: 18546, tokens: 492551, entities: 51301}
  test: {sentences: 3856, tokens: 101039, entities: 8662}
validation_sentences: 1927
files:
- name: Genia4ERtask2.iob2
  split: train
  sha256: ba0d64663077e5d15313e7a653744ed9bda8d0b1437da47e2908e85c0980e0c9
  url: https://www.nactem.ac.uk/GENIA/current/Shared-tasks/JNLPBA/Train/Genia4ERtraining.tar.gz
  member: Genia4ERtask2.iob2
- name: Genia4EReval2.iob2
  split: test
  sha256: 4334602737eef0aa3a91c8d5b5122f23447baa85c276c27385f921cb228a1e7c
  url: https://www.nactem.ac.uk/GENIA/current/Shared-tasks/JNLPBA/Evaluation/Genia4ERtest.tar.gz
  member: Genia4EReval2.iob2
- name: LICENSE
  sha256: ec7ff63a1f9a81e2ee19d543098f99b0251ac0afbd4d54f8d6b04dcb5e84e902
  url: https://www.nactem.ac.uk/GENIA/current/Shared-tasks/JNLPBA/Evaluation/Genia4ERtest.tar.gz
  member: LICENSE
