import type { Answer, HookEvent, HostName } from '../event.js';

export type Payload = Readonly<Record<string, unknown>>;

export interface HookCommands {
  readonly command: string;
  /** The same for a POSIX shell, which denies the call where there is no `node`. */
  readonly guard: string;
}

export interface Settings {
  readonly version?: 1;
  readonly hooks: Record<string, Payload[]>;
}

export interface SampleWrite {
  readonly cwd: string;
  readonly session: string;
  /** The absolute path of a new file. */
  readonly path: string;
  readonly content: string;
}

export interface ProcessResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** All that prewrite knows about one agent host. Adapters load on every event, so they import no library. */
export interface Adapter {
  readonly name: HostName;
  readonly title: string;
  /** The project's settings file that holds the hooks. */
  readonly settingsPath: string;
  /** The event that comes before a tool call. Its first entry in `settings` guards writes. */
  readonly writeEvent: string;
  /** What the settings file must hold. A host that has none takes a plugin at that path. */
  settings?(commands: HookCommands): Settings;
  /** The matchers that earlier releases wrote, each with today's. */
  readonly formerMatchers?: Readonly<Record<string, string>>;
  /** Whether the host reads the settings of the folder that it starts in, and of none above it. */
  readonly ignoresFoldersAbove?: boolean;
  /** The event that the host sends before it creates a file. */
  sampleWrite(write: SampleWrite): Payload;
  /** The reason, if the host would take this result of a hook as the denial of a write. */
  denialIn(result: ProcessResult): string | undefined;
  /** Undefined for a payload that names no event, or an unknown one around a write. */
  read(payload: Payload): HookEvent | undefined;
  /** What to print as JSON before exiting with 0. Undefined prints nothing. */
  reply(answer: Answer, event: Pick<HookEvent, 'name' | 'moment'>): Payload | undefined;
}
