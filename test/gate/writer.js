// A process for the tests of the write: node writer.js ROOT loop | append NAME | die RENAME
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { openGate } from 'prewrite';

const [root, task, name] = process.argv.slice(2);
const gate = await openGate({ root });
const everyFile = (content) =>
  Array.from({ length: 12 }, (_, index) => ({
    operation: 'write_file',
    target: `d${index % 3}/f${index}`,
    content,
  }));

if (task === 'loop') {
  for (let round = 0; ; round++) {
    const { error } = await gate.apply(everyFile(`${process.pid} ${round}\n`));
    if (error) throw new Error(error);
    if (round === 0) console.log('writing');
  }
}
for (let round = 0; task === 'append' && round < 5; round++) {
  const edits = ['a', 'b'].map((target) => ({
    operation: 'edit',
    target,
    old_string: 'END',
    new_string: `${name}.${round}\nEND`,
  }));
  const { error } = await gate.apply(edits);
  if (error) throw new Error(error);
}
if (task === 'die') {
  const { renameSync } = fs;
  let left = Number(name);
  fs.renameSync = (from, to) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to));
  syncBuiltinESMExports();
  await gate.apply([...everyFile('new\n'), { operation: 'delete_file', target: 'gone' }]);
}
