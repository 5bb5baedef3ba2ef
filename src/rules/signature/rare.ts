import { flattened } from '../../api/compare/kinds.js';
import { ts } from '../../syntax/ts.js';
import type { Symptom } from './breaks.js';
import { declaredNameOf } from './causes.js';

function isJsxElement({ symbol }: ts.Type): boolean {
  const holder = symbol?.declarations?.[0]?.parent?.parent;
  return (
    symbol?.name === 'ReactElement' ||
    (symbol?.name === 'Element' &&
      holder !== undefined &&
      ts.isModuleDeclaration(holder) &&
      holder.name.text === 'JSX')
  );
}

/** JSX takes whatever can be rendered, so only code that calls the component as a function sees its result. */
function rendersMore({ subject, mismatch: { steps, types } }: Symptom): boolean {
  if (!types || !/^[A-Z]/.test(subject) || steps.length !== 1 || steps[0]?.kind !== 'result') return false;
  const results = flattened(types.after);
  const isNode = results.some(({ symbol }) => symbol?.name === 'ReactPortal');
  const isOptional = results.every(
    (type) => isJsxElement(type) || type.flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined),
  );
  return flattened(types.before).some(isJsxElement) && (isNode || isOptional);
}

/** By convention, a package makes its `ResolvedConfig` or `NormalizedOptions` itself, from what the consumer gives it. */
function extendsResolvedType({ mismatch: { kind, anchors } }: Symptom): boolean {
  const member = anchors[0]?.after;
  return (
    kind === 'required-added' && !!member && /^(Resolved|Normali[sz]ed)[A-Z]/.test(declaredNameOf(member))
  );
}

/** A break that takes a consumer who uses the name in a way that it is not meant for. */
export function isRare(symptom: Symptom): boolean {
  return symptom.mismatch.kind === 'meaning-added' || rendersMore(symptom) || extendsResolvedType(symptom);
}
