"""What the CRF and the other classical families share: features, linear models and their files."""
