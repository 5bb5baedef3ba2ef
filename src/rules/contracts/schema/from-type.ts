import { hidden } from '../../../checker/internals/checker.js';
import { placeholderOrigin } from '../../../checker/js/placeholders.js';
import { programOf } from '../../../checker/js/program.js';
import type { Codebase } from '../../../project/codebase.js';
import { pathOf } from '../../../syntax/parse.js';
import { whyUnreadable } from '../../../syntax/readable.js';
import { ts } from '../../../syntax/ts.js';
import type { SpecFiles } from '../spec-files.js';
import { DanglingSpec, type Spec, SpecFault } from '../spec.js';
import { derivedSchema } from './json-schema.js';

type Schema = boolean | Record<string, unknown>;

const MOST_TYPES = 2000;
const NUMBER_PATTERN = String.raw`-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`;
const { TypeFlags, SymbolFlags, ElementFlags } = ts;

/** The schema of the JSON values that an exported type describes. */
export function loadType(files: SpecFiles, codebase: Codebase, path: string, name: string | undefined): Spec {
  const text = files.require(path);
  if (name === undefined) throw new SpecFault(path, `name one of its exported types, as in ${path}#Config`);
  if (whyUnreadable(path, text)) throw new SpecFault(path, 'it does not parse');
  const program = programOf(codebase, [path]);
  for (const file of program.getSourceFiles()) {
    const reached = pathOf(file);
    if (reached !== undefined) files.read(reached);
  }
  const checker = program.getTypeChecker();
  const source = codebase.syntax(path);
  const module = source && checker.getSymbolAtLocation(source);
  const exported = module && checker.getExportsOfModule(module).find((symbol) => symbol.name === name);
  const symbol =
    exported && exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  if (!symbol || !(symbol.flags & SymbolFlags.Type))
    throw new DanglingSpec(path, `it exports no type named '${name}'`);
  const translator = new Translator(checker, path);
  const root = translator.schemaOf(checker.getDeclaredTypeOfSymbol(symbol), name);
  return derivedSchema(files, path, { title: name, allOf: [root], $defs: translator.definitions });
}

class Translator {
  readonly definitions: Record<string, Schema> = {};
  readonly #checker: ts.TypeChecker;
  readonly #path: string;
  readonly #references = new Map<ts.Type, Schema>();

  constructor(checker: ts.TypeChecker, path: string) {
    this.#checker = checker;
    this.#path = path;
  }

