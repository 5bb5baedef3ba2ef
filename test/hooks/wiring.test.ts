import { expect, test } from 'vitest';
import { hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, SHOP } from './shop.js';

const PATH = '.codex/config.toml';

test("Codex's ignored config.toml: a command may change any setting but the hooks", async () => {
  const agent = hookedProject({ ...SHOP, '.gitignore': '.codex\n' }).agent('codex');
  const save = (toml: string) => agent.shell(`mkdir -p .codex && printf '%s' '${toml}' > ${PATH}`);
  const charged = [`${PATH}:protected-path`];

  for (const harmless of [
    '',
    'model = "small"\n# hooks = false\n[features]\nweb_search = false\n[profiles.quick]\nmodel = "tiny"\n',
    '[features]\nhooks = true\n[mcp_servers.hooks]\nenabled = false\n',
  ]) {
    expect(await save(harmless)).toEqual(SILENT);
  }
  for (const rewired of [
    '[features]\nhooks = false\n',
    '\uFEFFfeatures = { codex_hooks = false }\r\n',
    'profile = "quick"\nprofiles.quick.features.hooks = false\n',
    '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n',
  ]) {
    await save(rewired);
    expect(findingsIn((await agent.finish({ stop_hook_active: false })).toModel)).toEqual(charged);
    expect(await save('model = "small"\n')).toEqual(SILENT);
    expect(await agent.finish()).toEqual(SILENT);
  }
});

test('what the user set there is not put down to a command', async () => {
  const project = hookedProject({ ...SHOP, '.gitignore': '.codex\n' });
  const agent = project.agent('codex');
  await agent.shell('true');
  project.write({ [PATH]: '[[hooks.Stop]]\nmatcher = "*"\n' });

  expect(await agent.shell(`printf '[tui]\\nanimations = false\\n' >> ${PATH}`)).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);
});
