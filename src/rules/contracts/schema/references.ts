import { createRequire } from 'node:module';
import { unescape } from 'node:querystring';
import type { Span } from '../../../data/data-node.js';
import { type DataPath, membersOf, pointerPath, valueAt } from '../../../data/data-path.js';
import { type DataFile, formatOf, isDataPath, positionIn, readData } from '../../../data/read.js';
import { directoryOf } from '../../../files/paths.js';
import { remember } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import { beside, type SpecFiles } from '../spec-files.js';
import { DanglingSpec, SpecFault } from '../spec.js';

/** A file of schemas. */
interface SchemaDocument {
  readonly path: string;
  readonly value: unknown;
  readonly data?: DataFile;
}

export interface SchemaLocation {
  readonly document: SchemaDocument;
  readonly pointer: DataPath;
}

/** A part of a document that has an address of its own. */
interface Resource extends SchemaLocation {
  readonly address: string;
  readonly anchors: Map<string, SchemaLocation>;
}

const META_SCHEMA = /^https?:\/\/json-schema\.org\/draft-(0[67])\/schema$/;
const HOLDS_DATA = new Set<unknown>(['const', 'enum', 'default', 'examples']);
const HOLDS_NAMES = new Set<unknown>(['properties', '$defs', 'definitions']);

export function faultAt(
  { document, pointer }: SchemaLocation,
  message: string,
  Fault: typeof SpecFault = SpecFault,
): SpecFault {
  const { path, data } = document;
  const root = data?.documents[0];
  return new Fault(path, message, data && root && positionIn(data, root, pointer, true));
}

/** Finds what each `$ref` of one spec names, among the project's files and nowhere else. */
export class References {
  readonly #files: SpecFiles;
  readonly #byPath = new Map<string, Resource>();
  readonly #byAddress = new Map<string, Resource>();
  readonly #enclosing = new Map<unknown, Resource>();

  constructor(files: SpecFiles) {
    this.#files = files;
  }

  /** The root of a schema that is in no file of the project. */
  adopt(path: string, value: unknown): SchemaLocation {
    return this.#index({ path, value });
  }

  resolve(from: SchemaLocation, keyword: string, reference: string): SchemaLocation {
    const here =
      this.#enclosing.get(valueAt(from.document.value, from.pointer)) ?? this.open(from.document.path);
    const [target = '', fragment = ''] = reference.split('#');
    const resource = target === '' ? here : this.#resourceAt(here, target);
    const found = resource && this.within(resource, unescape(fragment));
    if (found) return keyword === '$ref' ? found : this.#outermost(found, fragment);
    const place = { ...from, pointer: [...from.pointer, keyword] };
    if (resource || beside('', target) !== undefined)
      throw faultAt(place, `${keyword} '${reference}' leads to nothing in the project`, DanglingSpec);
    throw faultAt(
      place,
      `${keyword} '${reference}' is not in the project, and nothing is fetched. Save a copy beside the schema, and refer to that`,
    );
  }

  /** What a JSON pointer or an anchor names. */
  within({ document, pointer: base }: SchemaLocation, fragment: string): SchemaLocation | undefined {
    if (fragment !== '' && !fragment.startsWith('/')) {
      return this.#enclosing.get(valueAt(document.value, base))?.anchors.get(fragment);
    }
    const pointer = [...base, ...(fragment === '/' ? [] : pointerPath(undefined, fragment))];
    return valueAt(document.value, pointer) === undefined ? undefined : { document, pointer };
  }

