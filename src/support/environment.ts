/** A number of seconds from the environment, in milliseconds. */
export function durationFrom(variable: string, seconds: number): number {
  const chosen = Number(process.env[variable]);
  return Math.min((chosen > 0 ? chosen : seconds) * 1000, 2 ** 31 - 1);
}

/** A number of megabytes from the environment, in bytes. */
export function sizeFrom(variable: string, megabytes: number): number {
  const chosen = Number(process.env[variable]);
  return (chosen > 0 ? chosen : megabytes) * 2 ** 20;
}
