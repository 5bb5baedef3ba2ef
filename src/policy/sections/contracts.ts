export const contractsSection = {};
