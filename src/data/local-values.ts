import { parseEnv } from 'node:util';
import { isRecord } from '../support/record.js';
import { formatOf, readData } from './read.js';

export type LocalValue = readonly [key: string, value: string];

const ASSIGNMENTS = /(^|[/.])(env|envrc|vars|npmrc|tfvars|properties|ini|credentials|secrets?)(\.[\w.-]+)?$/i;
/** Among data files, those that a person fills in. A program can write the others again. */
const SETTINGS = /(env|secret|credential|local|config|settings|auth|keys?|token|account)[^/]*$/i;
const OUTPUT =
  /(^|\/)(node_modules|dist|build|out|coverage|te?mp|\.(cache|next|nuxt|output|svelte-kit|turbo))\//;
const STAND_IN =
  /^$|your[-_ ]|change[-_]?me|replace[-_]|placeholder|example|^todo$|^x{3,}|^<.*>$|\.{3}|\*{3}/i;
/** A value this long that turns up elsewhere has been renamed or moved. */
const DISTINCTIVE_LENGTH = 8;

/** Whether a file is named like one in which a person keeps the settings of their own machine. */
export function mayHoldLocalValues(path: string): boolean {
  return !OUTPUT.test(path) && (ASSIGNMENTS.test(path) || SETTINGS.test(path));
}

function leavesOf(value: unknown, key: string): LocalValue[] {
  if (!isRecord(value)) return [[key, typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, key ? `${key}.${name}` : name));
}

function entriesIn(path: string, text: string): LocalValue[] {
  const format = formatOf(path, text);
  if (!format) return ASSIGNMENTS.test(path) ? leavesOf(parseEnv(text), '') : [];
  const documents = SETTINGS.test(path) ? readData(text, format).documents : [];
  return documents.flatMap(({ value }) => (isRecord(value) ? leavesOf(value, '') : []));
}

/** The entries of such a file, less those that only wait for a value. */
export function localValuesIn(path: string, text: string): LocalValue[] {
  return entriesIn(path, text).filter(([, value]) => !STAND_IN.test(value));
}

/** The text by which a value is known again in another place. */
export function traceOf([key, value]: LocalValue): string {
  return value.length < DISTINCTIVE_LENGTH ? `${key}=${value}` : value;
}
