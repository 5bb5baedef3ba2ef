import { hash } from 'node:crypto';

/** Choices that follow from a seed. */
export class Dice {
  #block: Buffer;
  #used = 0;

  constructor(seed: string) {
    this.#block = hash('sha512', seed, 'buffer');
  }

  below(bound: number): number {
    if (this.#used === this.#block.length)
      [this.#block, this.#used] = [hash('sha512', this.#block, 'buffer'), 0];
    this.#used += 2;
    return this.#block.readUInt16BE(this.#used - 2) % bound;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  several<Item>(fewest: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: fewest + this.below(most - fewest + 1) }, (_, index) => make(index));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
