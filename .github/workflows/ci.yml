name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: Node ${{ matrix.node }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    env:
      CI: "true"
    # No services: the testkit starts the database servers with Testcontainers.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          # It would look for pnpm on the path, and setup runs pnpm through npm.
          package-manager-cache: false
      # Without Docker, SQL Server's tests would be skipped.
      - run: docker info
      # Tests that restart a server, or give it certificates, start their own from these programs.
      - name: Install PostgreSQL, MariaDB, PgBouncer and promtool
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends postgresql mariadb-server pgbouncer prometheus
          sudo systemctl disable --now prometheus
      # The testkit installs Temporal's server with it, and MySQL's programs.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run setup
      - run: npm run lint
      - run: npm test
