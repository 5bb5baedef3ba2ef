export { type Denial, type DenialReason, PolicyDenied, RegistryError } from './agents/errors.js';
export { AgentGuard } from './agents/guard.js';
export { ArgumentError, PrewriteError } from './support/errors.js';
