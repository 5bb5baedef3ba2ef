import { hiddenOn, isMadeReadonly, modifiersOfSymbol } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { perObject } from '../../support/memo.js';
import type { ApiSide } from '../surface/side.js';
import { publicNamesIn } from '../surface/surface.js';
import { firstDeclarationOf, isLibrarySymbol, isUnreleasedNode } from '../surface/symbols.js';

const { ModifierFlags, SymbolFlags } = ts;

export type Visibility = 'public' | 'protected' | 'private';

export const VISIBILITIES: readonly Visibility[] = ['public', 'protected', 'private'];

export function visibilityIn(modifiers: ts.ModifierFlags): Visibility {
  if (modifiers & ModifierFlags.Private) return 'private';
  return modifiers & ModifierFlags.Protected ? 'protected' : 'public';
}

export function visibilityOf(member: ts.Symbol): Visibility {
  return (member.escapedName as string).startsWith('__#')
    ? 'private'
    : visibilityIn(modifiersOfSymbol(member));
}

export function isOptional(member: ts.Symbol): boolean {
  return (member.flags & SymbolFlags.Optional) !== 0;
}

export function isMethod(member: ts.Symbol): boolean {
  return (member.flags & SymbolFlags.Method) !== 0;
}

export function isAbstract(member: ts.Symbol): boolean {
  return (modifiersOfSymbol(member) & ModifierFlags.Abstract) !== 0;
}

export function isSymbolKeyed(member: ts.Symbol): boolean {
  return (member.escapedName as string).startsWith('__@');
}

export function setterOf(member: ts.Symbol): ts.SetAccessorDeclaration | undefined {
  return member.flags & SymbolFlags.SetAccessor
    ? member.declarations?.find(ts.isSetAccessorDeclaration)
    : undefined;
}

export function isReadonly(member: ts.Symbol): boolean {
  if (isMadeReadonly(member) || member.flags & SymbolFlags.EnumMember) return true;
  if (member.flags & SymbolFlags.Accessor) {
    const setter = setterOf(member);
    return (
      !setter ||
      isUnreleasedNode(setter) ||
      visibilityIn(ts.getCombinedModifierFlags(setter)) !== visibilityOf(member)
    );
  }
  if (member.flags & SymbolFlags.Variable) {
    return (
      member.valueDeclaration !== undefined &&
      (ts.getCombinedNodeFlags(member.valueDeclaration) & ts.NodeFlags.Const) !== 0
    );
  }
  return (
    (member.flags & SymbolFlags.Property) !== 0 && (modifiersOfSymbol(member) & ModifierFlags.Readonly) !== 0
  );
}

export function isClassMember(member: ts.Symbol): boolean {
  const declaration = firstDeclarationOf(member);
  return declaration !== undefined && (ts.isClassLike(declaration.parent) || ts.isParameter(declaration));
}

const hasClosedMember = perObject((type: ts.Type) =>
  type.getProperties().some((member) => visibilityOf(member) !== 'public'),
);

/** Whether only instances of this very class fit the type. */
export function isNominal(type: ts.Type): boolean {
  return (type.flags & ts.TypeFlags.Object) !== 0 && hasClosedMember(type);
}

/** Whether a type demands a property whose key consumers cannot write. */
export function hasSecretKey(side: ApiSide, type: ts.Type): boolean {
  return type.getProperties().some((member) => {
    const key =
      isSymbolKeyed(member) && !isOptional(member) ? hiddenOn(member).links?.nameType?.symbol : undefined;
    return (
      key !== undefined &&
      (key.flags & SymbolFlags.Variable) !== 0 &&
      !isLibrarySymbol(key) &&
      !publicNamesIn(side).has(key)
    );
  });
}

export function requiredOf(type: ts.Type): ts.Symbol[] {
  const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
  return isObject ? type.getProperties().filter((member) => !isOptional(member)) : [];
}
