name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    name: ${{ matrix.job }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # The jobs of .ci/run.
        job: [quick, tests, targets, members, bevy]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # .ci/released needs the released commit.
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry/cache
            ~/.cargo/registry/index
            ~/.cache/sectorgrid
            target/ci
          key: ${{ matrix.job }}-${{ hashFiles('Cargo.*', 'integrations/bevy/Cargo.*', 'tests/fuzz/Cargo.*', '.ci/*', '.github/workflows/ci.yml') }}
      - uses: actions/setup-node@v7
        if: matrix.job == 'targets'
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
        if: matrix.job == 'targets'
        with:
          init-shell: none
      # A fixed release, so that a new lint does not fail old code.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      # There is no outside data here, so the examples run only on our own inputs.
      - run: bash .ci/run ${{ matrix.job }}
