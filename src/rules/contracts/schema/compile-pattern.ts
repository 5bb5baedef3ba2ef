/** Many schemas hold an escape such as `\-` that Unicode mode refuses. Throws if neither mode takes the source. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}
