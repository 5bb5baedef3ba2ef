import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WorkingCopy } from '../../src/files/working-copy.js';
import { tempProject } from '../support/project.js';

test.each(['.gitignore', '.git'])(
  "a new %s above the root makes no file there the project's own",
  async (name) => {
    const project = tempProject({ 'app/a.txt': 'a\n', 'other.txt': 'other\n' });
    const copy = new WorkingCopy(join(project.root, 'app'), undefined, true);
    onTestFinished(() => copy.close());
    // The search for a package reaches the folder above, which is then watched.
    expect((await copy.snapshot()).isDirectory('../node_modules')).toBe(false);
    project.write({ [name]: 'out\n' });
    // A folder that holds a .git is left out, so that one has to come and go.
    if (name === '.git') project.write({ [name]: null });
    expect((await copy.snapshot()).paths()).toEqual(['a.txt']);
  },
);
