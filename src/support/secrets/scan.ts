import { gateCache } from '../cache.js';
import { remember } from '../memo.js';
import { knownFormatsIn } from './secretlint.js';

export interface Secret {
  /** The service that issues it, or else what it is. */
  readonly kind: string;
  readonly value: string;
  readonly offset: number;
  /** False where only its name or its looks speak for it. */
  readonly isCertain: boolean;
}

export const PRIVATE_KEY = 'privatekey';

const EXAMPLE_WORD =
  /example|sample|dummy|placeholder|redacted|change[-_]?(me|this)|replace[-_]?(me|with)|abcdef|123456|(.)\3{5}|\.{3}|\*{3}/i;
/** Too short to be looked for in any mix of cases, which a random text would hold now and then. */
const SHORT_EXAMPLE_WORD = /[Ff]ake|FAKE|[Tt]est|TEST|[Yy]our|YOUR|[Mm]ock|MOCK|xxxx|XXXX/;
const VARIABLE = /\$[{(]|^\$\w+$|\{\w*\}|\{\{|^%\w+%$|^<.*>$|^\[.*\]$/;

/** Formats that secretlint lacks, or knows only whole. Google's keys and signed tokens are often meant to be public. */
const FURTHER_FORMATS: readonly (readonly [kind: string, pattern: RegExp, isCertain: boolean])[] = [
  ['stripe', /\b(?:[sr]k_live|whsec)_[A-Za-z\d]{24,}/g, true],
  ['aws', /\bA[KS]IA[A-Z\d]{16}\b/g, true],
  ['openai', /\bsk-(?:proj|svcacct|admin)-[\w-]{40,}/g, true],
  ['anthropic', /\bsk-ant-[a-z]+\d\d-[\w-]{40,}/g, true],
  ['openrouter', /\bsk-or-v1-[\da-f]{64}\b/g, true],
  ['supabase', /\b(?:sb_secret|sbp)_[\w-]{30,}/g, true],
  ['google', /\bGOCSPX-[\w-]{28}/g, true],
  ['google', /\bAIza[\w-]{35}/g, false],
  ['token', /\bsk-[A-Za-z\d]{32,}\b/g, false],
  ['token', /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g, false],
  ['token', /(?<=\bBearer )[\w.~+/-]{24,}/g, false],
];

/** A key's body, however its lines are quoted, joined or indented. */
const KEY_BODY = /-----BEGIN [A-Z ]{0,12}PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-(?!-)){60,12000})/g;
const URL_PASSWORD = /:\/\/[^\s:/@'"`]{0,100}:([^\s/@'"`]{8,200})@([\w.-]+)/g;
const LOCAL_HOST =
  /^([^.]*|127\..*|0\.0\.0\.0|.*\.(local|localhost|test|invalid|docker\.internal)|(.*\.)?example\.\w+)$/;
const NAMED_VALUE =
  /(passw(?:or)?d|_pass|secret|token|(?:api|access|secret|private|auth|signing|encryption)[_-]?key)["'\]]{0,2}(?:: string)?[ \t]*(?:[:=]>?|\?\?|\|\|)[ \t]*(?:(["'`])([^\s"'`]{8,200})\2|([^\s"'`(),;]{8,200})[ \t]*$)/gim;
/** What is handed to browsers, and what only points at the next page. */
const PUBLIC_NAME = /(public|publishable|page|cursor|sync|csrf)\w*$/i;

/** How often a text goes from small letters, capitals or digits to another of the three. */
function switchesIn(text: string): number {
  return text.match(/[a-z](?=[A-Z\d])|[A-Z](?=[a-z\d])|\d(?=[a-zA-Z])/g)?.length ?? 0;
}

function isExample(value: string): boolean {
  return EXAMPLE_WORD.test(value) || SHORT_EXAMPLE_WORD.test(value) || VARIABLE.test(value);
}

/** Random hexadecimal switches at about every second character, and a camel-case name at every third or less. */
function isRandom(value: string): boolean {
  const share = switchesIn(value) / value.length;
  const isMadeOfWords = /^[A-Za-z]*$/.test(value) && !/[A-Z]{2}[a-z]{1,2}[A-Z]/.test(value);
  return value.length >= 12 && !isMadeOfWords && share >= (/\d/.test(value) ? 0.28 : 0.4);
}

function isPassword(value: string): boolean {
  return isRandom(value) || (/\d/.test(value) && /[a-z]/.test(value) && /[A-Z!@#%^&*]/.test(value));
}

/** Every format has a long run of mixed characters. Most edits have none, and then no scanner is loaded. */
function hasToken(text: string): boolean {
  for (const [run] of text.matchAll(/[\w+/-]{20,}/g)) {
    if (/\d/.test(run) ? switchesIn(run) > 1 : /hf_/.test(run) || isRandom(run)) return true;
  }
  return text.includes('_authToken');
}

function* tokensIn(text: string): Generator<Secret> {
  if (!hasToken(text)) return;
  const isReal = (value: string): boolean => switchesIn(value) > 1 && !/\s/.test(value) && !isExample(value);
  for (const found of knownFormatsIn(text)) {
    const isToken = found.kind === 'npm' ? isRandom(found.value) : found.kind !== PRIVATE_KEY;
    if (isToken && isReal(found.value)) yield { ...found, isCertain: true };
  }
  for (const [kind, pattern, isCertain] of FURTHER_FORMATS) {
    for (const { 0: value, index: offset } of text.matchAll(pattern)) {
      if (isCertain ? !isExample(value) : isReal(value) && isRandom(value))
        yield { kind, value, offset, isCertain };
    }
  }
}

function* privateKeysIn(text: string): Generator<Secret> {
  for (const { 0: whole, 1: body = '', index } of text.matchAll(KEY_BODY)) {
    const lines = [...body.matchAll(/(?<!\\)[A-Za-z\d+/=]{4,}/g)];
    const first = lines.find(([line]) => line.length >= 60 && switchesIn(line) > 10);
    // The first line of a key is mostly its type, and is what documents show before an ellipsis.
    if (!first || first.index > 200 || /\.{3}|…/.test(body.slice(0, first.index + first[0].length + 8)))
      continue;
    const offset = index + whole.length - body.length + first.index;
    const last = lines.at(-1) ?? first;
    yield {
      kind: PRIVATE_KEY,
      value: body.slice(first.index, last.index + last[0].length),
      offset,
      isCertain: true,
    };
  }
}

function* passwordsIn(text: string): Generator<Secret> {
  for (const { 0: whole, 1: value = '', 2: host = '', index } of text.matchAll(URL_PASSWORD)) {
    const isLocal = LOCAL_HOST.test(host);
    if (isExample(value) || !(isLocal ? isRandom(value) : isPassword(value))) continue;
    const offset = index + whole.length - `${value}@${host}`.length;
    yield { kind: 'password', value, offset, isCertain: !isLocal && isRandom(value) };
  }
}

function* namedValuesIn(text: string): Generator<Secret> {
  for (const { 0: whole, 1: name = '', 3: quoted, 4: bare = '', index } of text.matchAll(NAMED_VALUE)) {
    const value = quoted ?? bare;
    const kind = /pass/i.test(name) ? 'password' : 'token';
    const isCode = quoted === undefined && /^[a-zA-Z_$][\w$]*(\??\.[\w$]+)+$/.test(value);
    if (isCode || isExample(value) || /^(\w+:)?\.*\/|^\$2[aby]\$|^\$argon/.test(value)) continue;
    if (PUBLIC_NAME.test(text.slice(Math.max(0, index - 40), index))) continue;
    if (kind === 'password' ? isPassword(value) : isRandom(value))
      yield { kind, value, offset: index + whole.lastIndexOf(value), isCertain: false };
  }
}

/** Each step of a run quotes the files of the steps before it. */
const scanned = gateCache<readonly Secret[]>((_secrets, text) => text.length);

/** The credentials in a text, in order, less obvious examples. Of two that overlap, the surer one stands. */
export function secretsIn(text: string): readonly Secret[] {
  return remember(scanned(), text, () => scan(text));
}

function scan(text: string): Secret[] {
  const all = [...privateKeysIn(text), ...tokensIn(text), ...passwordsIn(text), ...namedValuesIn(text)];
  const kept: Secret[] = [];
  for (const secret of all.sort((a, b) => a.offset - b.offset)) {
    const last = kept.at(-1);
    if (!last || last.offset + last.value.length <= secret.offset) kept.push(secret);
    else if (secret.isCertain && !last.isCertain) kept[kept.length - 1] = secret;
  }
  return kept;
}
