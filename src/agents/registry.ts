import { type LocatedYaml, readYaml, type Word, type YamlEntry } from '../data/located-yaml.js';
import { once } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { RegistryError } from './errors.js';

export const REGISTRY_FOLDER = '.agent-ops/registry';

/** Blocked whatever the registry says. */
export const ALWAYS_BLOCKED: readonly string[] = [
  'direct_email_send',
  'direct_social_post',
  'read_all_secrets',
  'production_delete',
  'trading_execute',
];

/** The channels that every registry must govern, and the least evidence for each. */
export const MANDATORY_CHANNELS: Readonly<Record<string, readonly string[]>> = {
  email_send: [
    'approval_id',
    'approved_by',
    'approved_at',
    'recipient',
    'evidence_ref',
    'audit_log',
    'failure_path',
  ],
  social_post: [
    'approval_id',
    'approved_by',
    'approved_at',
    'platform',
    'content_hash',
    'evidence_ref',
    'audit_log',
  ],
  production_deploy: [
    'change_summary',
    'tests_passed',
    'security_review',
    'rollback_plan',
    'approver',
    'deploy_log',
  ],
};

/** An agent's tools or callees, or a channel's evidence fields, each with its line. */
export interface NameList {
  readonly line: number;
  readonly names: ReadonlyMap<string, number>;
}

export interface Table {
  readonly path: string;
  readonly rows: ReadonlyMap<string, NameList>;
}

export interface ToolTable extends Table {
  readonly blocked: ReadonlySet<string>;
}

/** Each file is read on first use, and throws a `RegistryError` if it is missing or malformed. */
export interface Registry {
  readonly tools: () => ToolTable;
  readonly calls: () => Table;
  readonly channels: () => Table;
}

type Read = (path: string) => string | undefined;

/** One file of the registry. */
class RegistryFile {
  readonly path: string;
  readonly top: readonly YamlEntry[];
  readonly #yaml: LocatedYaml;

  constructor(read: Read, name: string) {
    const paths = [`${REGISTRY_FOLDER}/${name}.yaml`, `${REGISTRY_FOLDER}/${name}.example.yaml`] as const;
    const found = paths.find((path) => read(path) !== undefined);
    this.path = found ?? paths[0];
    if (!found) this.#fail(1, 'The file is missing. `prewrite agents init` writes a starter.');
    this.#yaml = readYaml(plainText(read(found) ?? ''));
    const { fault, root } = this.#yaml;
    if (fault) this.#fail(fault.line, `The file is not valid YAML: ${fault.text}`);
    this.top = this.entries({ key: { text: name, line: 1 }, value: root });
  }

  entries({ key, value }: YamlEntry): YamlEntry[] {
    return this.#yaml.entries(value) ?? this.#fail(key.line, `'${key.text}' must be a mapping.`);
  }

  names({ key, value }: YamlEntry): Word[] {
    return this.#yaml.words(value) ?? this.#fail(key.line, `'${key.text}' must be a list of names.`);
  }

  /** Reads entries of the form `name: { field: [...] }`. */
  table(entries: readonly YamlEntry[], field: string): Table {
    const rows = entries.map((row): [string, NameList] => {
      const list =
        this.entries(row).find(({ key }) => key.text === field) ??
        this.#fail(row.key.line, `'${row.key.text}' has no '${field}' list.`);
      const names = new Map(this.names(list).map(({ text, line }) => [text, line]));
      return [row.key.text, { line: row.key.line, names }];
    });
    return { path: this.path, rows: new Map(rows) };
  }

  #fail(line: number, fault: string): never {
    throw new RegistryError(this.path, line, fault);
  }
}

function agentsIn(file: RegistryFile): YamlEntry[] {
  return file.top.filter(({ key }) => key.text !== 'blocked_tools' && key.text !== 'version');
}

export function readRegistry(read: Read): Registry {
  return {
    tools: once(() => {
      const file = new RegistryFile(read, 'tool-acl');
      const listed = file.top
        .filter(({ key }) => key.text === 'blocked_tools')
        .flatMap((list) => file.names(list));
      const blocked = new Set([...ALWAYS_BLOCKED, ...listed.map(({ text }) => text)]);
      return { ...file.table(agentsIn(file), 'tools'), blocked };
    }),
    calls: once(() => {
      const file = new RegistryFile(read, 'call-graph');
      return file.table(agentsIn(file), 'can_call');
    }),
    channels: once(() => {
      const file = new RegistryFile(read, 'governed-channels');
      const channels = file.top.find(({ key }) => key.text === 'governed_channels');
      if (!channels) throw new RegistryError(file.path, 1, "The file has no 'governed_channels' key.");
      return file.table(file.entries(channels), 'requires');
    }),
  };
}
