import { olderCompilerAt } from '../../checker/installed/libraries.js';
import { isSourcePath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { typedPackageOf } from '../../project/workspaces.js';
import { remember } from '../../support/memo.js';
import { walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { BlindSpots } from './blind-spots.js';
import type { LocatedError } from './old-errors.js';

/** The first quoted text of these errors is a module or a package of types that did not load. */
const UNLOADED = new Set([2307, 2354, 2664, 2688, 2792, 2875, 2882, 7016]);
export const FILE_NOT_FOUND = 6053;
/** A named import from a module that only a wildcard declares, as `*.vue`. */
const NOT_IN_WILDCARD = /^(Module|Namespace) '"\*\.\w+"/;
/** "Do you need to install type definitions for …", and JSX with no types for it. */
const WANTS_TYPES = new Set([2580, 2581, 2582, 2584, 2591, 2592, 2593, 2602, 2867, 2868, 2874, 7026]);
const UNKNOWN_NAME = new Set([2304, 2503, 2552, 2833]);
const UNKNOWN_MEMBER = new Set([2339, 2353, 2551, 2561, 4112, 4113, 4117]);
const NEWER_LIBRARY = new Set([2550, 2583, 2585]);
/** What follows from a value whose type is not known: `any`, `unknown`, or no error where one was expected. */
const FOLLOWS_FROM_ANY = new Set([
  2347, 2366, 2571, 2578, 2589, 2604, 2607, 2698, 2775, 2786, 7006, 7010, 7011, 7018, 7019, 7022, 7023, 7024,
  7030, 7031, 7053, 18046,
]);
const IMPLICIT_PARAMETER = new Set([7006, 7019, 7031]);
const VAGUE_TYPE = /\b(any|unknown)\b|'(\{\}|never(\[\])?)'/;
/** Runtimes and test runners declare these. */
const HOST_GLOBAL =
  /^(__dirname|__filename|global|exports|NodeJS|JSX|React|Bun|Deno|Buffer\w+|(set|clear)(Timeout|Interval|Immediate)|queueMicrotask|structuredClone|performance|crypto|fetch|atob|btoa|URL\w*|Text(En|De)coder|Abort\w+|\w+Stream|Request\w*|Response\w*|Headers\w*|FormData|Blob|File|(Custom|Message)?Event(Target)?|DOMException|(Message|Broadcast)(Channel|Port)|WebSocket|navigator|Performance\w*|CryptoKey|expect\w*|assert\w*|vi|vitest|jest|cy|Cypress|(before|after)(Each|All)?|[xf](it|describe)|context)$/;
/** Packages add members to these. */
const HOST_TYPE =
  /^(ImportMeta\w*|ErrorConstructor|Console|Window.*|typeof globalThis|ProcessEnv|SymbolConstructor|\w*Assertion\b.*|\w*Matchers\b.*)$/;

const quotedIn = (message: string): string[] =>
  Array.from(message.matchAll(/'([^']*)'/g), (match) => match[1] ?? '');

/** Tells which errors may be no fault of the code, because the compiler could not see all that the code uses. */
export class UnreliableErrors {
  readonly #codebase: Codebase;
  readonly #blind: BlindSpots;
  readonly #withUnknownGlobals: ReadonlySet<string>;
  readonly #tainted = new Map<string, boolean>();

  constructor(codebase: Codebase, blind: BlindSpots, all: readonly LocatedError['error'][]) {
    this.#codebase = codebase;
    this.#blind = blind;
    this.#withUnknownGlobals = new Set(
      all.filter((error) => this.#lacksGlobal(error)).map(({ path }) => path),
    );
  }

  /** Whether the error is that a module or a global could not be loaded, or may follow from that. */
  about({ error }: LocatedError): boolean {
    const { code, message, reasons, path, project } = error;
    const isMissingBase = code === FILE_NOT_FOUND && !isSourcePath(path) && reasons.length === 0;
    if (UNLOADED.has(code) || isMissingBase) return this.#isHiddenModule(error);
    if (NOT_IN_WILDCARD.test(message) || this.#lacksGlobal(error) || this.#isOfNewerLibrary(error))
      return true;
    const isTainted = (): boolean =>
      this.#withUnknownGlobals.has(path) ||
      remember(this.#tainted, path, () => this.#blind.reaches(path, project));
    return this.#tainted.get(path) !== false && this.#canFollowFromAny(error) && isTainted();
  }

  /** Since 5.9, a typed array's buffer may be a shared one. Our library stands in for one that is not installed. */
  #isOfNewerLibrary({ message, reasons, path, project }: LocatedError['error']): boolean {
    return (
      project.version < 5.9 &&
      [message, ...reasons].some((text) =>
        text.includes("Type 'ArrayBufferLike' is not assignable to type 'ArrayBuffer'"),
      ) &&
      !olderCompilerAt(this.#codebase.tree, path)
    );
  }

  #isHiddenModule({ code, message, path, project }: LocatedError['error']): boolean {
    const [specifier = ''] = quotedIn(message);
    return (
      this.#blind.hides(path, specifier, project) ||
      (code === 2688 && this.#blind.lacksGlobals(path, project))
    );
  }

  #lacksGlobal({ code, message, path, project }: LocatedError['error']): boolean {
    const [name = '', type = ''] = quotedIn(message);
    const couldBe =
      WANTS_TYPES.has(code) ||
      (UNKNOWN_MEMBER.has(code) && HOST_TYPE.test(type)) ||
      (code === 7017 && message.includes('globalThis')) ||
      (UNKNOWN_NAME.has(code) && HOST_GLOBAL.test(name));
    if (couldBe) return this.#blind.lacksGlobals(path, project);
    if (NEWER_LIBRARY.has(code)) return this.#blind.missingBehind(path, 'node:fs') !== undefined;
    if (!UNKNOWN_NAME.has(code)) return false;
    // `chrome` is declared by @types/chrome, and `D1Database` by a package that the tsconfig lists for its globals.
    const { types = [] } = project.config.options;
    const isListed = (entry: string): boolean =>
      !/^(node|vite|vitest|jest|mocha)\b/.test(entry) && this.#blind.missingBehind(path, entry) !== undefined;
    return (
      types.some(isListed) ||
      this.#blind
        .missingAt(path)
        .some((missing) => missing.startsWith('@types/') && typedPackageOf(missing) === name.toLowerCase())
    );
  }

  #canFollowFromAny(error: LocatedError['error']): boolean {
    const { code, message, reasons } = error;
    if (IMPLICIT_PARAMETER.has(code)) return !this.#isInDeclaredParameter(error);
    if (FOLLOWS_FROM_ANY.has(code) || [message, ...reasons].some((text) => VAGUE_TYPE.test(text)))
      return true;
    return UNKNOWN_MEMBER.has(code) && quotedIn(message).some((type) => this.#isDerived(error.path, type));
  }

  /** The parameters of a declared function take no type from their context, known or not. */
  #isInDeclaredParameter({ path, start }: LocatedError['error']): boolean {
    const file = this.#codebase.syntax(path);
    let owner: ts.Node | undefined;
    if (file) {
      walk(file, (node) => {
        if (start < node.pos || start >= node.end) return false;
        if (ts.isParameter(node)) owner = node.parent;
        return true;
      });
    }
    return owner !== undefined && (ts.isFunctionDeclaration(owner) || ts.isClassLike(owner.parent));
  }

  /** Whether a type extends another, which may be one that did not load. */
  #isDerived(path: string, type: string): boolean {
    const name = /^(?:typeof )?([A-Z]\w*)/.exec(type)?.[1];
    if (name === undefined) return false;
    const heritage = new RegExp(`\\b(class|interface) ${name}\\b[^{]*\\bextends\\b`);
    return this.#blind.someReachedFrom([path], (file) => heritage.test(this.#codebase.tree.read(file) ?? ''));
  }
}
