name: CI
on: [push, pull_request]
permissions:
  contents: read
env:
  # Where pip gets plcc, as in "plcc @ git+https://HOST/OWNER/plcc@COMMIT".
  # plcc is not published on PyPI, so the bare name would install someone else's package.
  PLCC_REQUIREMENT: $requirement
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install plcc
        run: pip install pytest "${PLCC_REQUIREMENT:?fill it in at the top of .github/workflows/ci.yml}"
      - run: plcc build main.lad
      - run: pytest --plc-engine fast,arm --plc-cov
