export const PRICE = 'export function price(cents: number): string {\n  return `${cents / 100}`;\n}\n';

/** A small published package with two layers. `round` is internal, and `total` calls it. */
export const SHOP = {
  'package.json': '{ "name": "shop", "version": "1.0.0", "type": "module", "exports": "./src/index.ts" }',
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "module": "nodenext", "lib": ["es2022"], "types": [] }, "include": ["src"] }',
  'prewrite.yaml': [
    'complexity: { max: 4 }',
    'layers:',
    '  domain: { paths: ["src/domain/**"] }',
    '  infra: { paths: ["src/infra/**"], mayImport: [domain] }',
    'protect: ["migrations/**"]',
    '',
  ].join('\n'),
  'src/index.ts': "export { price } from './domain/price.js';\n",
  'src/domain/price.ts': PRICE,
  'src/domain/round.ts': 'export function round(value: number): number {\n  return Math.round(value);\n}\n',
  'src/infra/total.ts': "import { round } from '../domain/round.js';\nexport const total = round(1.5);\n",
};

export const edit = (target: string, old_string: string, new_string: string) =>
  ({ operation: 'edit', target, old_string, new_string }) as const;

export const write = (target: string, content: string) =>
  ({ operation: 'write_file', target, content }) as const;

export const BREAK_PRICE = edit('src/domain/price.ts', 'cents: number', 'cents: number, unit: string');
export const WIDEN_PRICE = edit('src/domain/price.ts', 'cents: number', 'cents: number, unit?: string');
export const CHANGE_ROUND = edit('src/domain/round.ts', 'value: number', 'value: number, digits: number');
export const UPDATE_CALLER = edit('src/infra/total.ts', '1.5', '1.5, 0');
