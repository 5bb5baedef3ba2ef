import type { Tree } from '../../../files/tree.js';
import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { lastName, literalText, operatorOf } from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';

/** By `process.platform`, the words that name a system in a workflow or a variable. */
const PLATFORMS = { linux: /linux|ubuntu/i, darwin: /mac|darwin|osx/i, win32: /windows|win32|win$/i };
const DEEPEST = 8;

type Platform = keyof typeof PLATFORMS;

const ALL = Object.keys(PLATFORMS) as Platform[];

/** The systems that the base's workflows run on. A runner that names none is taken to be Linux. */
const platformsOfCi = perObject((tree: Tree): Platform[] => {
  const texts = tree
    .paths()
    .filter((path) => /^(\.github\/workflows\/|\.circleci\/|\.gitlab-ci|azure-pipelines).*ya?ml$/.test(path))
    .map((path) => tree.read(path) ?? '');
  const named = (platform: Platform): boolean =>
    texts.some((text) => (platform === 'darwin' ? /\bmacos\b/i : /\bwindows\b/i).test(text));
  return texts.length === 0 ? [] : ALL.filter((platform) => platform === 'linux' || named(platform));
});

function isPlatformName(node: ts.Node): boolean {
  const value = valueOf(node);
  const name = importedNameOf(ts.isCallExpression(value) ? value.expression : node).join('.');
  return /^(process|os)\.platform$/.test(name);
}

function truthOn(platform: Platform, condition: ts.Node, depth: number = 0): boolean | undefined {
  const node = valueOf(condition);
  const inner = (part: ts.Node): boolean | undefined =>
    depth < DEEPEST ? truthOn(platform, part, depth + 1) : undefined;
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken) {
    const truth = inner(node.operand);
    return truth === undefined ? undefined : !truth;
  }
  if (!ts.isBinaryExpression(node)) {
    const system = /^is_?(win(dows|32)?|mac_?(os)?|darwin|linux)$/i.exec(lastName(node) ?? '')?.[1];
    return system === undefined ? undefined : PLATFORMS[platform].test(system);
  }
  const operator = operatorOf(node);
  if (operator === '&&' || operator === '||') {
    const sides = [inner(node.left), inner(node.right)];
    const decisive = operator === '||';
    if (sides.includes(decisive)) return decisive;
    return sides.includes(undefined) ? undefined : !decisive;
  }
  const name = literalText(node.right) ?? literalText(node.left);
  const asks =
    /^[=!]==?$/.test(operator) && name !== undefined && [node.left, node.right].some(isPlatformName);
  return asks ? (name === platform) === operator.startsWith('=') : undefined;
}

/** A condition, and the value of it at which a test does not run. */
export interface SkipCondition {
  readonly test: ts.Node;
  readonly skipsIf: boolean;
}

/** What a skip on some systems costs: nothing if CI runs on none of them, and `unknown` if there is no CI to ask. */
export function lossBySkip(
  { before }: RuleContext,
  skip: SkipCondition | undefined,
): 'none' | 'unknown' | 'real' {
  const runsOn = (platform: Platform): boolean => !!skip && truthOn(platform, skip.test) === !skip.skipsIf;
  if (!runsOn('linux')) return 'real';
  const platforms = platformsOfCi(before.tree);
  if (platforms.length === 0) return 'unknown';
  return platforms.every(runsOn) ? 'none' : 'real';
}
