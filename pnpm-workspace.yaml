packages:
  - packages/*
  - dialects/*
  - test

onlyBuiltDependencies:
  - better-sqlite3

ignoredBuiltDependencies:
  - esbuild
