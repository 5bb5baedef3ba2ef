export const patternsSection = {};
