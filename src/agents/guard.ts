import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../support/decode.js';
import { ArgumentError, messageOf } from '../support/errors.js';
import { callDenial, evidenceDenial, toolDenial } from './denials.js';
import { type Denial, PolicyDenied, RegistryError } from './errors.js';
import { readRegistry, type Registry } from './registry.js';

/** Holds a runner's agents to the registry in `.agent-ops/`. Each check throws a `PolicyDenied`, or returns. */
export class AgentGuard {
  readonly #registry: Registry;

  /** Reads the registry once. Throws a `RegistryError` if one of its files is missing or malformed. */
  constructor(root: string) {
    if (typeof root !== 'string')
      throw new ArgumentError('AgentGuard needs the folder that holds .agent-ops.');
    this.#registry = readRegistry((path) => readIfPresent(root, path));
    this.#registry.tools();
    this.#registry.calls();
    this.#registry.channels();
  }

  assertToolAllowed(agent: string, tool: string): void {
    refuse(toolDenial(this.#registry, agent, tool));
  }

  assertCallAllowed(caller: string, callee: string): void {
    refuse(callDenial(this.#registry, caller, callee));
  }

  /** Every field that the channel requires must hold something: not false, 0, blank text or an empty collection. */
  assertEvidence(channel: string, evidence: object): void {
    refuse(evidenceDenial(this.#registry, channel, evidence));
  }
}

function refuse(denial: Denial | undefined): void {
  if (denial) throw new PolicyDenied(denial);
}

function readIfPresent(root: string, path: string): string | undefined {
  const file = join(root, path);
  try {
    return existsSync(file) ? decodeText(readFileSync(file)) : undefined;
  } catch (error) {
    throw new RegistryError(path, 1, `The file cannot be read: ${messageOf(error)}`);
  }
}
