name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    runs-on: windows-latest
    timeout-minutes: 30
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
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - name: Try each capability
        run: daimon doctor --self-test --report doctor.json
      - name: Keep the doctor's report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: doctor-windows
          path: doctor.json
      - name: Drive Notepad
        if: ${{ !cancelled() }}
        run: python -m pytest -p no:faulthandler --rig windows tests/stock
      - name: Test
        if: ${{ !cancelled() }}
        run: python -m pytest -p no:faulthandler --rig windows tests/windows tests/conformance tests/unit
