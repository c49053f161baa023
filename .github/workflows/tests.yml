# Apart from site.yml, so that a failing test never keeps a course from being published: some tests
# read the lectures, which an instructor is free to delete.
name: Tests

on:
  push:
    branches-ignore: [gh-pages]
    paths: [src/**, tests/**, course, environment.yml, package.json, pyproject.toml, .github/**]
  pull_request:
    paths: [src/**, tests/**, course, environment.yml, package.json, pyproject.toml, .github/**]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    if: ${{ !github.event.repository.fork || github.event_name == 'workflow_dispatch' }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - run: ./course test
      - run: ./course test -m long
