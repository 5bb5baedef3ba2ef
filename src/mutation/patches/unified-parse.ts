import type * as Diff from 'diff';
import { messageOf } from '../../support/errors.js';
import { lazyLibrary } from '../../support/lazy.js';
import { excerpt, markOf, plainText } from '../../support/text.js';
import { Refusal } from '../refusal.js';
import { DIFF_MESSAGES } from './messages.js';
import { recount } from './recount.js';

export const loadDiff = lazyLibrary<typeof Diff>('diff');

const NO_FILE = '/dev/null';
/** Where `git format-patch` starts each commit. */
const NEXT_COMMIT = /^(?=From [0-9a-f]{40,} )/m;

/** Hunks whose header was wrong, so that only their lines can tell where they go. */
export const unnumberedHunks: WeakSet<Diff.StructuredPatchHunk> = new WeakSet();

/** What a diff does to each file, in the order in which to do it. Throws a `Refusal`. */
export function parseUnifiedDiff(patch: string): Diff.StructuredPatch[] {
  // Where even the headers end in CRLF, the diff was saved that way and its files were not.
  const text = /(?<!\r)\n/.test(patch) ? patch.slice(markOf(patch).length) : plainText(patch);
  const files = text.split(NEXT_COMMIT).flatMap(parseCommit);
  if (files.length === 0) throw new Refusal('invalid-patch', DIFF_MESSAGES.unknownFormat());
  return files;
}

function parseCommit(written: string): Diff.StructuredPatch[] {
  const { text, guessed, mayBeCutOff } = recount(written);
  if (mayBeCutOff) throw new Refusal('invalid-patch', DIFF_MESSAGES.cutOff());
  let files: Diff.StructuredPatch[];
  try {
    files = loadDiff().parsePatch(withPrefixes(text));
  } catch (error) {
    throw new Refusal('invalid-patch', DIFF_MESSAGES.unreadable({ error: messageOf(error) }));
  }
  const hunks = files.flatMap((file) => file.hunks);
  assertNothingPassedOver(text, hunks);
  for (const [index, hunk] of hunks.entries()) if (guessed.has(index)) unnumberedHunks.add(hunk);
  // A copy starts from its source as it was before the commit.
  return files
    .filter((file) => file.isGit || file.oldFileName !== undefined || file.hunks.length > 0)
    .sort((a, b) => Number(b.isCopy ?? false) - Number(a.isCopy ?? false));
}

/** Undoes `--no-prefix`, under which a folder named `b` looks like a prefix and an empty file has no name. */
function withPrefixes(text: string): string {
  return text.replace(
    /^diff --git ([^"\n]+) \1\n((?:(?!diff |@@ ).*\n)*)/gm,
    (_all, path: string, rest: string) => {
      const headers = rest
        .replace(/^--- (?!\/dev\/null$)/m, '--- a/')
        .replace(/^\+\+\+ (?!\/dev\/null$)/m, '+++ b/');
      return `diff --git a/${path} b/${path}\n${headers}`;
    },
  );
}

/** The parser takes what it does not know for commentary, and the rest of the diff would apply without it. */
function assertNothingPassedOver(text: string, hunks: readonly Diff.StructuredPatchHunk[]): void {
  if (hunks.some((hunk) => hunk.lines.length === 0))
    throw new Refusal('invalid-patch', DIFF_MESSAGES.emptyHunk());
  const lines = text.split('\n');
  let hunksSeen = 0;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (/^@@\s/.test(line)) index += hunks[hunksSeen++]?.lines.length ?? 0;
    else if (/^(GIT binary patch|Binary files .* differ)$/.test(line)) {
      const header = lines.slice(0, index).findLast((earlier) => earlier.startsWith('diff --git ')) ?? line;
      throw new Refusal(
        'invalid-patch',
        DIFF_MESSAGES.notText({ what: `changes a binary file (${excerpt(header)})` }),
      );
    } else if (line.startsWith('@@') || (hunksSeen > 0 && /^(?!--- |\+\+\+ |-- ?$)[-+]/.test(line))) {
      throw new Refusal(
        'invalid-patch',
        DIFF_MESSAGES.lineOutsideHunk({ index, line: JSON.stringify(excerpt(line)) }),
      );
    }
  }
}

/** The paths on either side, without git's prefixes; undefined for no file. */
export function namesOf(file: Diff.StructuredPatch): (string | undefined)[] {
  const names = [file.oldFileName, file.newFileName].map((name) => (name === NO_FILE ? undefined : name));
  const [oldName, newName] = names;
  // `diff.mnemonicPrefix` makes git write c/, i/, o/ and w/.
  const [oldPrefix, newPrefix] = file.isGit ? [/^[acio]\//, /^[biw]\//] : [/^a\//, /^b\//];
  const isPrefixed =
    oldName !== newName && oldPrefix.test(oldName ?? 'a/') && newPrefix.test(newName ?? 'b/');
  const [from, to] = isPrefixed ? names.map((name) => name?.slice(2)) : names;
  return [file.isCreate ? undefined : from, file.isDelete ? undefined : to];
}
