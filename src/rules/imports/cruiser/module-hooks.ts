import type { InitializeHook, LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { BaseFiles, type LoadRequest } from './base-files.js';

let base: BaseFiles;

export const initialize: InitializeHook<LoadRequest> = (request) => {
  base = new BaseFiles(request);
};

/** Gives each ES module of the project its text from the base. CommonJS has no source here, and is caught later. */
export const load: LoadHook = async (url, context, next) => {
  const source = url.startsWith('file:') ? base.code(fileURLToPath(url)) : undefined;
  const loaded = await next(url, context);
  return source !== undefined && loaded.source !== undefined && loaded.source !== null
    ? { ...loaded, source }
    : loaded;
};
