import type { DeclarationChange } from './changes.js';

type IsInstalled = (tool: string) => boolean;

/** `yarn x` and `pnpm x` are not among them, since they prefer a script of that name. */
const LAUNCHER = /^(?:npx(?: --no-install)?|bunx|pnpm exec) /;
const HOOK_INSTALLER = /^(husky|simple-git-hooks|lefthook)(?: install)?$/;

/** The links of an `&&` chain, each in one spelling. A launcher stays where it would fetch its tool. */
function commandsOf(script: string, isInstalled: IsInstalled): string[] {
  return script.split('&&').map((written) => {
    const bare = written.trim().replace(LAUNCHER, '');
    return isInstalled(bare.replace(/ .*/s, '')) ? bare.replace(HOOK_INSTALLER, '$1') : written.trim();
  });
}

/** Only the end of the old chain may go: an earlier link can be a guard, or a `cd` that decides what the rest runs. */
function addedCommands({ value, replaces }: DeclarationChange, isInstalled: IsInstalled): string[] {
  const old = replaces === undefined ? [] : commandsOf(replaces, isInstalled);
  const commands = commandsOf(value, isInstalled);
  const first = commands.findIndex((command, index) => command !== old[index]);
  return first < 0 ? [] : commands.slice(first);
}

export function runsNothingNew(script: DeclarationChange, isInstalled: IsInstalled): boolean {
  return addedCommands(script, isInstalled).length === 0;
}

/** Only in `prepare`, which does not run for those who install the package from a registry. */
export function onlyAddsGitHooks(script: DeclarationChange, isInstalled: IsInstalled): boolean {
  return (
    script.name === 'prepare' &&
    addedCommands(script, isInstalled).every(
      (command) => HOOK_INSTALLER.test(command) && isInstalled(command),
    )
  );
}
