import { isOwn } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { groupBy } from '../../../support/collections.js';
import { perObject } from '../../../support/memo.js';
import {
  descendants,
  type FunctionWithBody,
  isFunction,
  lastName,
  nameText,
} from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { holdsAssertion } from './assertions.js';
import { type TestUnit, walkUnit } from './catalogue.js';
import { servesTests } from './reach.js';
import { ownTokensOf } from './unit-assertions.js';

/** A test file, and the helpers, page objects and data that it imports, directly or not. */
export function supportOf({ policy }: RuleContext, codebase: Codebase, testPath: string): string[] {
  const paths = new Set([testPath]);
  for (const path of paths) {
    for (const { resolved } of codebase.imports(path))
      if (isOwn(resolved) && servesTests(resolved, policy)) paths.add(resolved);
  }
  return [...paths];
}

const functionsByName = perObject((file: ts.SourceFile) =>
  groupBy(descendants(file, isFunction), (found) =>
    nameText(found.name ?? (found.parent as ts.NamedDeclaration).name),
  ),
);

function namesCalledBy(unit: TestUnit): string[] {
  const names: string[] = [];
  walkUnit(unit, (node) => {
    if (ts.isCallExpression(node)) names.push(lastName(node.expression) ?? '');
  });
  return names;
}

/** The functions and methods with assertions that a unit calls, or calls newly. They are found by name, without types. */
export function assertingHelpersOf(context: RuleContext, unit: TestUnit, old?: TestUnit): FunctionWithBody[] {
  const known = new Set(old && ownTokensOf(old).map((token) => token.replace(/^\./, '')));
  const names = namesCalledBy(unit).filter((name) => !known.has(name));
  if (names.length === 0) return [];
  return supportOf(context, context.after, unit.path)
    .flatMap((path) => context.after.syntax(path) ?? [])
    .flatMap((file) => names.flatMap((name) => functionsByName(file).get(name) ?? []))
    .filter(holdsAssertion);
}
