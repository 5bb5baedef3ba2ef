import { Project, ts } from 'ts-morph';

const project = new Project({
  useInMemoryFileSystem: true,
  compilerOptions: {
    strict: true,
    allowJs: true,
    skipLibCheck: true,
    jsx: ts.JsxEmit.Preserve,
    lib: ['lib.es2022.d.ts'],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  },
});

/** The errors that an ordinary compiler set-up finds in each consumer, placed at the root of a tree. */
export function consumerErrors(tree: Record<string, string>, ...consumers: string[]): string[][] {
  for (const file of project.getSourceFiles()) file.forget();
  for (const [path, text] of Object.entries(tree)) project.createSourceFile(path, text, { overwrite: true });
  const files = consumers.map((text, index) =>
    project.createSourceFile(`consumer${index}.ts`, text, { overwrite: true }),
  );
  const program = project.getProgram().compilerObject;
  return files.map(({ compilerNode }) =>
    [...program.getSyntacticDiagnostics(compilerNode), ...program.getSemanticDiagnostics(compilerNode)].map(
      (error) => ts.flattenDiagnosticMessageText(error.messageText, ' '),
    ),
  );
}

/** For an API that names the browser's types. It is slow to load. */
const BROWSER = { 'browser.d.ts': '/// <reference lib="dom" />' };

const UNNATURAL =
  /\b(any|typeof|keyof|infer|Parameters|ReturnType|InstanceType)\b|@ts-|\bextends\b.*\?.*:.*;/;

/** What is wrong with each witness that is not ordinary code, or does not compile before and fail after. */
export function faultsOf(
  { before, after }: { before: Record<string, string>; after: Record<string, string> },
  witnesses: string[],
): string[] {
  // An augmentation changes the API for the other files of its program.
  const isAlone = (text: string) => text.includes('declare module');
  const batches = [
    witnesses.filter((text) => !isAlone(text)),
    ...witnesses.filter(isAlone).map((text) => [text]),
  ];
  return batches
    .filter((batch) => batch.length > 0)
    .flatMap((batch) => {
      const lacksName = consumerErrors(before, ...batch)
        .flat()
        .some((error) => error.startsWith('Cannot find name'));
      const library: Record<string, string> = lacksName ? BROWSER : {};
      const [errorsBefore, errorsAfter] = [before, after].map((tree) =>
        consumerErrors({ ...tree, ...library }, ...batch),
      );
      return batch.flatMap((text, index) => {
        const fault =
          errorsBefore?.[index]?.[0] ??
          (errorsAfter?.[index]?.length ? UNNATURAL.exec(text)?.[0] : 'it still compiles');
        return fault === undefined ? [] : [`${text}${fault}`];
      });
    });
}
