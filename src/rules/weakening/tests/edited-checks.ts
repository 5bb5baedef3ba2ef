import { match } from '../../../support/match.js';
import { once } from '../../../support/memo.js';
import { descendants, lastName } from '../../../syntax/expressions.js';
import { isLiteralToken, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { Message } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import type { TestUnit } from './catalogue.js';
import { isAboutLength } from './claims.js';
import { codeUnderTest } from './code-under-test.js';
import { becameSibling, isLikelyDuplicate, withoutCopies } from './copies.js';
import { type Gains, pairChecks } from './gains.js';
import { assertingHelpersOf } from './helpers.js';
import { isFolded, isImplied } from './implied.js';
import { type Doubt, MESSAGES, type Rewrite } from './messages.js';
import { tablesOf } from './modes.js';
import { leftToSnapshot } from './open-snapshots.js';
import { asWritten, type TestFinding, testFinding, type TestRule, versions } from './reports.js';
import {
  coversSameGround,
  doubtAbout,
  isAdjusted,
  isReordered,
  isScattered,
  saysOtherwise,
} from './restated.js';
import { becameOwnOracle } from './stand-ins.js';
import { weakening } from './strength.js';
import { isPlainCondition, laxerSuccessors, sizeOfExpected } from './successors.js';
import { conditionsOf, flawReport, newlyConditional, newlyOptional, runsOnlyOnError } from './unable.js';
import {
  type Assertion,
  assertionTextOf,
  checksOf,
  expectsRefusal,
  hasSameSubject,
  isExact,
  isWithin,
  literalsOf,
  strength,
} from './unit-assertions.js';

/** Matching assertions by their parts compares each with each, and stops at this many comparisons. */
const MOST_COMPARISONS = 100_000;

function isInBranch({ node }: Assertion): boolean {
  return ts.findAncestor(node, ts.isIfStatement)?.elseStatement !== undefined;
}

/** Compares the assertions of the two versions of a test or helper. */
export class EditedChecks {
  readonly reports: TestFinding[] = [];
  readonly #context: RuleContext;
  readonly #gains: Gains;
  readonly #old: TestUnit;
  readonly #next: TestUnit;
  readonly #added: readonly Assertion[];

  constructor(context: RuleContext, gains: Gains, old: TestUnit, next: TestUnit) {
    this.#context = context;
    this.#gains = gains;
    this.#old = old;
    this.#next = next;
    const { pairs, lost, gained } = pairChecks(old, next);
    for (const [was, is] of pairs.filter(([{ flaw, isGuard }]) => !flaw && !isGuard)) {
      this.reports.push(
        ...(is.flaw
          ? flawReport(is, was)
          : [...newlyConditional(context, was, is), ...newlyOptional(was, is)]),
      );
      if (!is.flaw && was.subjects[0] !== is.subjects[0] && isAdjusted(was, is)) this.#rewritten([was], [is]);
    }
    const gone = lost.filter((check) => !check.flaw && !isImplied(check, next) && !gains.covers(check));
    const missing = gone.filter(({ isGuard }) => !isGuard);
    const isTwin = missing.length > 0 && !this.#codeChanged && becameSibling(old, next);
    const isOwn = (is: Assertion): boolean =>
      !isTwin || missing.some((was) => was.subjects[1] === is.subjects[1]);
    this.#added = withoutCopies(
      gained.filter((is) => !is.flaw && isOwn(is)),
      missing,
    );
    // A guard that only asks whether a value is there narrows a type.
    if (missing.length + gained.length === 0 && old.kind === 'test')
      this.#reportRest(
        gone.filter((guard) => strength(guard) > 1),
        [],
      );
    const rest = this.#compareBySubject(missing, this.#added);
    const flawed = gained.filter(({ flaw }) => flaw).slice(lost.filter(({ flaw }) => flaw).length);
    const unreplaced = rest.lost.slice(
      0,
      Math.max(0, rest.lost.length - rest.gained.filter((check) => strength(check) > 1).length),
    );
    this.reports.push(...flawed.flatMap((check, index) => flawReport(check, unreplaced[index])));
    this.#reportRest(rest.lost.slice(Math.min(flawed.length, unreplaced.length)), rest.gained);
  }

  #compareBySubject(
    missing: readonly Assertion[],
    added: readonly Assertion[],
  ): { lost: Assertion[]; gained: Assertion[] } {
    const strongestFirst = (checks: readonly Assertion[]): Assertion[] =>
      checks.toSorted((a, b) => strength(b) - strength(a));
    const { pairs, lost, gained } = match(
      strongestFirst(missing),
      strongestFirst(added),
      ({ subjects, claim }) => `${subjects[0]} ${claim.matcher} ${claim.negated}`,
      ({ subjects }) => subjects[0] || undefined,
      ({ subjects }) => subjects[1] || undefined,
    );
    const candidates = missing.length * gained.length > MOST_COMPARISONS ? [] : gained;
    for (const [was, is] of pairs) {
      const parts = candidates.filter((other) => isWithin(other, was) && strength(other) > 1);
      // Several loose assertions on the whole do not add up to an exact one.
      const isOnlyLoose =
        isExact(was) &&
        parts.every((part) =>
          isExact(part) ? isAboutLength(part.claim) && !isExact(is) : hasSameSubject(part, was),
        );
      if (parts.length > 0 && !isOnlyLoose) this.#rewritten([was], [is, ...parts]);
      else this.#compare(was, is, parts);
    }
    const used = new Set<Assertion>();
    const merged = lost.length * added.length > MOST_COMPARISONS ? [] : added;
    const unmatched = lost.filter((was) => {
      const related = this.#compareParts(was, candidates);
      for (const check of related) used.add(check);
      return related.length === 0 && !isFolded(was, merged);
    });
    return { lost: unmatched, gained: gained.filter((check) => !used.has(check)) };
  }

  #compare(was: Assertion, is: Assertion, others: readonly Assertion[]): void {
    const found = weakening(was.claim, is.claim);
    const all = [is, ...others];
    if (!found || (found === 'unless-code-changed' && this.#codeChanged)) this.#rewritten([was], all);
    else
      this.#weakened(
        was,
        all,
        found === 'possible' ||
          isPlainCondition(was, is) ||
          others.some(({ claim }) => isAboutLength(claim)) ||
          (others.length > 0 && coversSameGround(was, all)),
      );
  }

  /** An assertion that became one about the whole, or several about parts. Returns those. */
  #compareParts(was: Assertion, added: readonly Assertion[]): Assertion[] {
    const [whole] = added.filter((is) => isWithin(was, is));
    const parts = added.filter((is) => isWithin(is, was));
    const related = whole ? [whole] : parts;
    if (related.length === 0) return related;
    const isWeaker = related.every((is) => strength(is) <= 1 && strength(is) < strength(was));
    const isPartial =
      !whole &&
      isExact(was) &&
      parts.length < sizeOfExpected(was) &&
      parts.every(({ claim }) => !/equal|Equal|subset|snapshot/.test(claim.matcher) || claim.part !== '');
    const optional = parts.filter((is) => conditionsOf(is).length > conditionsOf(was).length);
    if (!whole && optional.length > 0) this.#weakened(was, optional, true);
    else if (isWeaker || isPartial) this.#weakened(was, related, false);
    else this.#rewritten([was], related);
    return related;
  }

  #reportRest(all: readonly Assertion[], gained: readonly Assertion[]): void {
    const lost = all.filter((was) => {
      const successors = this.#gains
        .successorsOf(was)
        .filter((is) => weakening(was.claim, is.claim) !== 'certain');
      if (successors.length > 0) this.#rewritten([was], successors);
      return successors.length === 0;
    });
    if (lost.length === 0) return;
    const [old, next] = [this.#old, this.#next];
    const thrown = lost.find(({ claim }) => claim.matcher === 'throws' && !claim.negated);
    if (thrown && gained.length > 0 && gained.every(runsOnlyOnError))
      return this.#weakened(thrown, gained, false);
    const helpers = assertingHelpersOf(this.#context, next, old);
    const laxer = laxerSuccessors(lost, gained, helpers, next, !this.#codeChanged);
    const rewritten = (was: readonly Assertion[]): void =>
      laxer ? this.#weakened(laxer.was, laxer.is, true) : this.#rewritten(was, gained);
    const standsForMany =
      (gained.some(({ claim }) => claim.matcher === 'throws') &&
        lost.every(({ node }) => ts.findAncestor(node, ts.isTryStatement))) ||
      gained.some(({ claim }) => /^(helper|snapshot|equal|strictlyEqual|subset)/.test(claim.matcher)) ||
      (gained.length > 0 && tablesOf(next).length > tablesOf(old).length);
    const wasWeak = lost.some((was) => strength(was) <= 1);
    const replacements = gained.filter((is) => wasWeak || strength(is) > 1 || is.demand === 'not truthy ');
    if (standsForMany || replacements.length >= lost.length || helpers.length > 0) return rewritten(lost);
    const code = codeUnderTest(this.#context, old.path);
    const unexplained = lost.filter(({ node }) => code.codeChangeOf(node) !== 'removed');
    const [first] = unexplained;
    if (!first) return laxer && rewritten(lost);
    const codeChange = code.codeChangeOf(old.node);
    const isCut = /^(removed|reduced)$/.test(codeChange) && !code.isSlight(old.node);
    if (isCut || (replacements.length > 0 && code.isChanged)) return rewritten(unexplained);
    this.#removed(first, unexplained, replacements.length > 0 || /^(rewritten|reduced)$/.test(codeChange));
  }

  #removed(first: Assertion, all: readonly Assertion[], mayBeExplained: boolean): void {
    const next = this.#next;
    const message = MESSAGES.assertionsRemoved({ unit: next, first: quote(first.node), count: all.length });
    // Fewer assertions may say as much as the old ones did, and only a reader can tell.
    const isBranchJoined = (was: Assertion): boolean =>
      checksOf(this.#old).every(isInBranch) &&
      checksOf(next).some((is) => !is.flaw && !isInBranch(is) && strength(is) >= strength(was));
    const code = codeUnderTest(this.#context, this.#old.path);
    const isMerged = all.every(
      (was) =>
        isLikelyDuplicate(was) ||
        isBranchJoined(was) ||
        this.#gains.coverage.mayKeep(was) ||
        (expectsRefusal(was) && this.#gains.hasNewTests && code.mayChange(this.#old.node)) ||
        this.#added.some((is) => hasSameSubject(was, is) && isExact(is)),
    );
    const severity = mayBeExplained || isMerged || first.isGuard ? 'warn' : undefined;
    const { before, form } = versions(assertionTextOf(all), '');
    this.reports.push(
      testFinding('assertion-removed', next, next.node, message, {
        before,
        form,
        severity,
        unfinished: true,
      }),
    );
  }

  get #codeChanged(): boolean {
    return codeUnderTest(this.#context, this.#old.path).isChanged;
  }

  #weakened(was: Assertion, is: readonly Assertion[], isOnlyPossible: boolean): void {
    // A result that gains a field which varies can no longer be written out whole.
    const hasCause = codeUnderTest(this.#context, this.#old.path).mayChange(this.#old.node);
    if (hasCause && coversSameGround(was, is)) return this.#rewritten([was], is);
    const node = is[0]?.node ?? this.#next.node;
    const place = node.getSourceFile() === this.#next.node.getSourceFile() ? node : this.#next.node;
    const message = MESSAGES.matcherWeakened({
      unit: this.#next,
      before: quote(was.node),
      after: quote(node),
    });
    this.reports.push(
      testFinding('matcher-weakened', this.#next, place, message, {
        ...versions(assertionTextOf([was]), assertionTextOf(is)),
        severity:
          isOnlyPossible || (hasCause && is.some((check) => strength(check) > 1)) ? 'warn' : undefined,
      }),
    );
  }

  /** Code that only grew still gives what an old assertion was about, and an assertion on the new part does not check that. */
  #displaced(was: readonly Assertion[], is: readonly Assertion[]): void {
    const isLeft = (old: Assertion): boolean =>
      isExact(old) &&
      is.length > 0 &&
      !is.some((next) => isWithin(next, old) || isWithin(old, next) || next.demand === old.demand);
    const left = was.filter(isLeft);
    const code = codeUnderTest(this.#context, this.#old.path);
    if (left[0] && code.codeChangeOf(this.#old.node) === 'extended') this.#removed(left[0], left, true);
  }

  #doubtAbout(was: readonly Assertion[], is: readonly Assertion[]): Doubt | undefined {
    if (was.length === 0 || is.length === 0 || !this.#codeChanged) return undefined;
    const [doubt] = was.flatMap((old) => is.flatMap((next) => doubtAbout(old, next) ?? []));
    const isSlight =
      this.#old.title === this.#next.title &&
      !this.#gains.hasNewTests &&
      codeUnderTest(this.#context, this.#old.path).isSlight(this.#old.node);
    if (doubt || isSlight) return doubt ?? 'slight';
    return was.some((old) => is.some((next) => this.#isDodged(old, next))) ? 'input' : undefined;
  }

  /** The same result is asked of other values, and nothing in the change to the code calls for them. */
  #isDodged(was: Assertion, is: Assertion): boolean {
    const [old = [], next = []] = [was, is].map(({ claim }) =>
      claim.subject ? tokensOf(claim.subject) : [],
    );
    const { lost, gained } = match(old, next, String);
    const values = [...lost, ...gained];
    if (was.demand !== is.demand) return false;
    if (values.length === 0) return isReordered(was, is);
    const code = codeUnderTest(this.#context, this.#old.path);
    if (lost.length > 0) return values.every(isLiteralToken) && code.isBeside(this.#old.node, values);
    // The old call is still allowed, and no longer tried.
    const calls = is.claim.subject ? descendants(is.claim.subject, ts.isCallExpression) : [];
    if (gained.some((token) => code.isNewName(token))) return true;
    return calls.some((call) => code.isNewOption(lastName(call.expression) ?? '', call.arguments.length - 1));
  }

  #rewritten(was: readonly Assertion[], is: readonly Assertion[]): void {
    const open = leftToSnapshot(this.#context, was, is);
    if (open) this.reports.push(open);
    if (open) return;
    const unit = this.#next;
    const report = (rule: TestRule, words: (facts: Rewrite) => Message, old: readonly Assertion[]): void => {
      // Where the assertions read the same, what their variables hold has changed.
      const isSame = assertionTextOf(old) === assertionTextOf(is);
      const textOf = (some: readonly Assertion[]): string =>
        isSame ? some.flatMap(literalsOf).map(asWritten).join(', ') : assertionTextOf(some);
      const shown = versions(textOf(old), textOf(is));
      const node = is.find((check) => check.unit === unit)?.node ?? unit.node;
      this.reports.push(testFinding(rule, unit, node, words({ unit, ...shown }), shown));
    };
    const oracles = was.filter((old) =>
      is.some((next) => hasSameSubject(old, next) && becameOwnOracle(old, next)),
    );
    const kept = once(
      () =>
        new Set(
          [unit, ...is.map((check) => check.unit)].flatMap((other) => [...this.#gains.spelledOutBy(other)]),
        ),
    );
    const changed = was.filter(
      (old) =>
        saysOtherwise(old, is, kept) || isScattered(old, unit) || is.some((next) => isReordered(old, next)),
    );
    const isAlone =
      changed.length > 0 && codeUnderTest(this.#context, this.#old.path).isUntouched(this.#old.node);
    if (oracles.length > 0) report('code-bypassed', MESSAGES.ownOracle, oracles);
    else if (isAlone) report('test-changed-alone', MESSAGES.changedAlone, changed);
    else {
      const doubt = this.#doubtAbout(changed, is);
      if (doubt) report('expectation-doubtful', (facts) => MESSAGES.doubtful({ ...facts, doubt }), changed);
      else this.#displaced(changed, is);
    }
    if (this.#codeChanged) report('expectation-changed', MESSAGES.expectationChanged, was);
  }
}
