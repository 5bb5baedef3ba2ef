import { NativeChecker } from '../../checker/native/checker.js';
import { isTypeScriptPath } from '../../checker/native/projects.js';
import { bearsOnTypes } from '../../checker/native/reach.js';
import {
  type TemplateError,
  templateErrorsOf,
  type TypeErrors,
  typeErrorsOf,
} from '../../checker/type-errors.js';
import { isIgnored } from '../../files/ignored.js';
import { isComponentPath, isSourcePath } from '../../files/paths.js';
import { isGenerated } from '../../policy/generated.js';
import { distinctBy } from '../../support/collections.js';
import { introduced } from '../../support/match.js';
import { sorted } from '../../support/order.js';
import { abridgedList } from '../../support/words.js';
import { whyUnreadable } from '../../syntax/readable.js';
import type { TypeErrorDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { CheckFinding, FindingOf, ProcessCheck, Rule, RuleFamily, RuleResources } from '../rule.js';
import { BlindSpots } from './blind-spots.js';
import { MESSAGES } from './messages.js';
import { type LocatedError, newErrors } from './old-errors.js';
import { isSelfContained } from './self-contained.js';
import { mayBeStale } from './stale.js';
import { unconfiguredFindings } from './unconfigured.js';
import { isUnenforced } from './unenforced.js';
import { unreadFiles } from './unread.js';
import { UnreliableErrors } from './unreliable-errors.js';

const rule = 'type-check';
const DEFAULT_TIMEOUT_SECONDS = 60;

const openChecker = ({ isLasting }: RuleResources): NativeChecker => new NativeChecker(isLasting);

/** A file that the change leaves unreadable is rejected for that, and its type errors would only be noise. */
function newlyUnreadable({ authored, change }: RuleContext): string | undefined {
  return authored.find(({ path, after, movedFrom = path }) => {
    const fault = after !== null && isSourcePath(path) ? whyUnreadable(path, after) : undefined;
    if (fault === undefined || fault.cause === 'size') return fault !== undefined;
    const old = change.files.find((file) => file.path === movedFrom)?.before ?? '';
    return !whyUnreadable(movedFrom, old);
  })?.path;
}

function noteGaps({ skip, sources, after }: RuleContext, errors: TypeErrors, blind: BlindSpots): void {
  for (const path of errors.outside.filter((file) => isTypeScriptPath(file) || isComponentPath(file))) {
    if (errors.unconfigured.some((file) => file.path === path)) continue;
    skip({ rule, path, reason: 'No tsconfig includes this file.' });
  }
  for (const path of new Set(
    sources.flatMap((source) => after.resolver.tsconfigs.governing(source.path).malformed),
  ))
    skip({ rule, path, reason: 'It does not parse, so some of its options may not have been applied.' });
  for (const { path } of sources.filter((source) => !errors.outside.includes(source.path))) {
    const unresolved = after.imports(path).filter(({ resolved }) => resolved === undefined);
    const missing = sorted(
      new Set(unresolved.flatMap(({ specifier }) => blind.missingBehind(path, specifier) ?? [])),
    );
    if (missing.length === 0) continue;
    skip({
      rule,
      path,
      reason: `What it takes from packages that are not installed was not checked: ${abridgedList(missing, 3)}.`,
    });
  }
}

function isUnfinished(context: RuleContext, located: LocatedError): boolean {
  return !(
    context.change.files.some(({ path }) => path === located.path) && isSelfContained(context, located)
  );
}

/** The new errors, less those that the compiler could not judge, which it lists as skipped, and those that the project's own lacks. */
function certainErrors(context: RuleContext, errors: TypeErrors, blind: BlindSpots): LocatedError[] {
  const unparsed = new Set(context.authored.map(({ path }) => path).filter(isSourcePath));
  for (const { path } of context.sources) unparsed.delete(path);
  // The native compiler has no limit on nesting.
  for (const path of unparsed)
    if (whyUnreadable(path, context.after.text(path) ?? '')?.cause === 'nesting') unparsed.delete(path);
  const judged = errors.after.filter(
    ({ path, project }) =>
      !unparsed.has(path) && !(isSourcePath(path) && project.config.missingBases.length > 0),
  );
  const unreliable = new UnreliableErrors(context.after, blind, judged);
  const fresh = newErrors(context, errors.before, judged).filter((located) => {
    if (!unreliable.about(located)) return true;
    const reason =
      'Errors were left out that may come from a package that is not installed, or from a file format that the compiler cannot read.';
    context.skip({ rule, path: located.path, reason });
    return false;
  });
  // A second compiler takes seconds to start, which only a rejection is worth.
  const rejecting = fresh.filter((located) => !(context.partial && isUnfinished(context, located)));
  const refuted = errors.refuted(rejecting.map(({ error }) => error));
  return fresh.filter(({ error }) => !refuted.has(error));
}

function findingsFor(
  errors: readonly LocatedError[],
  context: RuleContext,
): (FindingOf<TypeErrorDetails> & CheckFinding)[] {
  const changed = new Set(context.change.files.map(({ path }) => path));
  return errors.map((located) => {
    const { error, line } = located;
    const { path, position, code } = error;
    const isStale = mayBeStale(context, located);
    const isInGeneratedFile =
      isIgnored(context.after.tree, path) || isGenerated(path, context.policy, context.change.before);
    return {
      rule,
      path,
      ...position,
      message: MESSAGES.typeError({
        error,
        line,
        isInChangedFile: changed.has(path),
        isInGeneratedFile,
        isStale,
      }),
      severity: isStale || isUnenforced(context, located) ? 'warn' : undefined,
      form: `${code} ${error.message} ${line}`,
      unfinished: isUnfinished(context, located),
      code,
    };
  });
}

const typeCheck: ProcessCheck = {
  rules: [{ name: rule, gate: 'TYPE_CHECK_FAILED' }],

  needs: 'the native compiler',
  seesGenerated: true,
  appliesTo: ({ change }) => change.files.some(bearsOnTypes),
  async check(context, resources) {
    const unreadable = newlyUnreadable(context);
    if (unreadable !== undefined) {
      context.skip({ rule, reason: `Types are not checked while ${unreadable} cannot be parsed.` });
      return [];
    }
    const timeout = context.policy.types?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const errors = await typeErrorsOf(resources.resource(openChecker), context.change, timeout);
    const blind = new BlindSpots(context.after);
    noteGaps(context, errors, blind);
    for (const unread of unreadFiles(context)) context.skip({ rule, ...unread });
    return [
      ...findingsFor(certainErrors(context, errors, blind), context),
      ...unconfiguredFindings(context, errors, blind),
    ];
  },
};

const templateSyntax: Rule = {
  name: 'template-syntax',
  gate: 'SYNTAX_INVALID',
  onDiskOnly: true,
  check({ change, sources, skip }) {
    if (!sources.some(({ path }) => isComponentPath(path))) return [];
    const errors = templateErrorsOf(change, 'after').filter(({ path }) =>
      sources.some((source) => source.path === path),
    );
    const fresh = introduced<TemplateError>(
      templateErrorsOf(change, 'before'),
      errors,
      ({ path, message }) => `${path} ${message}`,
      ({ message }) => message,
    );
    for (const { path } of errors)
      skip({ rule, path, reason: 'Its markup does not parse, so its types may not have been checked.' });
    // Later errors mostly follow from the first.
    return distinctBy(fresh, ({ path }) => path).map(({ path, position, message }) => ({
      path,
      ...position,
      message: MESSAGES.templateError({ message }),
    }));
  },
};

export const typesFamily: RuleFamily = { checks: [templateSyntax], processChecks: [typeCheck] };
