export type { Mutation, MutationInvariants } from '../mutation/index.js';
export { type Gate, type GateOptions, type GateSettings, openGate } from './open-gate.js';
