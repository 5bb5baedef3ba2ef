export interface Receipt {
  readonly id: string;
}

export function charge(cents: number, currency: string): Receipt {
  return { id: `receipt-${cents}-${currency}` };
}