  /** A dynamic reference goes to the spec's own file if that declares the same anchor. */
  #outermost(found: SchemaLocation, anchor: string): SchemaLocation {
    const isDynamic = ({ document, pointer }: SchemaLocation): boolean => {
      const schema = valueAt(document.value, pointer);
      return isRecord(schema) && (schema.$dynamicAnchor === anchor || schema.$recursiveAnchor === true);
    };
    const [entry] = this.#byPath.values();
    const outer = entry && this.within(entry, anchor);
    return outer && isDynamic(found) && isDynamic(outer) ? outer : found;
  }

  #resourceAt(here: Resource, target: string): Resource | undefined {
    const address = addressOf(target, here.address);
    const known = this.#byAddress.get(address);
    if (known?.document === here.document) return known;
    const path = beside(here.document.path, unescape(target));
    if (path !== undefined && this.#files.read(path) !== undefined) return this.open(path);
    if (known) return known;
    const draft = META_SCHEMA.exec(address)?.[1];
    if (draft === undefined) return this.#search(here.document.path, address);
    const metaSchema = `ajv/dist/refs/json-schema-draft-${draft}.json`;
    return this.#index({ path: address, value: createRequire(import.meta.url)(metaSchema) });
  }

  /** Schemas that refer to each other by `$id` are looked for in the folder of the one that refers, and below. */
  #search(from: string, address: string): Resource | undefined {
    const { tree } = this.#files;
    const folder = directoryOf(from) === '' ? '' : `${directoryOf(from)}/`;
    const name = address.split(/[/:]/).at(-1) ?? '';
    const owner = tree.paths().find((path) => {
      if (!path.startsWith(folder) || !isDataPath(path) || !tree.read(path)?.includes(name)) return false;
      const id = valueAt(readSchema(path, this.#files.read(path) ?? '').documents[0]?.value, ['$id']);
      return typeof id === 'string' && addressOf(id, fileAddress(path)) === address;
    });
    return owner === undefined ? undefined : this.open(owner);
  }

  /** The root of a file. */
  open(path: string): Resource {
    return remember(this.#byPath, path, () => {
      const data = readSchema(path, this.#files.require(path));
      const { fault } = data;
      const [duplicate] = data.duplicates;
      const refuse = (why: string, span: Span): SpecFault => new SpecFault(path, why, data.positionOf(span));
      if (fault) throw refuse(`it does not parse: ${fault.message}`, [fault.offset, fault.offset]);
      if (duplicate) throw refuse(`it has a duplicate key '${duplicate.key}'`, duplicate.span);
      if (data.documents.length > 1) throw new SpecFault(path, 'it holds several documents');
      return this.#index({ path, data, value: data.documents[0]?.value });
    });
  }

  #index(document: SchemaDocument): Resource {
    const root: Resource = { document, pointer: [], address: fileAddress(document.path), anchors: new Map() };
    this.#visit(document.value, [], root);
    return this.#enclosing.get(document.value) ?? root;
  }

  #visit(value: unknown, pointer: DataPath, outer: Resource): void {
    const { document } = outer;
    let resource = outer;
    if (isRecord(value)) {
      const id = value.$id ?? (pointer.length === 0 ? value.id : undefined);
      const [address = '', oldAnchor] = typeof id === 'string' ? id.split('#') : [];
      if (address !== '') {
        resource = { document, pointer, address: addressOf(address, outer.address), anchors: new Map() };
        this.#byAddress.set(resource.address, resource);
      }
      for (const anchor of [oldAnchor, value.$anchor, value.$dynamicAnchor]) {
        if (typeof anchor === 'string') resource.anchors.set(anchor, { document, pointer });
      }
      this.#enclosing.set(value, resource);
    }
    for (const [key, member] of membersOf(value)) {
      if (!HOLDS_DATA.has(key) || HOLDS_NAMES.has(pointer.at(-1)))
        this.#visit(member, [...pointer, key], resource);
    }
  }
}

/** Comments are taken in a JSON schema, as editors take them. */
export function readSchema(path: string, text: string): DataFile {
  const format = /\.json$/i.test(path) ? undefined : formatOf(path);
  return readData(text, format ?? 'jsonc');
}

function fileAddress(path: string): string {
  return `project:/${path}`;
}

function addressOf(reference: string, base: string): string {
  return (URL.canParse(reference, base) ? new URL(reference, base).href : reference).replace(/#$/, '');
}
