export type BoundaryDetails = {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'layer' | 'cycle' | 'forbidden-import';
};
