/** The compiler that ts-morph bundles. Everything else takes it from here. */
export { ts } from 'ts-morph';
