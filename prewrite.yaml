# yaml-language-server: $schema=dist/policy.schema.json
complexity: { max: 20 }

# Imports point one way; docs/adr/0002-imports-point-one-way.md says why.
layers:
  hosts:
    paths: [src/hosts]
    mayImport: [engine, verdict, support]
  engine:
    paths: [src/engine]
    mayImport: [rule-list, rule-api, mutation, models, code, files, verdict, support]
  rule-list:
    paths: [src/rules/index.ts]
    mayImport:
      - agents-rules
      - complexity-rules
      - contracts-rules
      - decisions-rules
      - imports-rules
      - lost-code-rules
      - lint-rules
      - old-tests-rules
      - patterns-rules
      - protection-rules
      - secrets-rules
      - signature-rules
      - syntax-rules
      - types-rules
      - weakening-rules
      - rule-api
  agents-rules:
    paths: [src/rules/agents]
    mayImport: &below-a-family [rule-api, mutation, models, code, files, verdict, support]
  complexity-rules: { paths: [src/rules/complexity], mayImport: *below-a-family }
  contracts-rules: { paths: [src/rules/contracts], mayImport: *below-a-family }
  decisions-rules: { paths: [src/rules/decisions], mayImport: *below-a-family }
  imports-rules: { paths: [src/rules/imports], mayImport: *below-a-family }
  lost-code-rules: { paths: [src/rules/lost-code], mayImport: *below-a-family }
  lint-rules: { paths: [src/rules/lint], mayImport: *below-a-family }
  old-tests-rules: { paths: [src/rules/old-tests], mayImport: *below-a-family }
  patterns-rules: { paths: [src/rules/patterns], mayImport: *below-a-family }
  protection-rules: { paths: [src/rules/protection], mayImport: *below-a-family }
  secrets-rules: { paths: [src/rules/secrets], mayImport: *below-a-family }
  signature-rules: { paths: [src/rules/signature], mayImport: *below-a-family }
  syntax-rules: { paths: [src/rules/syntax], mayImport: *below-a-family }
  types-rules: { paths: [src/rules/types], mayImport: *below-a-family }
  weakening-rules: { paths: [src/rules/weakening], mayImport: *below-a-family }
  rule-api:
    paths: [src/rules]
    mayImport: [mutation, code, files, verdict, support]
  mutation:
    paths: [src/mutation]
    mayImport: [code, files, verdict, support]
  models:
    paths: [src/api, src/agents, src/decisions]
    mayImport: [code, files, verdict, support]
  code:
    paths: [src/syntax, src/project, src/checker]
    mayImport: [files, verdict, support]
  files:
    paths: [src/files, src/data, src/policy]
    mayImport: [verdict, support]
  verdict:
    paths: [src/verdict]
    mayImport: [support]
  support:
    paths: [src/support]
