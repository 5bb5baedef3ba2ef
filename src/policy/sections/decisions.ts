export const decisionsSection = {};
