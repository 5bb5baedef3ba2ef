import { z } from 'zod';
import type { Session } from '../../engine/session.js';

export interface JsonObjectSchema {
  readonly type: 'object';
  readonly properties: Record<string, Record<string, unknown>>;
  readonly required: string[];
  readonly additionalProperties: false;
}

export interface ToolResult<Data> {
  /** What to show the model. */
  readonly text: string;
  /** The same as plain data. */
  readonly data: Data;
  /**
   * What `text` says and `data` does not.
   *
   * @internal
   */
  readonly textOnly?: { readonly outcome: string; readonly witnesses?: readonly object[] };
  /** The change was rejected, or the question could not be answered. */
  readonly isError: boolean;
}

/** A tool in the terms that every agent SDK takes. */
export interface Tool<Data = object> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObjectSchema;
  readonly readOnly: boolean;
  /**
   * Takes a model's arguments unchecked, and answers every mistake in them with a result. A call whose signal is
   * aborted before its turn does nothing, and rejects.
   */
  readonly handler: (
    input: unknown,
    options?: { readonly signal?: AbortSignal },
  ) => Promise<ToolResult<Data>>;
}

/** @internal */
export function jsonSchemaOf(input: z.ZodObject): JsonObjectSchema {
  const { properties = {}, required = [] } = z.toJSONSchema(input, {
    io: 'input',
    // More model providers take `anyOf` and `enum` than `oneOf` and `const`.
    override({ jsonSchema: schema }) {
      if (schema.oneOf) schema.anyOf = schema.oneOf;
      if (schema.const !== undefined) schema.enum = [schema.const];
      if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
      delete schema.oneOf;
      delete schema.const;
    },
  });
  return {
    type: 'object',
    properties: properties as JsonObjectSchema['properties'],
    required,
    additionalProperties: false,
  };
}

/**
 * Whose work the tools serve.
 *
 * @internal
 */
export interface ToolContext {
  readonly session: Session;
  readonly agent: string | undefined;
}
