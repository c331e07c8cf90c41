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
      mac:
        description: Also record on a self-hosted Mac with Apple silicon
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  record:
    name: ${{ matrix.devices }} ${{ matrix.shard }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      # Each cell belongs to one row, so no two rows write one record.
      matrix:
        include:
          - { devices: cpu, shard: 1/2 }
          - { devices: cpu, shard: 2/2 }
    env:
      DEVICES: ${{ matrix.devices }}
      SHARD: ${{ matrix.shard }}
      ARTIFACT: records-${{ strategy.job-index }}
    steps: &record
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make .venv/.experiments rust
      # Only what this run writes is copied: an untouched record would overwrite a fresh one.
      - name: Record
        run: >-
          .venv/bin/asrun record --device "$DEVICES" --require "$DEVICES" --shard "$SHARD"
          --copy-to "$RUNNER_TEMP/records"
      - uses: actions/upload-artifact@v7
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

  # GitHub's own Macs are virtual machines, on which MPS gives wrong results.
  record-mac:
    if: ${{ inputs.mac }}
    runs-on: [self-hosted, macOS, ARM64]
    timeout-minutes: 120
    env:
      DEVICES: mps,metal
      SHARD: 1/1
      ARTIFACT: records-mac
    steps: *record

  merge:
    needs: [record, record-gpu, record-mac]
    if: ${{ !cancelled() }} # one machine's failure loses no other's records
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/download-artifact@v8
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