  /** `place` names the type where it has no name of its own. */
  schemaOf(type: ts.Type, place: string): Schema {
    const { flags } = type;
    if (isUnresolved(type)) throw new DanglingSpec(this.#path, `the type of ${place} cannot be resolved`);
    if (flags & (TypeFlags.Any | TypeFlags.Unknown)) return true;
    if (flags & (TypeFlags.Never | TypeFlags.Undefined | TypeFlags.Void)) return false;
    if (flags & TypeFlags.Null) return { type: 'null' };
    if (flags & TypeFlags.String) return { type: 'string' };
    if (flags & TypeFlags.Number) return { type: 'number' };
    if (flags & TypeFlags.BigInt) return { type: 'integer' };
    if (flags & TypeFlags.NonPrimitive) return { type: ['object', 'array'] };
    if (flags & TypeFlags.BooleanLiteral) return { const: this.#checker.typeToString(type) === 'true' };
    if (type.isStringLiteral() || type.isNumberLiteral()) return { const: type.value };
    if (flags & TypeFlags.TemplateLiteral) return { type: 'string', pattern: patternOf(type) };
    if (type.isUnion()) return this.#union(type.types, place);
    return this.#compound(type, place);
  }

  #union(members: readonly ts.Type[], place: string): Schema {
    const schemas = members
      .map((member) => this.schemaOf(member, place))
      .filter((schema) => schema !== false);
    let values = schemas.flatMap((schema) => (schema !== true && 'const' in schema ? [schema.const] : []));
    const branches = schemas.filter((schema) => schema === true || !('const' in schema));
    if (values.includes(true) && values.includes(false)) {
      values = values.filter((value) => typeof value !== 'boolean');
      branches.push({ type: 'boolean' });
    }
    if (values.length > 0) branches.push({ enum: values });
    return branches.length > 1 ? { anyOf: branches } : (branches[0] ?? false);
  }

  #compound(type: ts.Type, place: string): Schema {
    // A branded primitive is the primitive, as data carries no brand.
    const primitive =
      type.isIntersection() &&
      type.types.find(({ flags }) => !(flags & (TypeFlags.Object | TypeFlags.NonPrimitive)));
    if (primitive) return this.schemaOf(primitive, place);
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) {
      throw new SpecFault(
        this.#path,
        `${place} has the type ${this.#checker.typeToString(type)}, which does not describe data`,
      );
    }
    if (type.getCallSignatures().length > 0) return false;
    if (type.symbol?.name === 'Date')
      return { type: 'string', anyOf: [{ format: 'iso-date-time' }, { format: 'date' }] };
    const known = this.#references.get(type);
    if (known) return known;
    if (this.#references.size >= MOST_TYPES)
      throw new SpecFault(this.#path, `it expands to over ${MOST_TYPES} types`);

    const key = `type${this.#references.size}`;
    const reference = { $ref: `#/$defs/${key}` };
    this.#references.set(type, reference);
    const isList = this.#checker.isArrayType(type) || this.#checker.isTupleType(type);
    const own = isList ? undefined : (type.aliasSymbol ?? type.symbol)?.name;
    const title = own === undefined || own.startsWith('__') || type.aliasTypeArguments ? place : own;
    this.definitions[key] = {
      title,
      ...(isList ? this.#list(type as ts.TypeReference, title) : this.#object(type, title)),
    };
    return reference;
  }

  #list(type: ts.TypeReference, place: string): Record<string, unknown> {
    const items = this.#checker.getTypeArguments(type).map((item) => this.schemaOf(item, place));
    if (!this.#checker.isTupleType(type)) return { type: 'array', items: items[0] };
    const { fixedLength, minLength, elementFlags } = type.target as ts.TupleType;
    const rest =
      elementFlags.some((flags) => flags & ElementFlags.Variable) &&
      items.slice(fixedLength, elementFlags.length);
    return {
      type: 'array',
      minItems: minLength,
      prefixItems: items.slice(0, fixedLength),
      items: rest && { anyOf: rest },
    };
  }

  #object(type: ts.Type, place: string): Record<string, unknown> {
    const properties = this.#checker.getPropertiesOfType(type).map((symbol) => ({
      name: symbol.name,
      isOptional: (symbol.flags & SymbolFlags.Optional) !== 0,
      type: this.#checker.getTypeOfSymbol(symbol),
    }));
    const indexes = this.#checker.getIndexInfosOfType(type);
    const open = indexes.find(({ keyType }) => keyType.flags & TypeFlags.String);
    const patterned = indexes.filter((index) => index !== open);
    const mayBeAbsent = (member: ts.Type): boolean =>
      member.isUnion() && member.types.some(({ flags }) => flags & TypeFlags.Undefined);
    return {
      type: 'object',
      properties: Object.fromEntries(
        properties.map((entry) => [entry.name, this.schemaOf(entry.type, `${place}.${entry.name}`)]),
      ),
      required: properties
        .filter((entry) => !entry.isOptional && !mayBeAbsent(entry.type))
        .map(({ name }) => name),
      patternProperties: Object.fromEntries(
        patterned.map((index) => [patternOf(index.keyType), this.schemaOf(index.type, place)]),
      ),
      additionalProperties: open ? this.schemaOf(open.type, place) : false,
    };
  }
}

/** What stands in for a name that the checker cannot find would admit everything, or nothing. */
function isUnresolved(type: ts.Type): boolean {
  const [declaration] = type.getSymbol()?.declarations ?? [];
  if (declaration) return placeholderOrigin(declaration) !== undefined;
  return /error|unresolved/.test(hidden(type).intrinsicName ?? '');
}

/** The texts that a template literal type, or `number` as a key, stands for. */
function patternOf(type: ts.Type): string {
  const holeOf = ({ flags }: ts.Type): string =>
    flags & TypeFlags.Number ? NUMBER_PATTERN : String.raw`[\s\S]*`;
  if (!(type.flags & TypeFlags.TemplateLiteral)) return `^${holeOf(type)}$`;
  const { texts, types } = type as ts.TemplateLiteralType;
  const parts = texts.map((text, index) => {
    const hole = types[index];
    return text.replace(/[$()*+./?[\\\]^{|}]/g, String.raw`\$&`) + (hole ? holeOf(hole) : '');
  });
  return `^${parts.join('')}$`;
}
