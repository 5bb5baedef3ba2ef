// Compares each entry point with its report in docs/api. With --write, updates the reports.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

for (const types of Object.values(exports).flatMap((entry) => entry.types ?? [])) {
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve(),
      mainEntryPointFilePath: resolve(types),
      compiler: { tsconfigFilePath: resolve('tsconfig.json') },
      newlineKind: 'lf',
      apiReport: {
        enabled: true,
        reportFileName: basename(types, '.d.ts'),
        reportFolder: resolve('docs/api'),
        reportTempFolder: resolve('build/api'),
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: 'warning' } },
        extractorMessageReporting: {
          default: { logLevel: 'warning' },
          'ae-missing-release-tag': { logLevel: 'none' },
          'ae-forgotten-export': { logLevel: 'none' },
          'ae-undocumented': { logLevel: 'none' },
        },
        tsdocMessageReporting: { default: { logLevel: 'none' } },
      },
    },
  });
  if (!Extractor.invoke(config, { localBuild: process.argv.includes('--write') }).succeeded)
    process.exitCode = 1;
}
