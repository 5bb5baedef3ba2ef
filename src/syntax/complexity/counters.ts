import { isInPattern, isPlainAssignment } from '../expressions.js';
import { ts } from '../ts.js';

const { SyntaxKind } = ts;

/** One tool's way of counting. A function's complexity is one more than its branches. */
export interface Counter {
  /** What to call the branch that a node opens; undefined if it opens none. */
  branchAt(node: ts.Node): string | undefined;
  /** Whether the branches of this function also count towards the one around it. */
  isInline(node: ts.Node): boolean;
  /** Whether the branches in this part of its parent count towards nothing. */
  isIgnored(node: ts.Node): boolean;
}

type Labels = Partial<Record<ts.SyntaxKind, string>>;

/** An operator is a node of its own. */
const COUNTED_BY_BOTH: Labels = {
  [SyntaxKind.IfStatement]: 'if',
  [SyntaxKind.ConditionalExpression]: '?:',
  [SyntaxKind.CaseClause]: 'case',
  [SyntaxKind.ForStatement]: 'loop',
  [SyntaxKind.WhileStatement]: 'loop',
  [SyntaxKind.DoStatement]: 'loop',
  [SyntaxKind.AmpersandAmpersandToken]: '&&',
  [SyntaxKind.BarBarToken]: '||',
};

const COUNTED_BY_ESLINT: Labels = {
  ...COUNTED_BY_BOTH,
  [SyntaxKind.ForInStatement]: 'loop',
  [SyntaxKind.ForOfStatement]: 'loop',
  [SyntaxKind.CatchClause]: 'catch',
  [SyntaxKind.QuestionDotToken]: '?.',
  [SyntaxKind.QuestionQuestionToken]: '??',
  [SyntaxKind.AmpersandAmpersandEqualsToken]: '&&=',
  [SyntaxKind.BarBarEqualsToken]: '||=',
  [SyntaxKind.QuestionQuestionEqualsToken]: '??=',
};

const eslint: Counter = {
  branchAt: (node) => COUNTED_BY_ESLINT[node.kind] ?? (givesDefault(node) ? 'default value' : undefined),
  isInline: () => false,
  isIgnored: () => false,
};

const escomplex: Counter = {
  branchAt: (node) => (ts.isForStatement(node) && !node.condition ? undefined : COUNTED_BY_BOTH[node.kind]),
  isInline: isInlineToEscomplex,
  isIgnored(node) {
    const { parent } = node;
    if (ts.isParameter(node)) return !isInlineToEscomplex(parent);
    if (ts.isComputedPropertyName(node)) return ts.isFunctionLike(parent);
    const isFor = ts.isForStatement(parent) || ts.isForInStatement(parent) || ts.isForOfStatement(parent);
    return isFor ? node !== parent.statement : ts.isHeritageClause(node);
  },
};

export const COUNTERS = { eslint, escomplex };

/** escomplex does not know these as functions. */
function isInlineToEscomplex(node: ts.Node): boolean {
  if (ts.isPropertyDeclaration(node) || ts.isClassStaticBlockDeclaration(node)) return true;
  if (!ts.isMethodDeclaration(node) && !ts.isAccessor(node)) return false;
  return ts.isObjectLiteralExpression(node.parent) || ts.isPrivateIdentifier(node.name);
}

function givesDefault(node: ts.Node): boolean {
  if (ts.isParameter(node) || ts.isBindingElement(node)) return node.initializer !== undefined;
  if (ts.isShorthandPropertyAssignment(node)) return node.objectAssignmentInitializer !== undefined;
  return isPlainAssignment(node) && isInPattern(node);
}
