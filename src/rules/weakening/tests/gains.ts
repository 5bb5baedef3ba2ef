import { groupBy } from '../../../support/collections.js';
import { introduced, match, type Matching } from '../../../support/match.js';
import { once, perObject } from '../../../support/memo.js';
import { nameText } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import type { Side } from '../../../syntax/search.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import type { TestUnit } from './catalogue.js';
import { isRepeatedIn } from './copies.js';
import { exportsOf } from './declarations.js';
import { PossibleCoverage } from './possible-coverage.js';
import { supportOf } from './helpers.js';
import { casesOf, type Row, rowsOf, runs, tablesOf } from './modes.js';
import { conditionsOf } from './unable.js';
import {
  type Assertion,
  assertionShapeOf,
  checksOf,
  isWithin,
  literalsOf,
  ownTokensOf,
  strength,
  tokensOfUnit,
} from './unit-assertions.js';
import { tokensOfFile, wordsOf } from './words.js';

/** Finds the assertions of one version of a unit in the other. */
export function pairChecks(old: TestUnit, next: TestUnit): Matching<Assertion> {
  const shared = once(() => {
    const known = new Set(tokensOfUnit(old));
    return new Set(tokensOfUnit(next).filter((token) => known.has(token)));
  });
  const keys = [
    ({ subjects, demand }: Assertion) => `${subjects[1]} ${demand}`,
    ({ subjects, demand }: Assertion) => `${subjects[0]} ${demand}`,
    (check: Assertion) => assertionShapeOf(check, shared()),
  ];
  const withFlaw = keys.map((keyOf) => (check: Assertion) => `${check.flaw?.kind} ${keyOf(check)}`);
  // Of two equal assertions, the one in the same branch is the old one.
  const inPlace = (check: Assertion): string =>
    [
      check.flaw?.kind,
      check.subjects[1],
      check.demand,
      ...conditionsOf(check).map(({ test }) => test && formOf(test)),
    ].join();
  return match(checksOf(old), checksOf(next), inPlace, ...withFlaw, ...keys.slice(0, 2));
}

/** The inputs and the demand of an assertion, which stay when it follows its code to another function. */
function dataOf({ claim, demand }: Assertion): string | undefined {
  const inputs = claim.subject ? tokensOf(claim.subject).filter(isLiteralToken) : [];
  return inputs.length > 0 ? `${inputs.join()} ${demand}` : undefined;
}

/** The subject, less the properties that are read from it. */
function callIn({ subjects }: Assertion): string {
  return subjects[1]
    .split(' ')
    .filter((token) => !token.startsWith('.'))
    .join(' ');
}

function memberKeyOf({ unit, subjects, demand }: Assertion): string | undefined {
  const member = /^[\w$]+ (\..*)/.exec(subjects[0])?.[1];
  return member && `${unit.path} ${member} ${demand}`;
}

const isStrong = (check: Assertion): boolean => strength(check) > 1;

function holdsAll(tokens: ReadonlySet<string>, wanted: readonly string[]): boolean {
  return wanted.length > 0 && wanted.every((token) => tokens.has(token));
}

/** What tells an assertion from its neighbours: its values, and the globals and members in its arguments. */
function marksOf(check: Assertion): string[] {
  const { subject } = check.claim;
  const given = subject && ts.isCallExpression(subject) ? subject.arguments : [];
  const names = given.flatMap((node) => tokensOf(node, (name) => (declarationOf(name) ? '' : name.text)));
  return [
    ...literalsOf(check),
    ...names.filter((token) => /^(\.\w|[A-Z]|null$|undefined$|arguments$)/.test(token)),
  ];
}

/** What a change adds to the tests, where an assertion that left one test may have gone. */
export class Gains {
  readonly coverage: PossibleCoverage;
  readonly #units: Matching<TestUnit>;
  readonly #context: RuleContext;

  constructor(context: RuleContext, units: Matching<TestUnit>) {
    this.#context = context;
    this.#units = units;
    this.coverage = new PossibleCoverage(context, units);
  }

  get hasNewTests(): boolean {
    return this.#newTests().length > 0;
  }

  /** Whether another test, a helper or the row of a table now makes this assertion. */
  covers(check: Assertion): boolean {
    const [written, resolved] = check.subjects.map((subject) => `${subject} ${check.demand}`);
    const { byResolved, byWritten, unresolved, byData, byTitle, demands } = this.#checks();
    // What stood outside the tests had other variables than it has inside one.
    if (
      check.unit.kind === 'rest' ? demands.has(check.demand) : byTitle.has(`${check.unit.title} ${written}`)
    )
      return true;
    // `result` in two tests is the same thing only if neither says what it holds, or both say the same.
    const speaksForItself =
      check.subjects[0] === check.subjects[1] || check.subjects[0].split(' ').some(isLiteralToken);
    const byName = speaksForItself ? byWritten : unresolved;
    return (
      byResolved.has(resolved ?? '') ||
      byName.has(written ?? '') ||
      byData.has(dataOf(check) ?? '') ||
      this.#hasRow(marksOf(check), check) ||
      this.#composes(check) ||
      this.#sameMemberAs(check).some(({ unit }) =>
        literalsOf(check).every((value) => this.spelledOutBy(unit).has(value)),
      ) ||
      isRepeatedIn(this.#context.after.syntax(check.unit.path), check)
    );
  }

