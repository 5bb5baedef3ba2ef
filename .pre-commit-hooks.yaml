- id: prewrite
  name: prewrite
  description: Judge the staged change with a copy of prewrite that pre-commit installs.
  entry: prewrite check --staged
  language: node
  pass_filenames: false
  always_run: true

- id: prewrite-installed
  name: prewrite
  description: Judge the staged change with the project's own copy of prewrite.
  entry: node node_modules/prewrite/dist/bin.js check --staged
  language: system
  pass_filenames: false
  always_run: true
