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
