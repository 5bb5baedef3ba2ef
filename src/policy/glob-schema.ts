import { z } from 'zod';

/** A glob from the root. `./src/**` is written often, and means `src/**`. */
export const glob = z
  .string()
  .min(1)
  .overwrite((text) => text.replace(/^(!?)\.\//, '$1'));

export const globs = z.array(glob);
