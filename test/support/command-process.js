// Runs the built command again and again in one process, for `runCommand`. Requests and answers are lines of JSON.
import { writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { readLine } from './read-line.js';

const [REQUESTS, ANSWERS] = [3, 4];
const [, , bin] = process.argv;
const home = process.cwd();

function replace(name, value) {
  Object.defineProperty(process, name, { value, configurable: true });
}

function capture(name) {
  const chunks = [];
  replace(name, new Writable({ write: (chunk, _encoding, done) => done(void chunks.push(chunk)) }));
  return () => Buffer.concat(chunks).toString();
}

for (let count = 0, line; (line = readLine(REQUESTS)); count++) {
  const { args, cwd, env, input } = JSON.parse(line);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, bin, ...args];
  process.exitCode = 0;
  replace('stdin', Readable.from([Buffer.from(input)]));
  const [stdout, stderr] = [capture('stdout'), capture('stderr')];
  // The query makes the entry file run again. What it imports stays loaded.
  await import(`${pathToFileURL(bin).href}?${count}`);
  process.chdir(home);
  const answer = { status: process.exitCode, stdout: stdout(), stderr: stderr() };
  writeFileSync(ANSWERS, `${JSON.stringify(answer)}\n`);
}
process.exit(0);
