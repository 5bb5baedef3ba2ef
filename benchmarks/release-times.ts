import { BIN } from './interfaces.js';
import { run, timingOf } from './measure.js';
import { materialise } from './projects.js';
import { releases } from './releases.js';
import type { Results } from './results.js';

const LIMIT_MS = 10_000;

/** The `release` command on each pinned pair of releases, under a version that is one patch higher. */
export function releaseTimes(results: Results): void {
  const samples = [...releases()].map(({ title, before, after, entryPoints }) => {
    const manifest = (version: string): string => JSON.stringify({ name: 'released', version });
    const project = materialise(title, {
      ...before,
      '.gitignore': 'node_modules\n',
      'package.json': manifest('1.0.0'),
      'prewrite.yaml': JSON.stringify({ api: { entryPoints } }),
    });
    project.git('rm', '-rq', '--', ...Object.keys(before));
    project.write({ ...after, 'package.json': manifest('1.0.1') });
    const { status, output, milliseconds } = run(
      [process.execPath, BIN, 'release', '--since', 'HEAD'],
      project.root,
    );
    project.remove();
    if (status !== 0 && status !== 1) throw new Error(output);
    return results.time(title, 'release', timingOf([milliseconds]));
  });
  results.compare({
    what: '`release`, p90 / 10 s',
    input: `${samples.length} releases`,
    ours: timingOf(samples).p90,
    theirs: LIMIT_MS,
    target: 1,
  });
}
