/* Other ways to tell whether a change breaks an API. Each says true for a break. The entry point is src/index.ts. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { Project, ts } from 'ts-morph';
import { requirePeer } from '../test/support/peers.js';

type Tree = Record<string, string>;

process.env.LEVITATE_SILENT = 'true';
const levitate = await import(pathToFileURL(requirePeer.resolve('@grafana/levitate')).href);
const changeDetector = requirePeer('@api-extractor-tools/change-detector');

const OPTIONS = {
  strict: true,
  target: 'es2022',
  lib: ['es2022'],
  module: 'preserve',
  types: [],
  skipLibCheck: true,
};

/** Kept between calls, so that no peer pays for parsing the standard library to emit. */
const project = new Project({
  useInMemoryFileSystem: true,
  compilerOptions: ts.convertCompilerOptionsFromJson(
    {
      ...OPTIONS,
      allowJs: true,
      jsx: 'preserve',
      declaration: true,
      removeComments: true,
      outDir: '/out',
      rootDir: '/',
    },
    '/',
  ).options,
});

function load(tree: Tree): ts.Program {
  for (const file of project.getSourceFiles()) file.forget();
  for (const [path, text] of Object.entries(tree))
    if (/\.[cm]?[jt]sx?$/.test(path)) project.createSourceFile(path, text, { overwrite: true });
  return project.getProgram().compilerObject;
}

function declarationsOf(tree: Tree): Tree {
  const files = Object.fromEntries(Object.entries(tree).filter(([path]) => /\.d\.[cm]?ts$/.test(path)));
  load(tree).emit(undefined, (path, text) => (files[path.replace('/out/', '')] = text), undefined, true);
  return files;
}

/** Writes each side's declarations to a folder, for the tools that read from disk. */
function onDisk(judge: (before: string, after: string) => boolean): (before: Tree, after: Tree) => boolean {
  return (before, after) => {
    const root = mkdtempSync(join(tmpdir(), 'prewrite-peer-'));
    const write = (side: string, tree: Tree) => {
      const manifest = { 'package.json': '{ "name": "subject", "version": "1.0.0" }' };
      for (const [path, text] of Object.entries({ ...declarationsOf(tree), ...manifest })) {
        mkdirSync(dirname(join(root, side, path)), { recursive: true });
        writeFileSync(join(root, side, path), text);
      }
      return join(root, side);
    };
    try {
      return judge(write('before', before), write('after', after));
    } finally {
      rmSync(root, { recursive: true });
    }
  };
}

const entryIn = (folder: string) => join(folder, 'src/index.d.ts');

function reportOf(folder: string): string {
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: entryIn(folder),
      compiler: { overrideTsconfig: { compilerOptions: OPTIONS, files: [entryIn(folder)] } },
      apiReport: {
        enabled: true,
        reportFolder: folder,
        reportTempFolder: join(folder, 'temp'),
        includeForgottenExports: true,
      },
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
  });
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
  return readFileSync(join(folder, 'subject.api.md'), 'utf8');
}

/** Whether the type of some export is gone, or no longer assignable to its old self. */
function isUnassignable(before: Tree, after: Tree): boolean {
  const under = (side: string, tree: Tree) =>
    Object.entries(tree).map(([path, text]) => [`${side}/${path}`, text]);
  const program = load(Object.fromEntries([...under('before', before), ...under('after', after)]));
  const checker = program.getTypeChecker();
  const typesOn = (side: string) => {
    const file = program.getSourceFile(`/${side}/src/index.ts`);
    const module = file && checker.getSymbolAtLocation(file);
    return new Map(
      (module ? checker.getExportsOfModule(module) : []).map((exported) => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
        const isValue = symbol.flags & ts.SymbolFlags.Value;
        return [
          exported.name,
          isValue ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol),
        ];
      }),
    );
  };
  const now = typesOn('after');
  return [...typesOn('before')].some(([name, old]) => {
    const type = now.get(name);
    return !type || !checker.isTypeAssignableTo(type, old);
  });
}

export const API_PEERS: Record<string, (before: Tree, after: Tree) => boolean> = {
  '@microsoft/api-extractor, "the report changed"': onDisk(
    (before, after) => reportOf(before) !== reportOf(after),
  ),
  '@grafana/levitate': onDisk((before, after) =>
    levitate.areChangesBreaking(levitate.compareExports(entryIn(before), entryIn(after), {})),
  ),
  '@api-extractor-tools/change-detector': onDisk(
    (before, after) =>
      changeDetector.compareDeclarations({ oldFile: entryIn(before), newFile: entryIn(after) })
        .releaseType === 'major',
  ),
  'emitted declarations differ as text': (before, after) =>
    JSON.stringify(declarationsOf(before)) !== JSON.stringify(declarationsOf(after)),
  '`isTypeAssignableTo` across two copies': isUnassignable,
};
