// The program that runs a dependency-cruiser configuration, apart from the gate and in a copy of the base.
import { messageOf } from '../../../support/errors.js';

export type LoadReply = { readonly config: unknown } | { readonly error: string };

const [loaderUrl = '', configPath = ''] = process.argv.slice(2);

async function load(): Promise<LoadReply> {
  try {
    const loader = (await import(loaderUrl)) as { default: (path: string) => Promise<unknown> };
    return { config: (await loader.default(`./${configPath}`)) ?? null };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

process.send?.(await load(), () => process.exit());
