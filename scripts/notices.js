import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|notice)/i;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file.`);
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), 'utf8')),
  ].join('\n\n');
}

/** Writes the licence of each package that a bundled file comes from. */
export function writeNotices(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
  const notices = [...folders].sort((first, second) => first.localeCompare(second, 'en')).map(noticeOf);
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));
}
