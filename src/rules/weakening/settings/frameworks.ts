import type { Rule } from '../../rule.js';
import { isComputed, type Leaf, settingLeavesOf, shown } from './leaves.js';
import { MESSAGES } from './messages.js';
import { findingFor, type Loss, type SettingsVersions, settingsVersionsOf } from './versions.js';

const NAME = 'build-weakened';
const FILES =
  /(^|\/)((next|nuxt|vite|vue|astro|svelte|webpack|rollup|jest|tsup)(\.[\w-]+)?\.config\.[cm]?[jt]s|tsconfig[^/]*\.json)$/;
/** Settings that let a build pass with errors. */
const IGNORES_ERRORS = /(^|\.)(ignoreBuildErrors|ignoreDuringBuilds|transpileOnly|diagnostics\.warnOnly)$/;
/** Checks that are on unless they are set to false. */
const ON_BY_DEFAULT = /(^|\.)(typescript\.strict|diagnostics|lintOnSave|noEmitOnError)$/;
const OFF_BY_DEFAULT =
  /^(typescript\.typeCheck|(angular|vue)CompilerOptions\.(strict\w+|checkUnknown\w+|fullTemplateTypeCheck))$/;

function lossesIn({ before, after }: SettingsVersions): Loss[] {
  const [old = [], next = []] = [before, after].map((settings) =>
    settingLeavesOf(settings).filter(({ name }) => !name.startsWith('compilerOptions')),
  );
  const valueIn = (leaves: readonly Leaf[], name: string): unknown =>
    leaves.findLast((leaf) => leaf.name === name)?.value;
  const lenient = next
    .filter(({ name, value }) => IGNORES_ERRORS.test(name) && value && !valueIn(old, name))
    .map(({ name, keys, value }) => ({
      message: MESSAGES.errorsIgnored({ name }),
      // A project that only transpiles often has the compiler run beside it.
      isCertain: before !== null && !isComputed(value) && !name.endsWith('transpileOnly'),
      near: keys,
      after: shown(value),
    }));
  const off = [
    ...next.filter(
      ({ name, value }) =>
        ON_BY_DEFAULT.test(name) && value === false && before !== null && valueIn(old, name) !== false,
    ),
    ...old.filter(({ name, value }) => OFF_BY_DEFAULT.test(name) && value && !valueIn(next, name)),
  ].map(({ name, keys }) => ({
    message: MESSAGES.switchedOff({ name }),
    isCertain: valueIn(next, name) === false,
    near: keys,
  }));
  return [...lenient, ...off];
}

export const buildWeakened: Rule = {
  name: NAME,
  gate: 'CHECKS_WEAKENED',
  check: (context) =>
    settingsVersionsOf(context, NAME, FILES)
      .filter(({ after }) => after !== null)
      .flatMap((file) => lossesIn(file).map((loss) => findingFor(context, file.path, loss))),
};
