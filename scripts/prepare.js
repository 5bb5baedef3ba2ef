import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// In a global install from git, which is how pre-commit installs, npm leaves the clone without its dependencies.
if (!existsSync('node_modules/@types/node')) {
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
execSync('npm run build', { stdio: 'inherit' });
