"""The stages of dvc.yaml. Each module has a plain function `run`: files in, files out."""

CORPUS_STAGES = ("fetch", "normalize", "validate")
CELL_STAGES = ("train", "predict", "score", "speed")
LISTED_STAGES = {"transfer": "transfers", "ensemble": "ensembles", "tag": "archives"}  # in params.yaml
STAGES = ("stamp", *CORPUS_STAGES, *CELL_STAGES, *LISTED_STAGES, "report")
