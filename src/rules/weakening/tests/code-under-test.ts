import { isTestPath } from '../../../policy/test-paths.js';
import { introduced, match } from '../../../support/match.js';
import { once, perObject, remember } from '../../../support/memo.js';
import { isFunction } from '../../../syntax/expressions.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf } from './catalogue.js';
import { declarationsOf, type Declared, reachedFrom, structureOf, vocabularyOf } from './declarations.js';
import { isPartOfGoneText, renamesBetween, wordsGone } from './lost-names.js';
import { reachOf, servesTests } from './reach.js';
import { isAmong } from './restated.js';
import { wordsOf } from './words.js';

/** What the change did to the code that a test exercises. To tweak it is to replace or drop one token, and to extend it is only to add. */
export type CodeChange =
  | 'untouched'
  | 'tweaked'
  | 'extended'
  | 'changed'
  | 'rewritten'
  | 'reduced'
  | 'removed';

const RUN = 3;
/** Of runs of three tokens: about one statement, where a changed operator or constant costs three. */
const LEAST_REWRITE = 16;

/** In tokens: a call with its arguments, or a short condition. */
const MOST_SLIGHT = 8;

function runsOf({ tokens }: Declared): string[] {
  return tokens.map((token, index) => `${tokens[index - 2]} ${tokens[index - 1]} ${token}`);
}

/** How some declarations differ between the sides, in tokens and in runs of them. */
interface Difference {
  readonly dropped: readonly string[];
  readonly added: readonly string[];
  readonly lostRuns: readonly string[];
  readonly gainedRuns: readonly string[];
  readonly isRestructured: boolean;
}

function differenceOf(before: readonly Declared[], after: readonly Declared[]): Difference {
  const { lost: was, gained: is } = match(before, after, ({ text }) => text);
  const [oldTokens = [], newTokens = []] = [was, is].map((all) => all.flatMap(({ tokens }) => tokens));
  const tokens = match(oldTokens, newTokens, String);
  const runs = match(was.flatMap(runsOf), is.flatMap(runsOf), String);
  return {
    dropped: tokens.lost,
    added: tokens.gained,
    lostRuns: runs.lost,
    gainedRuns: runs.gained,
    isRestructured: introduced(was, is, structureOf).length > 0,
  };
}

function indexOf(files: readonly ts.SourceFile[]): Map<string, Declared[]> {
  const byName = new Map<string, Declared[]>();
  for (const declared of files.flatMap(declarationsOf)) {
    for (const name of declared.names.length > 0 ? declared.names : [''])
      remember(byName, name, () => []).push(declared);
  }
  return byName;
}

/** The code that the tests of one file reach, and what the change does to it. */
export class CodeUnderTest {
  readonly #context: RuleContext;
  readonly #testPath: string;
  readonly #modules: ReadonlySet<string>;
  readonly #changed: readonly SourceChange[];
  readonly #touchesData: boolean;
  readonly #isIndirect: boolean;
  readonly #hasOtherCause: boolean;

  constructor(context: RuleContext, testPath: string) {
    this.#context = context;
    this.#testPath = testPath;
    const { modules, changed, touchesData, isIndirect, hasOtherCause } = reachOf(context, testPath);
    this.#modules = modules;
    this.#changed = changed;
    this.#touchesData = touchesData;
    this.#isIndirect = isIndirect;
    this.#hasOtherCause = hasOtherCause;
  }

  get isChanged(): boolean {
    return this.#changed.length > 0 || this.#touchesData;
  }

  /** Whether nothing in the change can explain another outcome of some code of a test, or of the whole file. */
  isUntouched(code?: ts.Node): boolean {
    if (this.#hasOtherCause || this.#touchesData) return false;
    if (!this.isChanged) return true;
    if (!code) return this.#isAllUntouched();
    // A test that names none of the code, as one of a module's exports does, may be about any of it.
    const namesCode = this.#wordsReachedBy(code).some((word) => this.#facts().before.has(word));
    return namesCode && this.codeChangeOf(code) === 'untouched';
  }

  /** A helper or a table has no tests to go by, so only code that is added beside the old leaves it alone. */
  readonly #isAllUntouched = once((): boolean => {
    if (this.#tests().length > 0) return this.#tests().every((test) => this.isUntouched(test));
    const [was = [], is = []] = (['before', 'after'] as const).map((side) =>
      this.#changed.flatMap((source) => source[side] ?? []).flatMap(declarationsOf),
    );
    const { lost, gained } = match(
      was,
      is,
      (declared) => `${declared.tokens.join()} ${structureOf(declared)}`,
    );
    return lost.length === 0 && gained.length > 0 && gained.every(({ names }) => names.length > 0);
  });

