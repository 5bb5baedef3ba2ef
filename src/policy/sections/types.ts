export const typesSection = {};
