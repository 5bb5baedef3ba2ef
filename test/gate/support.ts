import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type GateSettings, type Mutation, openGate, type Verdict } from 'prewrite';
import { onTestFinished } from 'vitest';

export const LIBRARY = {
  'package.json': '{ "name": "shop", "version": "1.0.0", "type": "module", "exports": "./src/index.ts" }\n',
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "module": "nodenext", "noEmit": true, "types": [], "lib": ["es2022"] } }\n',
  'src/index.ts': 'export function formatPrice(cents: number): string {\n  return `${cents / 100}`;\n}\n',
};

export const BREAK = { 'src/index.ts': LIBRARY['src/index.ts'].replace('number', 'number, unit: string') };

export const write = (target: string, content: string): Mutation => ({
  operation: 'write_file',
  target,
  content,
});

/** The gate and path of each violation. */
export const faults = ({ violations }: Verdict) => violations.map(({ gate, path }) => `${gate} ${path}`);

export async function open(settings: GateSettings) {
  const gate = await openGate(settings);
  onTestFinished(() => gate.close());
  return gate;
}

/** Every byte and time below a folder. */
export function fingerprint(root: string) {
  return ['', ...readdirSync(root, { recursive: true, encoding: 'utf8' })].sort().map((path) => {
    const stats = lstatSync(join(root, path));
    return [path, stats.mtimeMs, stats.ctimeMs, stats.isFile() && readFileSync(join(root, path), 'hex')];
  });
}
