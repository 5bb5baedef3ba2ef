import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { PrewriteError } from '../support/errors.js';

/** Git is missing, or could not answer. */
export class GitError extends PrewriteError {
  override readonly name: string = 'GitError';
}

/** Git sets these for its hooks. They hold for the folder that it ran the hook in, which need not be the root. */
const HOOK_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_COMMON_DIR', 'GIT_PREFIX', 'GIT_INDEX_FILE'];

interface Call {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** Runs git so that it writes nothing and starts no monitor. Undefined for its plain "no", which is status 1. */
function runGit(root: string, args: readonly string[], call: Call = {}): Buffer | undefined {
  const inherited = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.includes(name));
  const { status, stdout, stderr, error } = spawnSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false', ...args],
    {
      cwd: root,
      env: { ...Object.fromEntries(inherited), ...call.env },
      input: call.input,
      maxBuffer: Infinity,
      windowsHide: true,
    },
  );
  if (error) throw new GitError(`git could not be run: ${error.message}`, { cause: error });
  if (status === 0 || status === 1) return status === 0 ? stdout : undefined;
  throw new GitError(`git ${args[0]} failed: ${stderr.toString().trim()}`);
}

/** The git repository around a root. Every path that it takes or gives is relative to that root. */
export class Repository {
  readonly root: string;
  /** This worktree's own folder, which holds HEAD and the index. */
  readonly gitDirectory: string;
  /** The folder that all worktrees share. */
  readonly commonDirectory: string;
  /** The root's path from the top of the worktree, ending in a slash unless it is empty. */
  readonly prefix: string;
  readonly hashAlgorithm: string;

  /** Throws a `GitError` that says why, if git does not keep the folder. */
  constructor(root: string) {
    this.root = root;
    const [gitDirectory = '', commonDirectory = '', hashAlgorithm = '', prefix = ''] = this.text([
      'rev-parse',
      '--absolute-git-dir',
      '--git-common-dir',
      '--show-object-format',
      '--show-prefix',
    ]).split('\n');
    this.gitDirectory = gitDirectory;
    this.commonDirectory = resolve(root, commonDirectory);
    this.hashAlgorithm = hashAlgorithm;
    this.prefix = prefix;
    if (
      prefix !== '' &&
      this.ask(['check-ignore', '-q', '.']) !== undefined &&
      this.fields(['ls-files', '-z']).length === 0
    ) {
      throw new GitError('The git repository around this folder ignores it.');
    }
  }

  bytes(args: readonly string[], call?: Call): Buffer {
    const output = runGit(this.root, args, call);
    if (output === undefined) throw new GitError(`git ${args[0]} failed.`);
    return output;
  }

  text(args: readonly string[], call?: Call): string {
    return this.bytes(args, call).toString();
  }

  /** The output of a command that was given `-z`. */
  fields(args: readonly string[], call?: Call): string[] {
    return this.text(args, call).split('\0').slice(0, -1);
  }

  /** The answer to a question that may have none. */
  ask(args: readonly string[]): string | undefined {
    return runGit(this.root, args)?.toString().trim();
  }

  /** Undefined if the revision names no commit, as HEAD does before the first. */
  findCommit(revision: string): string | undefined {
    return this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  }

  commit(revision: string): string {
    const commit = this.findCommit(revision);
    if (commit !== undefined) return commit;
    throw new GitError(`'${revision}' is not a commit here. Check the name, or fetch it first.`);
  }

  /** The parents that the next commit would have: HEAD and, during a merge, what is being merged. */
  heads(): string[] {
    return ['HEAD', 'MERGE_HEAD'].flatMap((name) => this.findCommit(name) ?? []);
  }

  ownFile(name: string): string {
    return join(this.gitDirectory, name);
  }
}

function tryRepository(root: string): Repository | GitError {
  try {
    return new Repository(root);
  } catch (error) {
    if (error instanceof GitError) return error;
    throw error;
  }
}

export function findRepository(root: string): Repository | undefined {
  const found = tryRepository(root);
  return found instanceof Repository ? found : undefined;
}

export function whyNoRepository(root: string): string {
  const found = tryRepository(root);
  return found instanceof GitError ? found.message : '';
}
