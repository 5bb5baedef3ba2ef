import { isManifestPath } from '../../../project/structure.js';
import type { ProcessCheck } from '../../rule.js';

const NAME = 'dependency-cruiser';

export const cruiserRule: ProcessCheck = {
  rules: [{ name: NAME, gate: 'BOUNDARY_VIOLATED' }],
  needs: 'a process to load the dependency-cruiser configuration',
  appliesTo: ({ policy, change, sources, before, after }) =>
    policy.imports?.dependencyCruiser !== undefined &&
    (sources.length > 0 ||
      before.resolver !== after.resolver ||
      change.files.some(({ path }) => path === policy.imports?.dependencyCruiser)),
  async check(context, resources) {
    const { change, policy } = context;
    const path = policy.imports?.dependencyCruiser ?? '';
    if (!change.before.isFile(path)) {
      if (!change.after.isFile(path))
        throw new Error(`imports.dependencyCruiser names ${path}, which does not exist.`);
      context.skip({
        rule: NAME,
        path,
        reason: 'The change adds this configuration, so it is not run. It applies from the next change.',
      });
      return [];
    }
    const [{ openLoader }, { cruiserFindings }] = await Promise.all([
      import('./loader.js'),
      import('./judge.js'),
    ]);
    const { config, files } = await resources.resource(openLoader).load(path, context.before);
    for (const reason of config.unenforced) context.skip({ rule: NAME, path, reason });
    for (const edited of change.files.filter((file) => files.has(file.path) && !isManifestPath(file.path))) {
      context.skip({
        rule: NAME,
        path: edited.path,
        reason: "The rules come from the base's version of this file, not from the changed one.",
      });
    }
    return cruiserFindings(context, config);
  },
};
