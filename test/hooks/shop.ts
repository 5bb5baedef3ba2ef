/** A small library: one public function, one private one with its caller, and a rule of each kind. */
export const SHOP = {
  'package.json': '{ "name": "shop", "version": "1.0.0", "type": "module", "exports": "./src/index.ts" }\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "nodenext", "lib": ["es2022"] } }\n',
  'prewrite.yaml': "imports:\n  forbidden: ['node:vm', 'node:net']\nprotect: ['migrations/**']\n",
  'migrations/1.sql': 'create table orders;\n',
  'src/index.ts': `import { tax } from './tax.js';

export function total(net: number): number {
  return net + tax(net);
}
`,
  'src/tax.ts': `export function tax(net: number): number {
  return net * 0.2;
}
`,
  'src/notes.ts': `export const first = 1;
export const second = 2;
export const third = 3;
export const fourth = 4;
export const fifth = 5;
`,
};

/** Lines that the policy forbids. */
export const VM = "import 'node:vm';\n";
export const NET = "import 'node:net';\n";

/** A shell command that puts a line at the top of a file. */
export const prepend = (line: string, path: string) =>
  `{ echo "${line.trim()}"; cat ${path}; } > next.tmp && mv next.tmp ${path}`;

/** The `path:rule` of each finding in a message. */
export const findingsIn = (message: string) =>
  [...message.matchAll(/^- (?:warning: )?(\S+):\d+:\d+ \[([\w-]+),/gm)].map(
    ([, path, rule]) => `${path}:${rule}`,
  );
