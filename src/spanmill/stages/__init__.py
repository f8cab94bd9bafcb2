"""The stages of dvc.yaml. Each module has a plain function `run`: files in, files out."""

CORPUS_STAGES = ("fetch", "normalize", "validate")
CELL_STAGES = ("train", "predict", "score", "speed")
STAGES = ("stamp", *CORPUS_STAGES, *CELL_STAGES, "report", "tag")