  /** The new assertions of the file's other tests that ask the same of the same member, whatever holds the object. */
  #sameMemberAs(check: Assertion): Assertion[] {
    const key = memberKeyOf(check);
    const found = key === undefined ? [] : (this.#checks().byMember.get(key) ?? []);
    return found.filter(({ unit }) => unit.kind === 'test' && unit.title !== check.unit.title);
  }

  /** The new assertions of other tests that take this one up: on the same call, or with the same value in the same form. */
  successorsOf(check: Assertion): Assertion[] {
    const { bySubject, byShape } = this.#checks();
    const spellsOut = (form: string): boolean => form.split(' ').some(isLiteralToken);
    const found =
      (spellsOut(check.subjects[1])
        ? bySubject.get(callIn(check))?.filter((is) => isWithin(is, check))
        : undefined) ??
      (/ (".{4}|#\d{4}|[{[] .)/.test(check.demand)
        ? byShape.get(assertionShapeOf(check, new Set()))
        : undefined);
    const inNeighbours = this.#sameMemberAs(check).filter(({ unit }) => !this.#gained().has(unit));
    return [...(found ?? []), ...inNeighbours].filter(({ unit }) => unit.title !== check.unit.title);
  }

  /** All that a unit spells out: itself, in the declarations that it uses, and in what the change adds to its helpers. */
  readonly spelledOutBy: (unit: TestUnit) => ReadonlySet<string> = perObject((unit: TestUnit) => {
    const { sources, after, change } = this.#context;
    const support = supportOf(this.#context, after, unit.path).filter((path) => path !== unit.path);
    const known = new Set(this.#context.before.imports(unit.path).map(({ resolved }) => resolved));
    const isNew = (path: string): boolean =>
      !known.has(path) || change.files.some((file) => file.path === path);
    const imported = support.filter(isNew).flatMap((path) => {
      const file = after.syntax(path);
      return file
        ? [...tokensOfFile(file)]
        : tokensOf(ts.parseJsonText(path, path.endsWith('.json') ? (after.text(path) ?? '') : ''));
    });
    const hooks = sources.some(({ path }) => path === unit.path) ? this.#addedAround(unit.path) : [];
    const words = wordsOf(unit.node, { withSetUp: true });
    // A title may well name a value that the test no longer asks for.
    words.delete(`"${unit.title}`);
    return new Set([...words, ...tokensOfUnit(unit), ...imported, ...hooks]);
  });

  /** Whether a new test gives the code the inputs that a lost assertion gave it. */
  takesInputsOf({ subjects }: Assertion): boolean {
    const inputs = subjects[1].split(' ').filter(isLiteralToken);
    const takesAll = (tokens: ReadonlySet<string>): boolean => {
      const words = new Set([...tokens].flatMap((token) => token.split(' ')));
      return inputs.every((input) => words.has(input));
    };
    return this.#newTests().some(takesAll);
  }

  /** What a file gains outside its tests, as in a hook or a class. */
  #addedAround(path: string): string[] {
    const { pairs, gained } = this.#units;
    return [
      ...gained.filter((unit) => unit.path === path && unit.kind !== 'test').flatMap(ownTokensOf),
      ...pairs
        .filter(([, next]) => next.path === path && next.kind !== 'test')
        .flatMap(([old, next]) => introduced(ownTokensOf(old), ownTokensOf(next), String)),
    ];
  }

  /** Whether a new or edited test that runs over a table has all these literals. */
  tabulates(literals: readonly string[]): boolean {
    return this.#tables().some(({ tokens, checks }) => checks.some(isStrong) && holdsAll(tokens, literals));
  }

  /** Whether one row of such a table has them. A weak test takes over only its like. */
  #hasRow(literals: readonly string[], check?: Assertion): boolean {
    const willDo = (other: Assertion): boolean => isStrong(other) || other.demand === check?.demand;
    return this.#tables().some(
      ({ rows, checks }) => checks.some(willDo) && rows.some((row) => holdsAll(row, literals)),
    );
  }

