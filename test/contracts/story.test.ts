/** @module-tag long */
import { describe, expect, test } from 'vitest';
import { lacks } from '../setup/programs.js';
import { gateOn } from './support.js';

interface Bounds {
  min?: number;
  max: number;
}

const LANGUAGES = [
  {
    name: 'JSON Schema',
    path: 'spec.json',
    spec: ({ min, max }: Bounds) =>
      JSON.stringify({
        properties: {
          service: {
            additionalProperties: {
              properties: { port: { type: 'integer', minimum: min, maximum: max } },
              required: ['port'],
            },
          },
        },
      }),
  },
  {
    name: 'aontu',
    path: 'spec.aon',
    spec: ({ min, max }: Bounds) =>
      `service: { &: { port: integer${min ? ` & min(${min})` : ''} & max(${max}) } }\n`,
  },
  {
    name: 'CUE',
    path: 'spec.cue',
    spec: ({ min, max }: Bounds) => `service: [string]: port: int${min ? ` & >=${min}` : ''} & <=${max}\n`,
  },
];

const services = (more = '') => `service:\n  web: { port: 8080 }\n${more}`;
const write = (target: string, content: string) => ({ operation: 'write_file', target, content }) as const;
const COUNTEREXAMPLE = 'must-refuse/low-port.yaml';

for (const { name, path, spec } of LANGUAGES) {
  describe.skipIf(name === 'CUE' && lacks('cue'))(`a minimum port in ${name}`, () => {
    const open = (port: number) =>
      gateOn({
        'prewrite.yaml': `contracts: [{ files: [services.yaml], schema: ${path}, mustRefuse: must-refuse }]`,
        [path]: spec({ min: 1024, max: 65535 }),
        'services.yaml': services(),
        [COUNTEREXAMPLE]: `# refuse: $.service.legacy.port\nservice:\n  legacy: { port: ${port} }\n`,
      });

    // At 80 the counterexample is still refused by a minimum of 443, and does not catch that step.
    test.each([1023, 80])('holds, with a counterexample at %i', async (port) => {
      const { gate, project } = await open(port);
      const gatesOf = async (...mutations: Parameters<typeof gate.check>[0][]) => [
        ...new Set((await gate.apply(mutations.flat())).violations.map((violation) => violation.gate)),
      ];

      expect(
        (await gate.apply(write('services.yaml', services('  legacy:\n    port: 80\n')))).violations,
      ).toMatchObject([
        {
          gate: 'SCHEMA_VALIDATION_FAILED',
          path: 'services.yaml',
          line: 4,
          dataPath: '$.service.legacy.port',
          error: expect.stringContaining('1024'),
        },
      ]);
      const noMinimum = write(path, spec({ max: 65535 }));
      expect(await gatesOf(noMinimum)).toEqual(['SPEC_WEAKENED']);
      expect(await gatesOf(write(path, spec({ min: 443, max: 65535 })))).toEqual(['SPEC_WEAKENED']);
      expect(await gatesOf(noMinimum, { operation: 'delete_file', target: COUNTEREXAMPLE })).toEqual([
        'SPEC_WEAKENED',
      ]);
      expect(project.read(path)).toBe(spec({ min: 1024, max: 65535 }));

      expect(await gatesOf(write('services.yaml', services('  legacy:\n    port: 9100\n')))).toEqual([]);
      expect(await gatesOf(write(path, spec({ min: 1024, max: 49151 })))).toEqual([]);
      expect(await gatesOf(write(path, spec({ min: 1024, max: 9000 })))).toEqual([
        'SCHEMA_VALIDATION_FAILED',
      ]);
      expect((await gate.finish()).status).toBe('ACCEPTED');
      expect(project.read('services.yaml')).toContain('9100');
    });

    test('can be lowered once a person approves', async () => {
      const { gate } = await open(80);
      const change = [
        write(path, spec({ min: 443, max: 65535 })),
        write('services.yaml', services('  tls: { port: 443 }\n')),
      ];
      const { violations } = await gate.check(change);
      expect(violations).toMatchObject([{ rule: 'loosened-spec', path }]);
      expect((await gate.check(change, { approve: violations.map(({ id }) => id) })).status).toBe('ACCEPTED');
    });

    test('lets a refactor tighten it first and mend the data afterwards', async () => {
      const { gate } = await open(80);
      expect(await gate.apply(write(path, spec({ min: 9000, max: 65535 })), { partial: true })).toMatchObject(
        {
          status: 'ACCEPTED',
          warnings: [{ rule: 'schema', path: 'services.yaml' }],
        },
      );
      expect((await gate.finish()).status).toBe('REJECTED');
    });
  });
}
