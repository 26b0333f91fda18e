name: checks

on:
  push:
    branches: [main]
  pull_request:
  schedule: # New releases of formulaic, nbconvert and nbclient can change parts that we lean on.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  pip:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome # The runner has it; Ubuntu's chromium is a snap.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11" # the oldest that islcv supports
      - run: bash .ci/run

  conda:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run conda
        shell: bash -el {0}

  # The README's commands, as typed there.
  laptops:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, shell: powershell } # Windows PowerShell 5.1
          - { os: macos-latest, shell: bash }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install uv
      - run: python -m uv run islcv init course
      - run: python -m uv run jupyter execute course/01-why-hold-out-data.ipynb
      - run: python -m uv run --extra test pytest -n auto
