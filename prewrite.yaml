# yaml-language-server: $schema=dist/policy.schema.json
complexity: { max: 20 }

# Imports point one way; docs/adr/0002-imports-point-one-way.md says why.
layers:
  hosts:
    paths: ['src/hosts/**']
    mayImport: [gate, mutation, rules, compiler, agents, data, support]
  gate:
    paths: ['src/engine/**']
    mayImport: [mutation, rules, compiler, agents, data, support]
  mutation:
    paths: ['src/mutation/**']
    mayImport: [rules, compiler, data, support]
  rules:
    paths: ['src/rules/**']
    mayImport: [compiler, agents, data, support]
  compiler:
    paths: ['src/syntax/**', 'src/project/**', 'src/checker/**']
    mayImport: [data, support]
  agents:
    paths: ['src/agents/**']
    mayImport: [data, support]
  data:
    paths: ['src/policy/**', 'src/files/**', 'src/data/**', 'src/verdict/**']
    mayImport: [support]
  support:
    paths: ['src/support/**']
    mayImport: []
