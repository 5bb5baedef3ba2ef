export const hostsSection = {};
