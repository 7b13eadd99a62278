"""Ablation studies: from a short YAML file to trained runs, results and tables."""
