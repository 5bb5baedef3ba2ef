import type { Inventor } from './apis.js';
import type { Dice } from './dice.js';
import {
  type Api,
  type Declaration,
  keyword,
  type Member,
  nodesIn,
  type Parameter,
  type Type,
} from './model.js';

/** Changes a model in place. No edit knows whether it breaks anything: the compiler says. */
type Edit = () => unknown;

interface Tools {
  dice: Dice;
  inventor: Inventor;
}

const become = (node: object, next: object) => {
  const copy = structuredClone(next);
  for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
  Object.assign(node, copy);
};

const toggle =
  <Key extends string>(node: { [key in Key]?: boolean }, key: Key): Edit =>
  () =>
    (node[key] = !node[key]);

function ofList<Item>({ dice }: Tools, items: Item[], fewest: number, added: () => Item): Edit[] {
  const remove = () => items.splice(dice.below(items.length), 1);
  return [() => items.push(added()), ...(items.length > fewest ? [remove] : [])];
}

function ofMembers(tools: Tools, members: Member[]): Edit[] {
  return [
    ...ofList(tools, members, 0, () => tools.inventor.member(0)),
    ...members.flatMap((member) => [
      toggle(member, 'optional'),
      toggle(member, tools.dice.pick(['readonly', 'method'])),
    ]),
  ];
}

function ofParameters(tools: Tools, parameters: Parameter[]): Edit[] {
  const last = parameters.at(-1);
  return [
    ...ofList(tools, parameters, 0, () => ({ type: tools.inventor.leaf(), optional: tools.dice.oneIn(2) })),
    ...(last ? [toggle(last, 'optional'), toggle(last, 'rest')] : []),
    ...(parameters.length > 1 ? [() => parameters.reverse()] : []),
  ];
}

function ofType(tools: Tools, type: Type): Edit[] {
  const { dice, inventor } = tools;
  // A named type may give way to one with fewer members, though literals then have too many.
  const mayRestructure = type.kind !== 'reference';
  return [
    () =>
      become(
        type,
        mayRestructure && dice.oneIn(2)
          ? inventor.type(1)
          : keyword(dice.pick(['string', 'number', 'unknown', 'any'])),
      ),
    () => become(type, { kind: 'or', of: type, other: dice.pick(['null', 'undefined', 'number']) }),
    ...('of' in type ? [() => become(type, type.of)] : []),
    ...ownEdits(tools, type),
  ];
}

function ownEdits(tools: Tools, type: Type): Edit[] {
  const { dice, inventor } = tools;
  switch (type.kind) {
    case 'literals':
      return ofList(tools, type.values, 1, () => 'added');
    case 'template':
      return [() => (type.prefix = 'key'), () => (type.hole = type.hole === 'string' ? 'number' : 'string')];
    case 'list':
      return [toggle(type, 'readonly')];
    case 'tuple':
      return ofParameters(tools, type.elements);
    case 'function':
      return ofParameters(tools, type.parameters);
    case 'object':
    case 'both':
      return ofMembers(tools, type.members);
    case 'tagged':
      return [
        ...ofList(tools, type.variants, 1, () => ({ tag: 'added', members: [inventor.member(0)] })),
        ...ofMembers(tools, dice.pick(type.variants).members),
      ];
    case 'mapped':
      return [() => (type.name = dice.pick(['Partial', 'Required', 'Readonly']))];
    case 'conditional':
      return [
        () => (type.test = dice.pick(['string', 'number'])),
        () => ([type.yes, type.no] = [type.no, type.yes]),
      ];
    default:
      return [];
  }
}

function ofDeclaration(tools: Tools, declaration: Declaration): Edit[] {
  const { dice } = tools;
  const { generic } = declaration;
  const bound = () => dice.pick([undefined, keyword('string'), keyword('number')]);
  return [
    ...(dice.oneIn(2) ? [() => (declaration.access = dice.pick(['hidden', 'named', 'type-only']))] : []),
    ...(generic ? [() => (generic.constraint = bound()), () => (generic.fallback = bound())] : []),
    ...(!generic && !['enum', 'variable'].includes(declaration.kind) && dice.oneIn(2)
      ? [() => (declaration.generic = { fallback: bound() })]
      : []),
    ...ofBody(tools, declaration),
  ];
}

function ofBody(tools: Tools, declaration: Declaration): Edit[] {
  const { dice, inventor } = tools;
  switch (declaration.kind) {
    case 'interface':
      return [
        ...ofMembers(tools, declaration.members),
        ...(declaration.base ? [() => delete declaration.base] : []),
      ];
    case 'class':
      return [
        ...ofMembers(tools, declaration.members),
        ...ofParameters(tools, declaration.parameters),
        toggle(declaration, dice.pick(['abstract', 'closed'])),
        ...declaration.members.map(
          (member) => () =>
            (member.modifier = dice.pick([
              undefined,
              'static',
              'protected',
              'private',
              'abstract',
              'accessor',
            ])),
        ),
      ];
    case 'enum':
      return ofList(tools, declaration.cases, 1, () => 'Added');
    case 'function':
      return [
        ...ofList(tools, declaration.overloads, 1, () => inventor.signature(0)),
        () => declaration.overloads.unshift(inventor.signature(0)),
        ...(declaration.overloads.length > 1 ? [() => declaration.overloads.reverse()] : []),
      ];
    default:
      return [];
  }
}

/** Makes one edit, anywhere in the API. */
export function edit(api: Api, tools: Tools): void {
  const edits = api.declarations.flatMap((declaration) => {
    const signatures: object[] = declaration.kind === 'function' ? declaration.overloads : [];
    const types = nodesIn(Object.values(declaration)).filter((node): node is Type => 'kind' in node);
    return [
      ...ofDeclaration(tools, declaration),
      ...types.flatMap((type) => (signatures.includes(type) ? ownEdits : ofType)(tools, type)),
    ];
  });
  tools.dice.pick(edits)();
}
