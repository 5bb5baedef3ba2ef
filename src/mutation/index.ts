export type { Locate } from './draft.js';
export { type Plan, planMutations } from './plan.js';
export { type Mutation, type MutationInvariants, mutationSchema } from './schema.js';
