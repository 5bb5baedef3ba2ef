import { unescape } from 'node:querystring';
import type { Codebase } from '../../project/codebase.js';
import { perObject, remember } from '../../support/memo.js';
import { isRecord } from '../../support/record.js';
import { isInstalledPath } from '../../files/paths.js';
import { valueAt } from '../../data/data-path.js';
import { formatOf, isDataPath, readData } from '../../data/read.js';
import { isTemplate } from '../../data/yaml.js';
import { beside } from './spec-files.js';

/** How YAML and TOML editors are told of a schema. */
const DIRECTIVE = /^#[ \t]*(?:yaml-language-server:[ \t]*\$schema=|\$schema:[ \t]*|:schema[ \t]+)(\S+)/m;
const KEY = /^[ \t{]*["']?\$schema["']?[ \t]*[:=][ \t]*["']?([^\s"']+)/m;
const MENTION = /[$:]schema/;
const SCHEMA_KEYWORDS = [
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  '$ref',
  'items',
  'allOf',
  'anyOf',
  'oneOf',
  'enum',
  'required',
];

function valueIn(path: string, text: string): unknown {
  const format = formatOf(path);
  return format && readData(text, format === 'json' ? 'jsonc' : format).documents[0]?.value;
}

/** A file that does not parse still names its schema. */
function keyIn(path: string, text: string): unknown {
  const value = valueIn(path, text);
  return value === undefined ? KEY.exec(text)?.[1] : valueAt(value, ['$schema']);
}

/** The local schema that a file names, as a path from the root. A URL names none. */
export function linkOf(side: Codebase, path: string): string | undefined {
  const text = isDataPath(path) ? side.text(path) : undefined;
  if (text === undefined || !MENTION.test(text)) return undefined;
  if (formatOf(path) === 'yaml' && isTemplate(path, text)) return undefined;
  const written = DIRECTIVE.exec(text)?.[1] ?? keyIn(path, text);
  if (typeof written !== 'string' || /^(#|$)/.test(written)) return undefined;
  const [file = '', fragment] = written.replace(/^file:(?!\/)/, '').split('#');
  const target = beside(path, unescape(file));
  return target === undefined || !fragment ? target : `${target}#${fragment}`;
}

/** Whether editing a file is worth a search for the files that name it. */
export function looksLikeSchema(path: string, text: string): boolean {
  const value = isDataPath(path) ? valueIn(path, text) : undefined;
  if (!isRecord(value)) return false;
  return (
    String(value.$schema).includes('json-schema.org') ||
    /^(object|array|string|number|integer)\b/.test(String(value.type)) ||
    SCHEMA_KEYWORDS.some((keyword) => keyword in value)
  );
}

/** The files that name each of the project's own schemas. */
export const linksIn: (side: Codebase) => ReadonlyMap<string, readonly string[]> = perObject(
  (side: Codebase) => {
    const links = new Map<string, string[]>();
    for (const path of side.tree.paths()) {
      const link = linkOf(side, path);
      if (link !== undefined && !isInstalledPath(link)) remember(links, link, () => []).push(path);
    }
    return links;
  },
);
