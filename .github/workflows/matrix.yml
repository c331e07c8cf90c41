# Records each device's cells on a machine that has it, and pushes the merged records as a branch.
name: matrix

# Never on pull requests: a self-hosted runner would run a stranger's code.
on:
  workflow_dispatch:
    inputs:
      gpu:
        description: Also record on the self-hosted runner labelled "gpu"
        type: boolean
        default: true

permissions:
  contents: read

jobs:
  record:
    name: ${{ matrix.devices }} ${{ matrix.shard }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      # Each cell belongs to one row, so no two rows write one record.
      matrix:
        include:
          - { runner: ubuntu-latest, devices: cpu, shard: 1/2 }
          - { runner: ubuntu-latest, devices: cpu, shard: 2/2 }
          - { runner: macos-latest, devices: "mps,metal", shard: 1/1 }
    env:
      DEVICES: ${{ matrix.devices }}
      SHARD: ${{ matrix.shard }}
      ARTIFACT: records-${{ strategy.job-index }}
    steps: &record
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: make .venv/.experiments rust
      # Only what this run writes is copied: an untouched record would overwrite a fresh one.
      - name: Record
        run: >-
          .venv/bin/asrun record --device "$DEVICES" --require "$DEVICES" --shard "$SHARD"
          --copy-to "$RUNNER_TEMP/records"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ${{ env.ARTIFACT }}
          path: ${{ runner.temp }}/records
          if-no-files-found: ignore

  # A job of its own, since a row of a matrix would wait a day for a runner that is not there.
  record-gpu:
    if: ${{ inputs.gpu }}
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 120
    env:
      DEVICES: cuda
      SHARD: 1/1
      ARTIFACT: records-gpu
    steps: *record

  merge:
    needs: [record, record-gpu]
    if: ${{ !cancelled() }} # one machine's failure loses no other's records
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/download-artifact@v5
        with:
          pattern: records-*
          path: experiments/records
          merge-multiple: true
      - name: Push the records that changed
        run: |
          git add experiments/records
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' \
            -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message 'Record on every machine'
          git push origin "HEAD:refs/heads/records/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
      - name: Check the claims against them
        run: make pages && .venv/bin/asrun status
