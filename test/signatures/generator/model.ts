/* An API as plain data. Edits change it in place, and a printer and a consumer each read it. */

export interface Member {
  name: string;
  type: Type;
  optional?: boolean;
  readonly?: boolean;
  /** Written as a method if its type is a function. */
  method?: boolean;
  /** For classes only. */
  modifier?: 'static' | 'protected' | 'private' | 'abstract' | 'accessor';
}

export interface Parameter {
  type: Type;
  optional?: boolean;
  rest?: boolean;
}

/** The one type parameter that a declaration can have. */
export interface Generic {
  constraint?: Type;
  fallback?: Type;
}

export type Type =
  | { kind: 'keyword'; name: string }
  | { kind: 'literals'; values: string[] }
  | { kind: 'template'; prefix: string; hole: 'string' | 'number' }
  | { kind: 'or'; of: Type; other: string }
  | { kind: 'list'; of: Type; readonly: boolean }
  | { kind: 'tuple'; elements: Parameter[] }
  | { kind: 'box'; name: 'Promise' | 'Set' | 'Map' | 'Record'; of: Type }
  | { kind: 'object'; members: Member[] }
  | { kind: 'tagged'; variants: { tag: string; members: Member[] }[] }
  | { kind: 'function'; parameters: Parameter[]; result: Type }
  | { kind: 'mapped'; name: 'Partial' | 'Required' | 'Readonly' | 'Listed'; of: Type }
  | { kind: 'both'; of: Type; members: Member[] }
  | { kind: 'conditional'; test: string; yes: Type; no: Type }
  | { kind: 'reference'; name: string; argument?: Type }
  | { kind: 'parameter' };

export type Signature = Extract<Type, { kind: 'function' }>;

export type Access = 'hidden' | 'named' | 'type-only' | 'default' | 'namespace' | 'global';

export type Declaration = { name: string; access: Access; generic?: Generic } & (
  | { kind: 'interface'; members: Member[]; base?: string }
  | { kind: 'class'; members: Member[]; parameters: Parameter[]; abstract: boolean; closed?: boolean }
  | { kind: 'alias'; type: Type }
  | { kind: 'enum'; cases: string[] }
  | { kind: 'function'; overloads: Signature[] }
  | { kind: 'variable'; type: Type }
);

export interface Api {
  /** Ends every name, so that many APIs can share a program. */
  id: number;
  declarations: Declaration[];
}

export const keyword = (name: string): Type => ({ kind: 'keyword', name });

export const declared = ({ declarations }: Api, name: string | undefined) =>
  declarations.find((declaration) => declaration.name === name);

/** Every object in a model, outermost first. */
export function nodesIn(value: unknown): object[] {
  if (typeof value !== 'object' || value === null) return [];
  return [value, ...Object.values(value).flatMap(nodesIn)];
}

export function substitute<Model>(model: Model, argument: Type): Model {
  if (typeof model !== 'object' || model === null) return model;
  if (Array.isArray(model)) return model.map((item) => substitute(item, argument)) as Model;
  const type = model as unknown as Type;
  if (type.kind === 'parameter') return argument as Model;
  if (type.kind === 'conditional') {
    const holds = argument.kind === 'keyword' && argument.name === type.test;
    return substitute(holds ? type.yes : type.no, argument) as Model;
  }
  return Object.fromEntries(
    Object.entries(model).map(([key, value]) => [key, substitute(value, argument)]),
  ) as Model;
}
