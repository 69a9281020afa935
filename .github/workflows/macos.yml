name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the locked dependencies
        run: python -m pip install --only-binary ":all:" --requirement requirements.lock
      - name: Install Daimon
        run: python -m pip install --no-deps --editable .
      - name: Make room for the stage
        run: python tests/macos/display.py
      # This fails, and names the program, if the runner's image lacks a permission.
      - name: Check the permissions
        run: daimon doctor --self-test --report doctor.json
      - name: Keep the doctor's report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: doctor-${{ matrix.runner }}
          path: doctor.json
      - name: Drive TextEdit
        run: python -m pytest --rig macos tests/stock
      - name: Test
        if: ${{ !cancelled() }}
        run: python -m pytest --rig macos tests/conformance
