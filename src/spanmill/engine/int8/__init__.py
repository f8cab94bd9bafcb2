"""BERT and its kin in 8 bits on ONNX Runtime. Running an export needs neither torch nor transformers."""
