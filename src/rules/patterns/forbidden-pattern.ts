import type { SgNode } from '@ast-grep/napi';
import { astGrep, type ForbiddenPattern } from '../../policy/pattern-schema.js';
import { matchesScope } from '../../support/globs.js';
import { perObject } from '../../support/memo.js';
import { positionAt } from '../../syntax/nodes.js';
import type { SourceSpan } from '../../syntax/search.js';
import type { Rule } from '../rule.js';
import { editedSpans, newSites, type Site } from '../sites.js';
import { MESSAGES } from './messages.js';

interface Match extends Site {
  readonly span: SourceSpan;
  readonly node: SgNode;
}

/** A pattern is one node, so no match reaches out of the top-level statements that were edited. */
const rootOf = perObject(({ path, file, start, end }: SourceSpan): SgNode => {
  const { parse, Lang } = astGrep();
  return parse(/\.[cm]?ts$/.test(path) ? Lang.TypeScript : Lang.Tsx, file.text.slice(start, end)).root();
});

/** The matcher tells `'a'` from `"a"`, and wants a semicolon where the pattern has one. */
function spellingsOf(written: string): { pattern: string }[] {
  const pattern = written.trim().replace(/;$/, '');
  const spellings = new Set([
    pattern,
    pattern.replace(/'([^'"\n]*)'/g, '"$1"'),
    pattern.replace(/"([^'"\n]*)"/g, "'$1'"),
  ]);
  return [...spellings].map((spelling) => ({ pattern: spelling }));
}

function leavesOf(root: SgNode): SgNode[] {
  const leaves: SgNode[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!node.isLeaf()) stack.push(...node.children());
    else if (node.kind() !== 'comment' && !/^["';,]$/.test(node.text())) leaves.push(node);
  }
  return leaves;
}

function matchesIn(span: SourceSpan, { pattern, except = [] }: ForbiddenPattern): Match[] {
  const exceptions = [except].flat().flatMap(spellingsOf);
  const rule = { any: spellingsOf(pattern), ...(exceptions.length > 0 && { not: { any: exceptions } }) };
  return rootOf(span)
    .findAll({ rule })
    .map((node) => {
      const leaves = leavesOf(node);
      const form = leaves.map((leaf) => leaf.text()).join(' ');
      const shape = leaves.map((leaf) => (leaf.kind() === 'identifier' ? '_' : leaf.text())).join(' ');
      // A match that was there may be edited: a pattern with `$$$` can span a whole function.
      const owner = node
        .ancestors()
        .map((outer) => outer.field('name' as never) as SgNode | null)
        .map((name) => name?.text() ?? '')
        .join('');
      const opening = node.text().split('\n', 1)[0];
      return { path: span.path, span, node, keys: [`${owner} ${form}`, form, shape, `${owner} ${opening}`] };
    });
}

export const forbiddenPattern: Rule = {
  name: 'forbidden-pattern',
  gate: 'UNSAFE_PATTERN',
  *check(context) {
    for (const forbidden of context.policy.patterns?.forbidden ?? []) {
      const matches = newSites(context, (source, side) => {
        const span = matchesScope(source.path, forbidden.files ?? ['**']) && editedSpans(source)[side];
        return span ? matchesIn(span, forbidden) : [];
      });
      for (const { path, span, node, keys } of matches) {
        const { start, end } = node.range();
        yield {
          path,
          ...positionAt(span.file, span.start + start.index, span.start + end.index),
          message: MESSAGES.forbiddenPattern({
            pattern: forbidden.pattern,
            code: node.text(),
            advice: forbidden.message,
            authority: context.authority,
          }),
          form: `${forbidden.pattern} ${keys[1]}`,
        };
      }
    }
  },
};
