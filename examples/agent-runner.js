// A runner in which the gate is the only way to write. Run it on a project: node agent-runner.js FOLDER
import { openGate } from 'prewrite';

const MOST_TRIES = 3;

/** Stands in for a model: it first breaks a signature, and mends that once it is told. */
function nextPatch(feedback) {
  const parameter = feedback.includes('SIGNATURE_CHANGED') ? "currency = 'EUR'" : 'currency: string';
  return {
    operation: 'modify_symbol',
    target: 'src/index.ts',
    symbol: 'formatPrice',
    patch: `export function formatPrice(cents: number, ${parameter}): string {\n  return \`\${cents / 100} \${currency}\`;\n}`,
  };
}

const gate = await openGate({ root: process.argv[2] ?? '.' });
try {
  let feedback = '';
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const verdict = await gate.apply(nextPatch(feedback));
    feedback = verdict.violations
      .map(({ gate: name, error, hint }) => `${name}: ${error} ${hint}`)
      .join('\n');
    console.log(verdict.status, feedback);
    if (verdict.status === 'ACCEPTED') break;
  }
  const { status } = await gate.finish();
  process.exitCode = feedback === '' && status === 'ACCEPTED' ? 0 : 1;
} finally {
  await gate.close();
}
