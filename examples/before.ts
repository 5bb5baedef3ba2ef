export interface Receipt {
  readonly id: string;
}

export function charge(cents: number): Receipt {
  return { id: `receipt-${cents}` };
}
