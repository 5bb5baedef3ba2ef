import { perObject } from '../support/memo.js';
import { digest } from '../support/text.js';
import type { Change, FileChange } from '../files/change.js';
import { isDeclarationPath, isSourcePath } from '../files/paths.js';
import { codebasesOf } from './codebase.js';
import { directivesOf } from './globals.js';
import { importSitesOf } from '../syntax/imports.js';
import { isJavaScript } from '../syntax/nodes.js';
import { outlineOf } from '../syntax/outline.js';
import { whyUnreadable } from '../syntax/readable.js';
import { ts } from '../syntax/ts.js';

/** What decides a module's exports beside its named ones. */
export function moduleFrame(file: ts.SourceFile): string {
  const hasExportList =
    file.isDeclarationFile &&
    file.statements.some((node) => ts.isExportDeclaration(node) || ts.isExportAssignment(node));
  return JSON.stringify([outlineOf(file).stars, ts.isExternalModule(file), hasExportList]);
}

/** What a file brings into a program with it. */
export const importSignatureOf: (file: ts.SourceFile) => string = perObject((file: ts.SourceFile) =>
  JSON.stringify([directivesOf(file), importSitesOf(file).map(({ specifier, kind }) => [specifier, kind])]),
);

/** A digest of all that other files can notice of a file. In JavaScript any statement can declare a type. */
export const outwardFormOf: (file: ts.SourceFile) => string = perObject((file: ts.SourceFile) => {
  if (isJavaScript(file)) return digest(file.text);
  const { units, imports, exports } = outlineOf(file);
  const shapes = [...units].map(([key, unit]) => [key, unit.shape()]);
  return digest(
    JSON.stringify([[...imports], [...exports], shapes]),
    moduleFrame(file),
    importSignatureOf(file),
  );
});

/** Whether an edited TypeScript file has a form, and the same one on both sides. */
export function keepsForm(
  change: Change,
  { path, before, after }: FileChange,
  formOf: (file: ts.SourceFile) => string | undefined = outwardFormOf,
): boolean {
  if (!isSourcePath(path) || isDeclarationPath(path) || before === null || after === null) return false;
  if (whyUnreadable(path, before) || whyUnreadable(path, after)) return false;
  const sides = codebasesOf(change);
  const [old, now] = [sides.before, sides.after].map((side) => {
    const file = side.syntax(path);
    return file && !isJavaScript(file) ? formOf(file) : undefined;
  });
  return old !== undefined && old === now;
}
