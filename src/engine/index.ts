// What hosts may know of the layers below the engine.
export { readData } from '../data/read.js';
export { MAX_FILE_BYTES } from '../files/content.js';
export { statOf } from '../files/file-stats.js';
export { locate, realRoot } from '../files/locate.js';
export { isSourcePath, toTreePath } from '../files/paths.js';
export type { Tree } from '../files/tree.js';
export type { Replacement, Tolerance, Write, WriteStep } from '../mutation/host-edits/steps.js';
export { mutationSchema } from '../mutation/schema.js';
export { hasPolicy, parsePolicyText } from '../policy/load.js';
export type { Policy } from '../policy/schema.js';
