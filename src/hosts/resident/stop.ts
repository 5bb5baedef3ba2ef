import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutFolder } from '../../support/user-state.js';
import { connect, exchange } from './client.js';

/** How long a process may take to finish the events that it has taken. */
const GRACE = 3000;

/** Ends a checkout's resident process, of whatever build, and says whether one was running. */
export async function stopResident(root: string): Promise<boolean> {
  const folder = checkoutFolder(root);
  const cwd = process.cwd();
  let stopped = false;
  for (const addressFile of readdirSync(folder).filter((name) => name.endsWith('.card'))) {
    const connection = await connect(folder, addressFile).finally(() => process.chdir(cwd));
    if (connection !== undefined) {
      const force = setTimeout(() => process.kill(connection.pid, 'SIGKILL'), GRACE);
      await exchange(connection, { stop: true });
      clearTimeout(force);
      stopped = true;
    }
    rmSync(join(folder, addressFile), { force: true });
  }
  return stopped;
}
