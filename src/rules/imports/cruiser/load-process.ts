// The program that runs a dependency-cruiser configuration, apart from the gate and on the base's files.
import fs from 'node:fs';
import Module, { register, syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../../support/errors.js';
import { BaseFiles, type LoadRequest, reply } from './base-files.js';

type Reader = (path: unknown, options?: unknown) => unknown;
type Compile = (this: unknown, text: string, path: string, ...rest: unknown[]) => unknown;

const request = (await json(process.stdin)) as LoadRequest;
const base = new BaseFiles(request);

function fromBase(read: Reader, wrap: (content: string | Buffer) => unknown): Reader {
  return (path, options) => {
    const name = path instanceof URL ? fileURLToPath(path) : path;
    const text = typeof name === 'string' ? base.data(resolve(name)) : undefined;
    if (text === undefined) return read(path, options);
    const wantsText =
      typeof options === 'string' || Boolean((options as { encoding?: string } | null)?.encoding);
    return wrap(wantsText ? text : Buffer.from(text));
  };
}

Object.assign(fs, { readFileSync: fromBase(fs.readFileSync as Reader, (content) => content) });
Object.assign(fs.promises, {
  readFile: fromBase(fs.promises.readFile as Reader, (content) => Promise.resolve(content)),
});
syncBuiltinESMExports();

const commonJs = Module.prototype as unknown as { _compile: Compile };
const compile = commonJs._compile;
commonJs._compile = function (text, path, ...rest) {
  return compile.call(this, base.code(path) ?? text, path, ...rest);
};
register('./module-hooks.js', import.meta.url, { data: request });

try {
  const loader = (await import(request.loader)) as { default: (path: string) => Promise<unknown> };
  reply({ config: (await loader.default(`./${request.config}`)) ?? null });
} catch (error) {
  reply({ error: messageOf(error) });
}
process.exit();
