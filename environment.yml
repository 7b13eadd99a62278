# conda env create -f environment.yml. The dependencies are those of pyproject.toml.
name: sirr-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.13
  - pip
  - pip:
      - --editable .[dev]