  #tests(): ts.Node[] {
    const file = this.#context.before.syntax(this.#testPath);
    return (file ? catalogueOf(file).units : []).flatMap(({ kind, node }) => (kind === 'test' ? node : []));
  }

  /** With the words of the helpers that it imports. */
  #wordsReachedBy(code: ts.Node): string[] {
    const words = wordsOf(code, { withSetUp: true });
    return [...words, ...[...reachedFrom(words, this.#facts().helpers)].flatMap(({ tokens }) => tokens)];
  }

  /** Whether the change edits code that a test exercises, or may exercise. */
  mayChange(code: ts.Node): boolean {
    return this.isChanged && !this.isUntouched(code);
  }

  /** Whether the code lost a name or a text. */
  get hasShrunk(): boolean {
    return this.#changed.length > 0 && this.#facts().gone.size > 0;
  }

  codeChangeOf(code: ts.Node): CodeChange {
    if (this.#changed.length === 0) return this.isChanged ? 'changed' : 'untouched';
    const { gone } = this.#facts();
    const isGone = (word: string): boolean =>
      gone.has(word) || (word.startsWith('"') && isPartOfGoneText(word, gone));
    if ([...wordsOf(code, { withSetUp: false })].some(isGone)) return 'removed';
    const { dropped, added, lostRuns, gainedRuns, isRestructured, isRenamed } = this.#differenceFor(code);
    const [lost, gained] = [lostRuns.length, gainedRuns.length];
    if (lost > gained + 1) return 'reduced';
    if (lost >= LEAST_REWRITE && !isRenamed) return 'rewritten';
    if (lost + gained === 0) return isRestructured ? 'tweaked' : 'untouched';
    if (dropped.length === 0 && added.length > 0) return 'extended';
    return gained <= RUN && dropped.length === 1 && added.length <= 1 ? 'tweaked' : 'changed';
  }

  /** Whether the code of a test gains no name and no value but a bound or an offset, and loses little. A feature seldom looks like that. */
  isSlight(code?: ts.Node): boolean {
    if (this.#hasOtherCause || this.#touchesData) return false;
    if (!code) {
      const reaching = this.#tests().filter((test) => this.codeChangeOf(test) !== 'untouched');
      return reaching.length > 0 && reaching.every((test) => this.isSlight(test));
    }
    const change = this.codeChangeOf(code);
    if (change === 'untouched' || change === 'removed') return false;
    const { dropped, added, gainedRuns } = this.#differenceFor(code);
    const isOffByOne = gainedRuns.some((run) => / ([<>]=?|[+-]) #[012]$/.test(run));
    return (
      (change === 'tweaked' || dropped.length + added.length > 0) &&
      dropped.length + added.length <= MOST_SLIGHT &&
      added.every((token) => /^([^\w"#]+|_)$/.test(token) || (isOffByOne && /^#[012]$/.test(token)))
    );
  }

  /** Whether the code of a test changes a little, and in nothing that some values of the test have to do with. */
  isBeside(code: ts.Node, values: readonly string[]): boolean {
    if (
      this.#hasOtherCause ||
      this.#touchesData ||
      !/^(tweaked|changed|extended|reduced)$/.test(this.codeChangeOf(code))
    )
      return false;
    const { dropped, added } = this.#differenceFor(code);
    return dropped.length + added.length <= MOST_SLIGHT && !this.editsAnyOf(code, values);
  }

  /** Whether the code of a test gains or loses one of these values, or a part of one. */
  editsAnyOf(code: ts.Node, values: readonly string[]): boolean {
    const { dropped, added } = this.#differenceFor(code);
    const edited = new Set([...dropped, ...added]);
    return values.some(
      (value) =>
        isAmong(value, edited) ||
        [...edited].some((token) => token.length > 3 && value.includes(token.replace(/^["#]/, ''))),
    );
  }

  /** Whether the old code has something of this name. */
  declares(name: string): boolean {
    return this.#facts().before.has(name);
  }

  /** Whether the change brings this name into the code, and takes none out, as it does with a new option. */
  isNewName(name: string): boolean {
    const has = (file: ts.SourceFile | undefined): boolean => !!file && vocabularyOf(file).has(name);
    return (
      !this.hasShrunk &&
      this.#changed.some(({ after }) => has(after)) &&
      !this.#changed.some(({ before }) => has(before))
    );
  }

  /** Whether a function of this name stays, and takes what it took. */
  keepsParameters(name: string): boolean {
    const [was, is] = this.#parametersOf(name).map((lists) =>
      lists
        .flat()
        .map((parameter) => parameter.getText().replace(/\s/g, ''))
        .join(),
    );
    return was !== '' && was === is;
  }

  /** The parameter lists of the functions of a name, before and after. */
  #parametersOf(name: string): (readonly ts.ParameterDeclaration[])[][] {
    return [this.#facts().before, this.#facts().after].map((side) =>
      (side.get(name) ?? [])
        .flatMap(({ parts }) => parts.map((part) => (part as ts.VariableDeclaration).initializer ?? part))
        .filter(isFunction)
        .map(({ parameters }) => parameters),
    );
  }

  /** Whether the change gives a function an optional parameter in some place. */
  isNewOption(name: string, index: number): boolean {
    const [was = [], is = []] = this.#parametersOf(name).map((lists) => lists.map((list) => list[index]));
    return (
      was.length > 0 && !was.some(Boolean) && is.some((added) => added?.initializer ?? added?.questionToken)
    );
  }

  /** The declarations that some code of a test reaches on one side only, and the tokens in which they differ. */
  readonly #differenceFor = perObject((code: ts.Node) => {
    const { renamed, before, after } = this.#facts();
    const words = this.#wordsReachedBy(code);
    // A test that drives its code through a component or a process names none of it.
    if (this.#isIndirect && !words.some((word) => before.has(word)))
      words.push(...before.keys(), ...after.keys());
    const old = reachedFrom(words, before);
    const next = reachedFrom(
      words.map((word) => renamed.get(word) ?? word),
      after,
    );
    const was = [...old].filter((declared) => !next.has(declared));
    const is = [...next].filter((declared) => !old.has(declared));
    const key = [was, is]
      .map((all) =>
        all
          .map(this.#numberOf)
          .sort((a, b) => a - b)
          .join(),
      )
      .join(' ');
    const difference = remember(this.#differences, key, () => differenceOf(was, is));
    return { ...difference, isRenamed: words.some((word) => renamed.has(word)) };
  });

  /** Most tests of a file reach the same edited declarations. */
  readonly #differences = new Map<string, Difference>();
  #declarations = 0;
  readonly #numberOf = perObject((_declared: Declared) => this.#declarations++);

  readonly #facts = once(() => {
    const { before, sources, policy } = this.#context;
    const code = sources.filter(
      (source) =>
        !isTestPath(source.path, policy) &&
        (!source.before || this.#modules.has(source.path) || this.#changed.includes(source)),
    );
    const oldFiles = code.flatMap((source) => source.before ?? []);
    const newFiles = code.flatMap((source) => source.after ?? []);
    const changedPaths = new Set(sources.map(({ path }) => path));
    const kept = [...this.#modules]
      .filter((path) => !changedPaths.has(path) && !isTestPath(path, policy))
      .flatMap((path) => before.syntax(path) ?? []);
    const renamed = renamesBetween(oldFiles, newFiles);
    const gone = new Set(wordsGone(this.#context, this.#changed).filter((word) => !renamed.has(word)));
    const helpers = indexOf(
      [...this.#modules]
        .filter((path) => path !== this.#testPath && servesTests(path, policy))
        .flatMap((path) => before.syntax(path) ?? []),
    );
    return {
      gone,
      renamed,
      helpers,
      before: indexOf([...kept, ...oldFiles]),
      after: indexOf([...kept, ...newFiles]),
    };
  });
}

export const codeUnderTest = (context: RuleContext, testPath: string): CodeUnderTest =>
  remember(byTestPath(context), testPath, () => new CodeUnderTest(context, testPath));

const byTestPath = perObject((_context: RuleContext) => new Map<string, CodeUnderTest>());
