name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # The lab tests boot Debian's kernel and make network namespaces.
      image: buildpack-deps:bookworm
      options: --privileged --init --shm-size 4g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The compatibility tests build the released commits.
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Give the checkout to root, or git will not clone it
        run: chown -R root .
      - run: .ci/run

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - run: tests/lab/portable-tests mvn
        shell: bash