  /** Whether a test with a table has every part of an assertion, also where it puts a text or a key together from its row. */
  #composes({ claim, demand, unit }: Assertion): boolean {
    if (!claim.subject || casesOf(unit).length > 0) return false;
    const wanted = [claim.subject, ...claim.expected].flatMap((node) => tokensOf(node));
    const matcherOf = (text: string): string =>
      text.replace(/^((not |rejects )*\w+).*/s, '$1').replace('strictlyE', 'e');
    const runsOfTables = this.#tables().flatMap(({ rows, checks }) =>
      rows.map((tokens) => ({ tokens, checks })),
    );
    return runsOfTables.some(({ tokens, checks }) => {
      const isText = (text: string): boolean => tokens.has(`"${text}`);
      const isJoined = (text: string): boolean =>
        [...tokens].some(
          (token) =>
            /^"./s.test(token) &&
            text.includes(token.slice(1)) &&
            text.split(token.slice(1)).every((rest) => rest === '' || isText(rest)),
        );
      return (
        checks.some(
          (other) =>
            matcherOf(other.demand) === matcherOf(demand) &&
            other.claim.expected.length >= claim.expected.length,
        ) &&
        wanted.every(
          (token) => tokens.has(token) || (token.startsWith('"') ? isJoined(token.slice(1)) : isText(token)),
        )
      );
    });
  }

  /** Whether a row left a test that expects an error for one that does not, or the other way round. */
  reverses(row: Row, from: TestUnit): boolean {
    const fails = (checks: readonly Assertion[]): boolean =>
      checks.some(({ demand }) => /^(rejects |throws)/.test(demand));
    const literals = row.tokens.filter(isLiteralToken);
    const holders = this.#tables().filter(({ tokens }) => holdsAll(tokens, literals));
    return holders.length > 0 && holders.every(({ checks }) => fails(checks) !== fails(checksOf(from)));
  }

  /** Whether the row of a table went to another table, or became a test of its own. */
  spellsOut(row: Row): boolean {
    const literals = row.tokens.filter(isLiteralToken);
    return this.#hasRow(literals) || this.#newTests().some((tokens) => holdsAll(tokens, literals));
  }

  /** Whether one table or one new test has all these literals. */
  holds(literals: readonly string[]): boolean {
    return this.tabulates(literals) || this.#newTests().some((tokens) => holdsAll(tokens, literals));
  }

  /** What the change adds to the exports of the code. */
  readonly #newNames = once(() => {
    const namesOn = (side: Side): string[] =>
      this.#context.sources.flatMap(({ [side]: file }) => (file ? exportsOf(file) : []));
    return new Set(introduced(namesOn('before'), namesOn('after'), String));
  });

  readonly #gained = once(() => new Set(this.#units.gained));

  readonly #newTests = once(() =>
    this.#units.gained
      .filter((unit) => unit.kind === 'test' && runs(unit))
      .map((unit) => new Set([...tokensOfUnit(unit), `"${unit.title}`])),
  );

  readonly #checks = once(() => {
    const { pairs, gained } = this.#units;
    const checks = [
      ...gained.flatMap(checksOf),
      ...pairs.flatMap(([old, next]) => pairChecks(old, next).gained),
    ].filter(({ flaw, unit }) => !flaw && runs(unit));
    const keysOf = (some: readonly Assertion[], index: 0 | 1): Set<string> =>
      new Set(some.map(({ subjects, demand }) => `${subjects[index]} ${demand}`));
    return {
      bySubject: groupBy(checks, callIn),
      byShape: groupBy(checks, (check) => assertionShapeOf(check, new Set())),
      byMember: groupBy(checks, memberKeyOf),
      byResolved: keysOf(checks, 1),
      byWritten: keysOf(checks, 0),
      byTitle: new Set(checks.map(({ unit, subjects, demand }) => `${unit.title} ${subjects[0]} ${demand}`)),
      demands: new Set(checks.map(({ demand }) => demand)),
      byData: new Set(
        checks
          .filter(({ subjects }) => subjects[0].split(' ').some((name) => this.#newNames().has(name)))
          .map(dataOf),
      ),
      unresolved: keysOf(
        checks.filter(({ subjects }) => subjects[0] === subjects[1]),
        0,
      ),
    };
  });

  readonly #tables = once(() => {
    const { pairs, gained } = this.#units;
    const tableTokens = (unit: TestUnit): string[] => casesOf(unit).flatMap((table) => tokensOf(table));
    const keysIn = (table: ts.Node): string[] =>
      ts.isObjectLiteralExpression(table) ? table.properties.map(({ name }) => `"${nameText(name)}`) : [];
    const grown = pairs
      .filter(([old, next]) => tableTokens(next).length > tableTokens(old).length)
      .map(([, next]) => next);
    return [...gained, ...grown]
      .filter((unit) => unit.kind === 'test' && casesOf(unit).length > 0 && runs(unit))
      .map((unit) => {
        const all = [...tokensOfUnit(unit), ...tableTokens(unit), ...casesOf(unit).flatMap(keysIn)];
        const rows = tablesOf(unit).length === 1 ? rowsOf(unit) : [];
        const shared = introduced(
          rows.flatMap(({ tokens }) => tokens),
          all,
          String,
        );
        return {
          tokens: new Set(all),
          rows: (rows.length > 0 ? rows : [{ tokens: [] }]).map(
            ({ tokens }) => new Set([...shared, ...tokens]),
          ),
          checks: checksOf(unit).filter(({ flaw }) => !flaw),
        };
      });
  });
}
