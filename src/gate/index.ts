export type { Checkout } from './checkout.js';
