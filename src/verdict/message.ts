/** The sentences of a finding. */
export interface Wording {
  /** What is wrong. */
  readonly error: string;
  /** What to do. */
  readonly hint: string;
  /**
   * `error` as version 0.1.0 had it. Set it when you reword a message whose 0.1.0 id was made from its words, which
   * the upgrade test points out.
   *
   * @internal
   */
  readonly legacyError?: string;
}

/** An entry of a message table, and the facts that fill it. A part of a sentence is a `Message<string>`. */
export interface Message<Text = Wording> {
  readonly id: string;
  readonly data?: unknown;
  readonly text: () => Text;
}

export type Messages<Table> = {
  readonly [Id in keyof Table]: Table[Id] extends (...data: infer Data) => infer Text
    ? (...data: Data) => Message<Text>
    : never;
};

/** Turns a table of sentences into constructors of messages. No sentence is built until a verdict needs it. */
export function defineMessages<Table extends Record<string, (data: never) => Wording | string>>(
  table: Table,
): Messages<Table> {
  const constructors = Object.entries(table).map(([id, word]) => [
    id,
    (data: never): Message<unknown> => ({ id, data, text: () => word(data) }),
  ]);
  return Object.fromEntries(constructors) as Messages<Table>;
}

/** Equal for two messages that state the same facts, however they are worded. */
export function messageKey(message: Message<unknown>): string {
  return JSON.stringify(message);
}
