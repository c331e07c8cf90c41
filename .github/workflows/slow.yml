# Runs the cells that take too long for every change: the parts of `make check-slow`.
name: slow

on:
  schedule:
    - cron: "23 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The records are from Debian 12, and another Mesa may compute other results.
    container: python:3.11-bookworm
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        part: [check-processors, check-wgpu, check-next, check-search, check-speed, check-release]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The checkout belongs to another user than the container's, and asrun asks git about it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install rustup
        shell: bash
        run: |
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: make ${{ matrix.part }}
