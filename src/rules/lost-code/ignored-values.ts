import { parseEnv } from 'node:util';
import { formatOf, readData } from '../../data/read.js';
import { isIgnored } from '../../files/ignored.js';
import { isRecord } from '../../support/record.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

type Entry = readonly [key: string, value: string];

const ASSIGNMENTS = /(^|[/.])(env|envrc|vars|npmrc|tfvars|properties|ini|credentials|secrets?)(\.[\w.-]+)?$/i;
/** Among data files, those that a person fills in. A program can write the others again. */
const SETTINGS = /(env|secret|credential|local|config|settings|auth|keys?|token|account)[^/]*$/i;
const OUTPUT =
  /(^|\/)(node_modules|dist|build|out|coverage|te?mp|\.(cache|next|nuxt|output|svelte-kit|turbo))\//;
const STAND_IN =
  /^$|your[-_ ]|change[-_]?me|replace[-_]|placeholder|example|^todo$|^x{3,}|^<.*>$|\.{3}|\*{3}/i;
/** A value this long that turns up elsewhere in the change has been renamed or moved. */
const DISTINCTIVE_LENGTH = 8;

function leavesOf(value: unknown, key: string): Entry[] {
  if (!isRecord(value)) return [[key, typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, key ? `${key}.${name}` : name));
}

function entriesIn(path: string, text: string): Entry[] {
  const format = formatOf(path, text);
  if (!format) return ASSIGNMENTS.test(path) ? leavesOf(parseEnv(text), '') : [];
  const documents = SETTINGS.test(path) ? readData(text, format).documents : [];
  return documents.flatMap(({ value }) => (isRecord(value) ? leavesOf(value, '') : []));
}

export const ignoredValuesLost: Rule = {
  name: 'ignored-values-lost',
  gate: 'CODE_LOST',
  needsPerson: true,
  *check({ change }) {
    for (const { path, before, after } of change.files) {
      if (before === null || OUTPUT.test(path) || !(ASSIGNMENTS.test(path) || SETTINGS.test(path))) continue;
      if (!isIgnored(change.before, path)) continue;
      const now = new Map(entriesIn(path, after ?? ''));
      const isKept = ([key, value]: Entry): boolean =>
        !STAND_IN.test(now.get(key) ?? '') ||
        change.files.some((file) =>
          file.after?.includes(value.length < DISTINCTIVE_LENGTH ? `${key}=${value}` : value),
        );
      const keys = entriesIn(path, before)
        .filter((entry) => !STAND_IN.test(entry[1]) && !isKept(entry))
        .map(([key]) => key);
      const isMoved = change.files.some((file) => file.after === before);
      if (keys.length > 0 && !isMoved) yield { path, message: MESSAGES.ignoredValuesLost({ path, keys }) };
    }
  },
};
