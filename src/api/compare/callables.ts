import { isAbstractSignature } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { isLibraryNode, isSealed, isUnreleasedNode } from '../surface/symbols.js';
import { VISIBILITIES, type Visibility, visibilityIn } from './member-traits.js';
import { FITS, mismatch, type Notes, within } from './note.js';
import { relateOverloads } from './overloads.js';
import { type TypePosition, roles, type Types } from './position.js';
import { differs, printSignature } from './print.js';

function releasedSignatures({ checker }: ApiSide, type: ts.Type, kind: ts.SignatureKind): ts.Signature[] {
  const all = checker.getSignaturesOfType(type, kind);
  // A tag on a lone signature is the tag of its function or member, which has been dealt with.
  const isOwnTag = ({ declaration }: ts.Signature): boolean =>
    all.length > 1 ||
    kind === ts.SignatureKind.Construct ||
    declaration?.kind === ts.SyntaxKind.CallSignature;
  return all.filter((signature) => !(isOwnTag(signature) && isUnreleasedNode(signature.declaration)));
}

function constructorVisibility(signatures: readonly ts.Signature[]): Visibility {
  const declaration = signatures[0]?.declaration;
  return declaration && !ts.isJSDocSignature(declaration)
    ? visibilityIn(ts.getCombinedModifierFlags(declaration))
    : 'public';
}

/** Whether consumers can extend the class whose static side this is. */
export function isExtensible(side: ApiSide, classSymbol: ts.Symbol): boolean {
  const signatures = releasedSignatures(
    side,
    side.checker.getTypeOfSymbol(classSymbol),
    ts.SignatureKind.Construct,
  );
  return signatures.length > 0 && constructorVisibility(signatures) !== 'private' && !isSealed(classSymbol);
}

function relateConstructorAccess(signatures: Pair<readonly ts.Signature[]>, position: TypePosition): Notes {
  const { source, target } = roles(position);
  const visibility = mapPair(signatures, constructorVisibility);
  if (
    position.flow === 'out' &&
    VISIBILITIES.indexOf(visibility.after) > VISIBILITIES.indexOf(visibility.before)
  ) {
    return mismatch('less-visible', 'out', {
      forms: () => visibility,
      steps: [{ kind: 'member', name: 'constructor' }],
    });
  }
  const isAbstract = mapPair(signatures, (list) => list.some(isAbstractSignature));
  return isAbstract[source] && !isAbstract[target] && visibility.before === 'public'
    ? mismatch('made-abstract', position.flow)
    : FITS;
}

function missing(wanted: ts.Signature, construct: boolean, types: Types, position: TypePosition): Notes {
  if (position.defining?.before !== types.before) return differs(types, position);
  const { target } = roles(position);
  const forms = (): Partial<Pair<string>> => ({
    [target]: printSignature(position.comparison.sides[target], wanted),
  });
  if (position.flow === 'in') return mismatch('overload-added', 'in', { forms });
  const call = { signature: wanted, argumentCount: wanted.parameters.length, construct };
  return mismatch('overload-removed', 'out', { forms, steps: [{ kind: 'call', call }] });
}

/** Compares the call or the construct signatures of two types. */
export function relateCallables(types: Types, kind: ts.SignatureKind, position: TypePosition): Notes {
  const { sides } = position.comparison;
  const { source, target } = roles(position);
  const construct = kind === ts.SignatureKind.Construct;
  const signatures = mapPair(types, (type, side) => releasedSignatures(sides[side], type, kind));
  const oldVisibility = construct ? constructorVisibility(signatures.before) : 'public';
  if (
    oldVisibility === 'private' ||
    (oldVisibility === 'protected' && types.before.symbol && isSealed(types.before.symbol))
  )
    return FITS;
  const [wanted] = signatures[target];
  if (!wanted) return FITS;
  if (signatures[source].length === 0) return missing(wanted, construct, types, position);

  const declaration = wanted.declaration;
  const method =
    declaration !== undefined && (ts.isMethodDeclaration(declaration) || ts.isMethodSignature(declaration));
  const bivariant =
    method &&
    (position.loose
      ? isLibraryNode(declaration)
      : position.flow === 'in' && ts.isClassLike(declaration.parent));
  const notes = [
    ...(construct ? relateConstructorAccess(signatures, position) : FITS),
    ...relateOverloads(
      signatures,
      { construct, method, bivariant: bivariant && !position.comparison.exact },
      position,
    ),
  ];
  return within(
    mapPair(signatures, (list) => list[0]?.declaration),
    notes,
  );
}
